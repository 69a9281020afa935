import os
import sys
import time

import pytest

from daimon.model.errors import Failed, Unsupported
from daimon.model.geometry import Point, Rect
from daimon.model.windows import WindowKind
from tests.support.waiting import wait_equal, wait_for
from tests.x11.helpers import Painter, click, find, press, stopped, window

TK_MENU = """if True:
    import tkinter
    root = tkinter.Tk(className="Tkapp")
    root.title("Tk main")
    menu = tkinter.Menu(root, tearoff=False)
    menu.add_command(label="One")
    root.bind("<ButtonRelease-3>", lambda event: menu.tk_popup(event.x_root + 9, event.y_root + 9))
    root.mainloop()
"""


def test_a_window_is_described_as_its_application_sees_it(ports, stage):
    main = window(ports, title=stage.title(), active=True)
    assert (main.pid, main.bundle.lower(), main.kind) == (stage.pid, "stage", WindowKind.NORMAL)
    assert main.content == stage.content()
    assert main.bounds.overlap(main.content) == main.content
    assert main.bounds.y < main.content.y
    assert (main.opaque, main.minimized, main.modal, main.owner) == (True, False, False, None)
    assert os.readlink(f"/proc/{stage.pid}/exe") in main.names


def test_the_stack_is_never_behind_the_server(ports, enter):
    painter = enter(Painter())
    first, second = (painter.window(Rect(0, 0, 50, 50), popup=True) for _ in range(2))
    for step in range(200):
        top = (first, second)[step % 2]
        painter.move(top, step, 700)
        painter.lift(top)
        painter.set(top, "_NET_WM_NAME", f"étape {step}")
        front = ports.windows.stack()[0]
        assert (front.id, front.bounds, front.title) == (top, Rect(step, 700, 50, 50), f"étape {step}")


def test_a_dialog_and_a_menu_belong_to_their_window(ports, stage):
    main = window(ports, title=stage.title())
    stage.do("menu", widget="file")
    menu = window(ports, kind=WindowKind.MENU)
    assert (menu.owner, menu.pid, menu.active) == (main.id, stage.pid, False)
    assert menu.bounds.contains(stage.rect("purge").centre)
    assert find(ports, active=True).id == main.id
    stage.reset()
    stage.show("question")
    dialog = window(ports, title=stage.title("question"), active=True)
    assert (dialog.kind, dialog.owner, dialog.modal) == (WindowKind.DIALOG, main.id, True)


def test_a_tk_menu_finds_its_owner_and_the_script_is_a_name(ports, start, tmp_path):
    script = tmp_path / "ledger.py"
    script.write_text(TK_MENU)
    program = start(sys.executable, script)
    main = window(ports, title="Tk main", active=True)
    assert {"ledger", "ledger.py", "Tkapp"} <= set(main.names)
    click(ports, main.content.centre, "right")
    menu = window(ports, kind=WindowKind.MENU)
    assert (menu.owner, menu.pid, menu.bundle) == (main.id, program.pid, "Tkapp")
    assert find(ports, active=True).id == main.id


def test_an_xterm_menu_with_no_properties_finds_its_owner(ports, start):
    program = start("xterm", "-T", "Terminal", "-e", "cat")
    main = window(ports, title="Terminal", active=True)
    ports.input.move(main.content.centre)
    ports.input.keys([("ctrl", True)])
    ports.input.button("left", True)
    menu = window(ports, kind=WindowKind.MENU)
    assert (menu.owner, menu.pid, menu.bundle) == (main.id, program.pid, "XTerm")
    with stopped(program.pid):
        wait_for(lambda: not ports.windows.responds(main, 0.05))
    ports.input.move(Point(0, 0))


def test_only_a_plain_window_is_opaque(ports, enter):
    painter = enter(Painter())
    plain, faint, shaped = (painter.window(Rect(1100, 100, 90, 90)) for _ in range(3))
    alpha = painter.window(Rect(1100, 100, 90, 90), alpha=True)
    window(ports, id=faint, opaque=True)
    window(ports, id=shaped, opaque=True)
    painter.set(faint, "_NET_WM_WINDOW_OPACITY", [0x7FFFFFFF])
    painter.shape(shaped, Rect(0, 0, 10, 10))
    assert [window(ports, id=one).opaque for one in (plain, faint, shaped, alpha)] == [
        True,
        False,
        False,
        False,
    ]


