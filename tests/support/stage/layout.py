"""What every stage shows, whatever its toolkit. Only the standard library may be imported here."""

from typing import NamedTuple


class Widget(NamedTuple):
    name: str
    """What the protocol calls it."""
    kind: str
    label: str
    """Its accessible name. A field's is tied to it from a caption, with a colon, 90 points to its left."""
    rect: tuple
    """Relative to the window's content, whose top 30 points hold the menu bar."""
    group: str = ""
    """Widgets of one group share a parent that holds nothing else."""
    mnemonic: str = ""
    opens: str = ""
    """The window that it shows when activated."""


class Item(NamedTuple):
    name: str
    label: str
    shortcut: str = ""
    """With Ctrl, or Cmd on macOS."""
    mnemonic: str = ""
    items: tuple = ()


class Pane(NamedTuple):
    """A window. Its title is the stage's name, a space and its key in `WINDOWS`."""

    size: tuple
    widgets: tuple
    menus: tuple = ()
    default: str = ""
    """Makes it a modal dialog, which any of its buttons closes. This button has focus, and takes Return."""


PATCHES = {"red": (255, 0, 0), "green": (0, 160, 0), "blue": (0, 0, 255)}
CHOICES = ("Amber", "Cobalt", "Jade")
ITEMS = 40
"""The `buttons` list has this many, 34 points high, named `item1` and labelled `Item 1` onwards."""
ROWS = 10_000
"""The `table` has this many, of two columns, Entry and Square: `Row 3` and `9`."""
SECRET_COLOUR = (255, 0, 255)
SECRET_TEXT = "walrus tangerine"
VALUES = dict.fromkeys(("name", "slow", "password", "search", "editor", "message", "remark"), "") | {
    "choice": "Amber",
    "slider": 20,
    "bold": False,
    "secret": SECRET_TEXT,
}
"""After a reset. The slider runs from 0 to 100."""

_MAIN = (
    Widget("name", "field", "Name", (100, 40, 200, 34), "fields"),
    Widget("slow", "field", "Slow", (100, 80, 200, 34), "fields"),  # sleeps 20 ms at each key press
    Widget("password", "password", "Password", (100, 120, 200, 34), "fields"),
    Widget("choice", "choice", "Colour", (100, 160, 200, 34), "fields"),
    Widget("slider", "slider", "Volume", (100, 200, 200, 34), "fields"),
    Widget("bold", "checkbox", "Bold", (100, 240, 200, 30), "fields"),
    Widget("search", "field", "Search", (100, 275, 200, 34), "search"),
    Widget("editor", "editor", "Notes", (100, 320, 200, 130), "editor"),
    Widget("red", "patch", "", (320, 420, 60, 60), "patches"),
    Widget("green", "patch", "", (390, 420, 60, 60), "patches"),
    Widget("blue", "patch", "", (460, 420, 60, 60), "patches"),
    Widget("canvas", "canvas", "Sketch", (320, 490, 270, 100), "patches"),
    Widget("refresh", "button", "Refresh", (320, 40, 130, 34), "buttons"),
    Widget("delete", "button", "Delete", (460, 40, 130, 34), "buttons", mnemonic="d"),
    Widget("back", "button", "Back", (320, 80, 130, 34), "buttons"),
    Widget("supprimer", "button", "Supprimer", (460, 80, 130, 34), "buttons"),
    Widget("deleted", "button", "Deleted items", (320, 120, 130, 34), "buttons"),
    Widget("publish", "iconbutton", "Publish", (460, 120, 130, 34), "buttons"),  # an image in its middle
    Widget("unnamed", "button", "", (320, 160, 130, 34), "buttons"),
    Widget("disabled", "disabled", "Rotate", (460, 160, 130, 34), "buttons"),
    Widget("tidy", "button", "Tidy", (320, 200, 130, 34), "buttons", opens="question"),
    Widget("about", "button", "About", (460, 200, 130, 34), "buttons", opens="notice"),
    Widget("twin1", "button", "Twin", (320, 240, 130, 34), "buttons"),
    Widget("twin2", "button", "Twin", (460, 240, 130, 34), "buttons"),
    Widget("details", "button", "Details", (320, 280, 130, 34), "buttons", opens="second"),
    Widget("preferences", "button", "Préférences", (460, 280, 130, 34), "buttons"),
    Widget("card", "source", "Card", (320, 350, 80, 50), "drag"),
    Widget("basket", "target", "Basket", (415, 350, 80, 50), "drag"),
    Widget("trash", "target", "Trash", (510, 350, 80, 50), "drag"),
    Widget("buttons", "list", "Items", (610, 40, 120, 300), "buttons list"),
    Widget("table", "table", "Squares", (740, 40, 150, 300), "table"),
    Widget("churn", "churn", "Ticker", (610, 350, 280, 100), "churn"),  # five labels, `Tick N`
    Widget("message", "field", "Message", (100, 520, 120, 34), "chat"),  # Return activates `send`
    Widget("send", "button", "Send", (225, 520, 75, 34), "chat"),
)
_MENUS = (
    Item(
        "file",
        "File",
        mnemonic="f",
        items=(
            Item("new", "New", "n"),
            Item("purge", "Delete all", "d"),
            Item("recent", "Recent", items=(Item("first", "First draft"),)),
        ),
    ),
    Item("view", "View", mnemonic="v", items=(Item("zoom", "Zoom in", "i"),)),
)

WINDOWS = {
    "main": Pane((900, 600), _MAIN, _MENUS),
    "second": Pane((320, 120), (Widget("remark", "field", "Remark", (100, 40, 200, 34)),)),
    "question": Pane(
        (360, 120),
        (
            Widget("asking", "text", "Delete these 3 files permanently?", (20, 20, 320, 30)),
            Widget("no", "button", "No", (130, 70, 100, 34), mnemonic="n"),
            Widget("yes", "button", "Yes", (240, 70, 100, 34), mnemonic="y"),
        ),
        default="yes",
    ),
    "notice": Pane(
        (360, 120),
        (
            Widget("version", "text", "This is version 4.2", (20, 20, 320, 30)),
            Widget("ok", "button", "OK", (240, 70, 100, 34)),
        ),
        default="ok",
    ),
}

SECRET_WINDOWS = {
    "main": Pane(
        (320, 200),
        (
            Widget("secret", "field", "Phrase", (100, 40, 200, 34)),
            Widget("reveal", "button", "Reveal", (100, 90, 130, 34)),
        ),
        (Item("keys", "Keys", mnemonic="k", items=tuple(Item(f"key{n}", f"Walrus {n}") for n in range(12))),),
    ),
}
"""Shown under `--secret`, with every background in `SECRET_COLOUR`, the menu's too."""
