"""Wayland: wlroots' own protocols where they are offered, and the desktop portals elsewhere."""

from daimon.ports import Desktop


def open_desktop() -> Desktop:
    # Loaded late, as the dialog's process and the guardian import this package and need none of it.
    from daimon.backends.linux.wayland.desktop import build

    return build()
