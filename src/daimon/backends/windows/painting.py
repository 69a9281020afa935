"""Puts a picture on a window of Daimon's own."""

import sys

assert sys.platform == "win32"

from ctypes import sizeof

from daimon.backends.windows import api


def paint(hwnd: int | None, size: tuple[int, int], pixels: bytes) -> None:
    """`pixels` are blue first, four bytes each."""
    width, height = size
    header = api.BITMAPINFOHEADER(sizeof(api.BITMAPINFOHEADER), width, -height, 1, 32)
    canvas = api.GetDC(hwnd)
    api.SetDIBitsToDevice(canvas, 0, 0, width, height, 0, 0, 0, height, pixels, header, 0)
    api.ReleaseDC(hwnd, canvas)
    api.ValidateRect(hwnd, None)