def test_a_shadow_is_no_part_of_a_window(ports, enter):
    painter = enter(Painter())
    shadowed = painter.window(Rect(1100, 100, 200, 200), alpha=True, popup=True)
    painter.set(shadowed, "_GTK_FRAME_EXTENTS", [10, 20, 30, 40])
    found = window(ports, id=shadowed)
    assert found.bounds == found.content == Rect(1110, 130, 170, 130)
    ports.windows.place(found, Rect(5, 6, 70, 80))
    assert find(ports, id=shadowed).bounds == Rect(5, 6, 70, 80)


def test_minimise_and_activate(ports, stage, vault):
    main = window(ports, title=stage.title())
    ports.windows.minimize(main)
    wait_for(lambda: stage.windows()["main"]["minimized"])
    assert not window(ports, id=main.id, minimized=True).active
    ports.windows.activate(main)
    stage.wait_active()
    assert window(ports, id=main.id, active=True, minimized=False) == ports.windows.stack()[0]


def test_a_window_on_another_workspace_is_listed_and_can_be_reached(rig, ports, stage):
    main = window(ports, title=stage.title())
    rig.tool("xdotool", "set_num_desktops", 2, "set_desktop_for_window", main.id, 1)
    try:
        ports.windows.activate(window(ports, id=main.id, minimized=True))
        window(ports, id=main.id, active=True, minimized=False)
        stage.wait_active()
    finally:
        rig.tool("xdotool", "set_num_desktops", 1)


def test_placing_a_maximised_window_gives_exactly_those_bounds(ports, stage):
    main = window(ports, title=stage.title())
    ports.windows.maximize(main)
    wait_for(lambda: stage.content().width == 1920)
    ports.windows.place(main, Rect(40, 50, 1000, 700))
    window(ports, id=main.id, bounds=Rect(40, 50, 1000, 700))
    wait_for(lambda: stage.content() == find(ports, id=main.id).content)


def test_closing_asks_and_never_kills(ports, stage, enter):
    stage.show("second")
    second = window(ports, title=stage.title("second"))
    ports.windows.close(second)
    wait_equal(lambda: [event["window"] for event in stage.events("close")], ["second"])
    painter = enter(Painter())
    deaf = window(ports, id=painter.window(Rect(1100, 100, 90, 90)))
    with pytest.raises(Unsupported, match="Quit"):
        ports.windows.close(deaf)
    painter.destroy(deaf.id)
    wait_for(lambda: not find(ports, id=deaf.id))
    with pytest.raises(Failed, match="closed"):
        ports.windows.activate(deaf)


def test_a_ping_is_answered_only_behind_the_keys(ports, stage):
    main = window(ports, title=stage.title())
    with stage.frozen():
        assert not ports.windows.responds(main, 0.1)
    stage.focus("slow")
    sent = time.monotonic()
    ports.input.keys([("a", True), ("a", False)] * 25)
    assert ports.windows.responds(main, 15)
    assert time.monotonic() - sent >= 25 * 0.02


def test_qt_answers_pings_too(ports, start):
    script = "from PyQt5.QtWidgets import *; a = QApplication([]); w = QLabel(); w.show(); a.exec_()"
    program = start("/usr/bin/python3", "-c", script)
    label = window(ports, pid=program.pid)
    assert ports.windows.listener(label)
    assert ports.windows.responds(label, 15)


def test_input_is_refused_while_another_applications_prompt_holds_it(ports, stage, enter):
    target, painter = window(ports, title=stage.title()), enter(Painter())
    prompt = painter.window(Rect(1200, 100, 300, 200))
    wait_for(lambda: ports.windows.stack()[0].id == prompt)
    ports.input.check(target)
    wait_for(lambda: painter.grab_keyboard(prompt))
    with pytest.raises(Failed, match="a prompt holds"):
        ports.input.check(target)
    ports.input.check(ports.windows.stack()[0])


def test_input_is_refused_under_a_screen_locker_but_not_under_a_menu(ports, stage, enter):
    stage.do("menu", widget="file")
    window(ports, kind=WindowKind.MENU)
    ports.input.check(None)
    press(ports, "escape")
    stage.reset()
    painter = enter(Painter())
    locker = painter.window(Rect(0, 0, 1920, 1080), popup=True)
    ports.input.check(None)
    wait_for(lambda: painter.grab_keyboard(locker))
    with pytest.raises(Failed, match="locked"):
        ports.input.check(None)
