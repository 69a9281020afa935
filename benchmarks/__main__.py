"""Measures Daimon on private desktops, and prints Markdown. Exits with 1 if Daimon did something wrong."""

import argparse
import sys
import time

from benchmarks import compare, features, guard, measure, scale, soak, tasks, tools
from benchmarks.servers import PEERS

_ROWS = (*compare.ROWS, *tasks.ROWS, *scale.ROWS)
_PLAYWRIGHT = "playwright"


def positive(text):
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def options():
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    commands = parser.add_subparsers(dest="command")
    names = [*(peer.name for peer in PEERS), _PLAYWRIGHT]

    def some(command, flag, choices, default, meaning):
        listed = f"{meaning}: {', '.join(choices)}"
        command.add_argument(flag, nargs="+", choices=choices, default=default, metavar="NAME", help=listed)

    peers = commands.add_parser("peers", help="beside four peers, then on large jobs (the default)")
    some(peers, "--rows", _ROWS, _ROWS, "only these")
    some(peers, "--without", [*names, "all"], [], "leave these peers out")
    peers.add_argument("--rounds", type=positive, default=15, help="samples for a median (default: 15)")
    each = commands.add_parser("tools", help="every tool and command, on small and large inputs")
    scenes = (*tools.SCENES, *features.JOBS)
    some(each, "--scenes", scenes, scenes, "only these")
    each.add_argument("--only", nargs="+", default=[""], metavar="PART", help="by part of their names")
    each.add_argument("--rounds", type=positive, default=5, help="samples for a median (default: 5)")
    long = commands.add_parser("soak", help="mixed calls on a desktop that keeps breaking")
    long.add_argument("--count", type=positive, default=20_000, help="calls (default: 20000)")
    walks = commands.add_parser("guard", help="what the guard holds back and asks, in real applications")
    some(walks, "--only", list(guard.WALKS), list(guard.WALKS), "only these")
    words = sys.argv[1:]
    implied = not words or (words[0].startswith("-") and words[0] not in ("-h", "--help"))
    return parser.parse_args(["peers"] * implied + words)


def main():
    chosen, started = options(), time.monotonic()
    print(measure.machine(), flush=True)
    if chosen.command == "tools":
        if scenes := [name for name in tools.SCENES if name in chosen.scenes]:
            tools.run(scenes, chosen.only, chosen.rounds)
        if jobs := [name for name in features.JOBS if name in chosen.scenes]:
            features.run(jobs, chosen.rounds)
    elif chosen.command == "guard":
        return int(not guard.run(chosen.only))
    elif chosen.command == "soak":
        soak.report(chosen.count)
    else:
        peers = [peer for peer in PEERS if not {peer.name, "all"} & set(chosen.without)]
        if rows := [name for name in compare.ROWS if name in chosen.rows]:
            compare.run(peers, rows, chosen.rounds)
        tasks.run(chosen.rows, chosen.rounds, with_peer=not {_PLAYWRIGHT, "all"} & set(chosen.without))
        if rows := [name for name in scale.ROWS if name in chosen.rows]:
            scale.run(rows, min(chosen.rounds, 5))
    print()
    for server, what in measure.failures:
        print(f"- {server}: {what}")
    print(f"\nTook {time.monotonic() - started:.0f} s.")
    return int(any(server == "Daimon" for server, _ in measure.failures))


if __name__ == "__main__":
    sys.exit(main())
