"""What opening an item in a file manager would run. The disk tells what its name does not."""

import os
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice
from pathlib import Path

import psutil

from daimon.guard import code
from daimon.guard.effects import Effects, Unknown
from daimon.guard.surroundings import Surroundings
from daimon.model.diagnostics import ignoring
from daimon.model.errors import NoTree
from daimon.model.windows import Window, WindowKind
from daimon.policy.applications import belongs_to

_NEVER_RUN = ("nautilus", "explorer")
"""These go by a file's extension, or run nothing."""
_MOST_ENTRIES = 200


class Folders:
    def __init__(self) -> None:
        self._last: list[Path] = []
        """The folder that was last found, and those above it. The next one is seldom far away."""

    def opening(self, name: str, window: Window, around: Surroundings) -> Effects:
        yield from (named := list(code.executing(name)))
        if named or belongs_to(window, _NEVER_RUN) or not (name := name.strip()) or "/" in name:
            return
        found = window.kind is WindowKind.DESKTOP
        for folder in self._candidates(window, around):
            found |= folder.name == window.title.partition(" - ")[0]
            for item in _called(name, folder):
                found, self._last = True, [item, *item.parents]
                yield from code.executing_file(item)
        if not found and "." not in name:
            yield Unknown("the folder can't be found on the disk, so the item may be a program")

    def _candidates(self, window: Window, around: Surroundings) -> list[Path]:
        """A title has only the folder's name, and a location bar may be a row of buttons."""
        title, home = window.title.partition(" - ")[0], Path.home()
        told = [Path(text) for text in (title, *_texts(around)) if text.startswith("/")]
        near = [*told, *self._last, home, Path("/")]
        with ignoring(psutil.Error):
            process = psutil.Process(window.pid)
            near += [Path(process.cwd(), word.removeprefix("file://")) for word in process.cmdline()[1:]]
        named = (path for root in dict.fromkeys(near) for path in _within(root, title))
        # A home folder and a desktop have titles in the person's language.
        return list(dict.fromkeys([*told, *named])) or [home, home / "Desktop"]


def _texts(around: Surroundings) -> list[str]:
    with ignoring(NoTree):
        return [element.value for element in around.subtree().walk()]
    return [line.text for line in around.lines()]


def _entries(folder: Path) -> list[str]:
    with ignoring(OSError), os.scandir(folder) as entries:
        return [entry.name for entry in islice(entries, _MOST_ENTRIES)]
    return []


def _called(name: str, folder: Path) -> list[Path]:
    """OCR may have misread it."""
    names = [name] if os.path.lexists(folder / name) else get_close_matches(name, _entries(folder), 1, 0.75)
    return [folder / each for each in names]


def _within(root: Path, name: str) -> Iterator[Path]:
    """The folders of that name, from `root` to two levels below it."""
    inside = [root / entry / name for entry in _entries(root)]
    return (path for path in (root, root / name, *inside) if path.name == name and os.path.isdir(path))
