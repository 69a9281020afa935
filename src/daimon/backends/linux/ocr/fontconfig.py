"""Lists the installed fonts, through libfontconfig."""

import contextlib
import ctypes
import os
from ctypes import POINTER, c_char_p, c_int, c_void_p

from daimon.model.diagnostics import swallowed

_ROW = b"%{family[0]}\t%{weight} %{slant}\t%{index}\t%{file}"


class _FontSet(ctypes.Structure):
    _fields_ = (("count", c_int), ("room", c_int), ("fonts", POINTER(c_void_p)))


def installed() -> dict[tuple[str, str], tuple[str, int]]:
    """The file and the face in it, by family and by weight and slant. Empty without the library."""
    try:
        library = ctypes.CDLL("libfontconfig.so.1")
    except OSError:
        swallowed()
        return {}
    rows = (os.fsdecode(row).split("\t") for row in sorted(_rows(library)))
    return {(row[0], row[1]): (row[3], int(row[2])) for row in rows if len(row) == 4}


def _rows(library: ctypes.CDLL) -> list[bytes]:
    for maker in (library.FcInitLoadConfigAndFonts, library.FcNameParse, library.FcPatternFormat):
        maker.restype = c_void_p
    library.FcFontList.restype = POINTER(_FontSet)
    with contextlib.ExitStack() as owned:
        if not (settings := c_void_p(library.FcInitLoadConfigAndFonts())):
            return []
        owned.callback(library.FcConfigDestroy, settings)
        normal_width = c_void_p(library.FcNameParse(b":width=100"))
        owned.callback(library.FcPatternDestroy, normal_width)
        found = library.FcFontList(settings, normal_width, None)
        owned.callback(library.FcFontSetDestroy, found)
        rows = []
        for font in found.contents.fonts[: found.contents.count]:
            row = c_char_p(library.FcPatternFormat(c_void_p(font), _ROW))
            owned.callback(library.FcStrFree, row)
            rows.append(row.value or b"")
        return rows
