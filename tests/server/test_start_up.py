"""Awkward desktops and clients, through the raw wire."""

import io
import json
import signal
import subprocess
import sys

import numpy as np
import psutil
import pytest
from PIL import Image

from daimon.model.geometry import Display, Rect
from tests.support.client import Server
from tests.support.waiting import wait_equal
from tests.support.x11 import OneDisplay

HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "raw", "version": "1"}}
NOISE = """
import os, sys, gi
gi.require_version("Gtk", "3.0")
from gi.repository import GdkPixbuf, GLib, Gtk
size = int(sys.argv[1]), int(sys.argv[2])
data = GLib.Bytes(os.urandom(3 * size[0] * size[1]))
window = Gtk.Window(title="Noise", decorated=False)
window.add(Gtk.Image(pixbuf=GdkPixbuf.Pixbuf.new_from_bytes(data, 0, False, 8, *size, 3 * size[0])))
window.show_all()
Gtk.main()
"""


class Tall(OneDisplay):
    displays = (Display(0, Rect(0, 0, 2160, 3840)),)


def converse(command, env, lines):
    """Every line that the server writes, one for each line sent that has an id."""
    with subprocess.Popen(
        [*command, "serve"], env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as server:
        answers = []
        for line in lines:
            server.stdin.write((line if isinstance(line, bytes) else json.dumps(line).encode()) + b"\n")
            server.stdin.flush()
            answers += [server.stdout.readline()] if isinstance(line, dict) and "id" in line else []
        return answers + server.communicate(timeout=20)[0].splitlines(), server.returncode


def request(number, method, **params):
    return {"jsonrpc": "2.0", "id": number, "method": method, "params": params}


def test_an_empty_authority_file_puts_only_json_rpc_on_the_wire(rig, tmp_path):
    command, env = rig.daimon(tmp_path)
    (tmp_path / "empty").touch()
    calls = [
        request(n, "tools/call", name=name) for n, name in enumerate(["vue_snapshot", "daimon_doctor"], 2)
    ]
    lines = [
        request(1, "initialize", **HELLO),
        {"jsonrpc": "2.0", "method": "notifications/initialized"},
        *calls,
    ]
    answers, status = converse(command, env | {"XAUTHORITY": str(tmp_path / "empty")}, lines)
    assert [json.loads(answer)["id"] for answer in answers] == [1, 2, 3]
    assert "XAUTHORITY" in json.loads(answers[1])["result"]["content"][0]["text"]
    assert status == 0


def test_tools_are_listed_while_the_x_server_is_stopped(rig, enter):
    ours = psutil.Process().children(recursive=True)
    (x_server,) = (one for one in ours if one.name() == "Xvfb" and rig.env["XAUTHORITY"] in one.cmdline())
    x_server.send_signal(signal.SIGSTOP)
    try:
        server = enter(Server(rig))
        assert len(server.tools()) == 40
        server.call("vue_snapshot").expect("capture_failed")
    finally:
        x_server.send_signal(signal.SIGCONT)
    wait_equal(lambda: server.call("vue_snapshot").outcome, "ok")


def test_a_wayland_login_never_falls_back_on_xwayland(rig, stage, enter):
    server = enter(Server(rig, "L2", env={"WAYLAND_DISPLAY": "wayland-gone", "XDG_SESSION_TYPE": "wayland"}))
    server.call("vue_snapshot").expect("capture_failed")
    server.call("main_type", text="lost").expect("motor_unavailable", "error")
    assert stage.value("name") == ""


def test_a_change_of_displays_is_seen(rig, enter):
    server = enter(Server(rig))
    assert len(server.ok("vue_displays").data) == 1
    rig.tool("xrandr", "--setmonitor", "extra", "400/100x300/80+1500+0", "none")
    try:
        assert server.ok("vue_displays")[1]["origin"] == {"x": 1500, "y": 0}
    finally:
        rig.tool("xrandr", "--delmonitor", "extra")
    server.call("vue_snapshot", display=1).expect("index_out_of_range")


@pytest.mark.parametrize(("kind", "size"), [(OneDisplay, (1440, 810)), (Tall, (1125, 2000))])
def test_noise_fits_in_a_reply_or_the_error_names_a_width_that_does(kind, size, enter):
    rig = enter(kind())
    bounds, server = rig.displays[0].bounds, enter(Server(rig))
    rig.desktop.run(["/usr/bin/python3", "-c", NOISE, str(bounds.width), str(bounds.height)])
    wait_equal(lambda: np.std(server.ok("vue_snapshot", max_width=200).pixels[-20:]) > 3, True)
    reply = server.call("vue_snapshot", max_width=1440)
    corner = server.ok("vue_resolve", max_width=1440, image_x=size[0], image_y=size[1])
    assert (corner["global_x"], corner["global_y"]) == bounds[2:]
    if reply.outcome == "ok":
        assert Image.open(io.BytesIO(reply.png)).size == size
    else:
        assert kind is Tall
        reply = server.ok("vue_snapshot", max_width=reply["message"].split("max_width ")[1].split(",")[0])
    assert len(reply.result.model_dump_json()) < 1_000_000


def test_the_tools_are_declared_without_numpy():
    code = "import sys, daimon.server.protocol, daimon.server.wiring; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
