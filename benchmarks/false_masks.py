"""How many lines of ordinary prose, source code and tables are taken for secrets.

    python -m benchmarks.false_masks [--show] [FILE...]

The default is what any Debian machine with Python has. Every masked line counts as wrong.
"""

import gzip
import sys
import sysconfig
import time
from bisect import bisect_right
from itertools import accumulate
from pathlib import Path

from daimon.model.secrets import Secret
from daimon.policy import secrets

_MOST_LINES = 2000


def corpora():
    library, packages = Path(sysconfig.get_path("stdlib")), Path(sysconfig.get_path("purelib"))
    return {
        "Prose": [*Path("/usr/share/common-licenses").iterdir(), *Path("/usr/share/doc").glob("*/README*")],
        "Source code": [*library.glob("*.py"), *library.glob("[hlu]*/*.py"), *packages.glob("mcp/**/*.py")],
        "Tables": [
            *packages.glob("numpy/**/*.csv"),
            *packages.glob("*/RECORD"),
            *Path("/usr/share").glob("*/*.tab"),
        ],
    }


def masked_lines(file):
    content = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
    lines = content.decode(errors="replace").splitlines(keepends=True)[:_MOST_LINES]
    ends = list(accumulate(map(len, lines)))
    spans = secrets.find("".join(lines), frozenset(Secret))
    hit = {
        n
        for span in spans
        for n in range(bisect_right(ends, span.start), bisect_right(ends, span.end - 1) + 1)
    }
    return sum(bool(line.strip()) for line in lines), [lines[number] for number in sorted(hit)]


def main(arguments):
    given = [Path(word) for word in arguments if word != "--show"]
    print("| Text | Lines | Masked | In 1,000 | µs a line |\n|---|---|---|---|---|")
    for name, files in ({"Given": given} if given else corpora()).items():
        began = time.process_time()
        results = [masked_lines(file) for file in sorted(files) if file.is_file()]
        total, masked = sum(count for count, _ in results), [line for _, lines in results for line in lines]
        each = 1e6 * (time.process_time() - began) / total
        print(f"| {name} | {total:,} | {len(masked)} | {1000 * len(masked) / total:.2f} | {each:.0f} |")
        for line in masked if "--show" in arguments else ():
            print("   ", ascii(line.strip()[:150]))


if __name__ == "__main__":
    main(sys.argv[1:])
