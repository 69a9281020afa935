"""Checks that Daimon's locked dependencies install with no compiler, on each Python, system and processor."""

import itertools
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

from packaging import tags
from packaging.markers import Marker
from packaging.utils import parse_wheel_filename

PYTHONS = [(3, minor) for minor in range(11, 16)]
SYSTEMS = [
    *(("linux", "x86_64"), ("linux", "aarch64")),
    *(("win32", "AMD64"), ("win32", "ARM64")),
    *(("darwin", "x86_64"), ("darwin", "arm64")),
]
GLIBC, MACOS = 28, (14, 0)
"""The oldest that Daimon installs on."""


def builds_without_compiler(name: str, python: tuple[int, int], machine: str) -> bool:
    """xcffib is all Python. PyYAML leaves out its C parser when it can't compile it."""
    return name == "xcffib" or (name, python, machine) == ("pyyaml", (3, 11), "ARM64")


def accepted_tags(python: tuple[int, int], system: str, machine: str) -> set[tags.Tag]:
    platforms = {
        "linux": lambda: [f"manylinux_2_{minor}_{machine}" for minor in range(5, GLIBC + 1)],
        "win32": lambda: [f"win_{machine.lower()}"],
        "darwin": lambda: list(tags.mac_platforms(MACOS, machine)),
    }[system]()
    name = "cp{}{}".format(*python)
    return {*tags.cpython_tags(python, [name], platforms), *tags.compatible_tags(python, name, platforms)}


def missing_wheels(packages: list[dict]) -> Iterator[str]:
    for python, (system, machine) in itertools.product(PYTHONS, SYSTEMS):
        version, accepted = "{}.{}".format(*python), accepted_tags(python, system, machine)
        facts = {
            "python_version": version,
            "python_full_version": f"{version}.0",
            "sys_platform": system,
            "platform_machine": machine,
        }
        for package in packages:
            if "marker" in package and not Marker(package["marker"]).evaluate(facts):
                continue
            files = (
                wheel.get("name") or wheel["url"].rpartition("/")[2] for wheel in package.get("wheels", ())
            )
            offered = {tag for file in files for tag in parse_wheel_filename(file.replace("%21", "!"))[3]}
            if offered.isdisjoint(accepted) and not builds_without_compiler(package["name"], python, machine):
                yield f"{package['name']}: no wheel for Python {version}, {system} {machine}"


def main() -> int:
    # One resolution lists the wheels of every platform.
    command = "uv pip compile --quiet pyproject.toml --constraints requirements.lock --universal"
    listed = subprocess.check_output(
        [*command.split(), "--python-version", "3.11", "--format", "pylock.toml"],
        cwd=Path(__file__).parent.parent,
        text=True,
    )
    missing = list(missing_wheels(tomllib.loads(listed)["packages"]))
    print("\n".join(missing) or f"No compiler is needed on {len(PYTHONS) * len(SYSTEMS)} platforms.")
    return bool(missing)


if __name__ == "__main__":
    sys.exit(main())
