"""Run at the start of each of a server's processes: a pretended Mac with two applications."""

import daimon.backends
from daimon.backends import macos
from tests.macos import standin
from tests.macos.standin.world import Ui, mac

standin.install()
daimon.backends.open_desktop = macos.open_desktop

mac.screens.append((mac.screens[0][0]._replace(x=-1920, y=-200, width=1920, height=1080), 1.0))
mac.window(mac.app("Vault"), "Vault", (900, 100, 300, 200), colour=(255, 0, 255, 255))
_field = Ui("TextField", (120, 200, 200, 30), settable=["Value"], Title="Name", Value="")
_notes = mac.window(
    mac.app("Notes"),
    "Notes",
    (100, 100, 700, 400),
    Ui("Button", (670, 380, 100, 40), Title="Refresh"),
    Ui("Button", (120, 380, 100, 40), Title="Delete"),
    Ui("Group", (120, 200, 200, 30), [_field]),
).app.ui
_notes.attributes["AXFocusedUIElement"] = _field
_purge = Ui("MenuItem", Title="Delete all", MenuItemCmdChar="D", MenuItemCmdModifiers=0)
_file = Ui("MenuBarItem", (50, 0, 40, 24), [Ui("Menu", children=[_purge])], Title="File")
_notes.attributes["AXMenuBar"] = _notes.add(Ui("MenuBar", (0, 0, 1440, 24), [_file]))
