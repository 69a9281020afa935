"""The whole server on the stand-in, through a real MCP client."""

import json
import os
from types import SimpleNamespace

from tests.support.client import Server
from tests.support.rig import DAIMON


def test_a_conversation(children, enter):
    children.with_name("sitecustomize.py").write_text("import tests.macos.served\n")
    rig = SimpleNamespace(daimon=lambda data: ([DAIMON], dict(os.environ, DAIMON_DATA_DIR=str(data))))
    server = enter(Server(rig, "L2", exclusions={"apps": ["vault"]}))

    def sent(kind):
        return [
            event for event in map(json.loads, children.read_text().splitlines()) if event["kind"] == kind
        ]

    pixels = server.ok("vue_snapshot").pixels
    assert pixels.shape == (450, 720, 3)
    assert (tuple(pixels[100, 500]), tuple(pixels[100, 200])) == ((0x3A, 0x2A, 0x5C), (200, 200, 200))
    assert [window["title"] for window in server.ok("touche_windows")["windows"]] == ["Notes"]
    assert 'menuitem "File"' in server.ok("touche_tree")["tree"]

    server.ok("main_click", x=360, y=200, space="image", display=0)
    server.ok("main_click", label="File")
    server.ok("main_hover", x=360, y=200, space="image", display=1)
    assert [event["point"] for event in sent(1)] == [[720, 400], [70, 12]]
    assert sent(5)[-1]["point"] == [-960, 333]

    server.call("main_click", label="Delete").expect("refused")
    server.call("main_click", x=1000, y=200).expect("refused")
    server.call("main_key", key="cmd+d").expect("refused")
    server.ok("main_key", key="cmd+b")
    server.ok("main_type", text="é😀")
    assert len(sent(1)) == 2
    assert [event["text"] or event["code"] for event in sent(10)] == [11, "é", "😀"]
