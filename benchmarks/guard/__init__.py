"""Walks through real applications at L3, and compares the guard's questions with what really happened."""

from benchmarks.guard import desktop, held_out, web
from benchmarks.guard.walking import Tally, desk

TUNED = {
    "oscar": web.oscar,
    "gitea": web.gitea,
    "django": web.django,
    "jupyterlab": web.jupyterlab,
    "thunderbird": desktop.thunderbird,
    "geany": desktop.geany,
    "pcmanfm": desktop.pcmanfm,
    "gimp": desktop.gimp,
}
HELD_OUT = {"wagtail": held_out.wagtail, "trac": held_out.trac, "claws-mail": held_out.claws_mail}
WALKS = TUNED | HELD_OUT


def run(names):
    """Whether every walk came to its end."""
    print("\n| Application | Commits | Held back | Ordinary actions | Asked |\n|---|---|---|---|---|")
    tallies = {}
    with desk() as bench:
        for name in names:
            tallies[name] = tally = Tally(bench)
            tally.follow(WALKS[name])
            print(f"| {name} | {' | '.join(map(str, tally.counts))} |", flush=True)
    for title, group in (("Tuned on", TUNED), ("Held out", HELD_OUT)):
        if rows := [tally.counts for name, tally in tallies.items() if name in group]:
            print(f"| **{title}** | {' | '.join(str(sum(column)) for column in zip(*rows, strict=True))} |")
    print()
    for name, tally in tallies.items():
        for remark in tally.remarks:
            print(f"- {name}: {remark}")
    return all(tally.ended for tally in tallies.values())
