"""Seeded pages whose controls overlap, overflow, are transformed and scroll."""

import itertools
import random

_WORDS = "Amber Birch Cedar Delta Ember Fjord Grove Heath Islet Jade Kelp Larch".split()  # noqa: SIM905


def page(seed, blocks=8):
    chance = random.Random(seed)
    names = (f"{chance.choice(_WORDS)} {number}" for number in itertools.count(1))

    def control(style=""):
        kinds = (
            "<button style='{0}'>{1}</button>",
            "<a href=# style='background: white; {0}'>{1}</a>",
            "<span role=button tabindex=0 style='background: wheat; {0}'>{1}</span>",
            "<label style='background: white; {0}'><input type=checkbox> <b>{1}</b></label>",
        )
        return chance.choice(kinds).format(style, next(names))

    def placed():
        left, top, layer = chance.randrange(120), chance.randrange(40), chance.randrange(4)
        size = f"width: {chance.randrange(90, 200)}px; height: {chance.randrange(24, 60)}px"
        return f"position: absolute; left: {left}px; top: {top}px; z-index: {layer}; {size}"

    def overlapping():
        return (
            "".join(control(placed()) for _ in range(3))
            + f"<div style='background: gray; {placed()}'>Note</div>"
        )

    def overflowing():
        spilt = control(f"position: absolute; left: {chance.randrange(80, 200)}px; top: 50px; width: 120px")
        return f"<ul style='position: relative; width: 30px; height: 10px'><li>{spilt}</ul>"

    def transformed():
        turn, size = chance.randrange(-60, 60), chance.uniform(0.7, 1.5)
        style = f"transform: translate({chance.randrange(60)}px, 30px) rotate({turn}deg) scale({size:.2f})"
        return f"<div style='width: 200px; {style}'>{control()} {control()}</div>"

    def scrolling():
        far = f"margin: {chance.randrange(100, 500)}px 0 50px {chance.randrange(500)}px; width: 120px"
        content = f"{control()}<div style='{far}'>{control()}</div>"
        return f"<div style='height: 110px; overflow: auto'>{content}</div>"

    def wrapped():
        link = f"<a href=#>{next(names)} and more</a>"
        return f"<p style='width: 24ch; font-family: monospace'>{'so ' * chance.randrange(4, 7)}{link} of it"

    def framed():
        return f'<iframe style="height: 100px" srcdoc="{control()}"></iframe>'

    def block(kind):
        place = f"margin: {chance.choice((20, 20, 600))}px 0 0 {chance.randrange(300)}px"
        style = f"position: relative; z-index: 0; width: 350px; height: 130px; {place}"
        return f"<div style='{style}'>{kind()}</div>"

    kinds = [overlapping, overflowing, transformed, scrolling, wrapped, framed]
    kinds += chance.choices(kinds, k=blocks - len(kinds))
    chance.shuffle(kinds)
    bars = (
        f"<div style='position: fixed; {edge}: 0; left: 0; right: 0; height: {chance.randrange(30, 90)}px;"
        f"background: silver; z-index: 9'>{control()}</div>"
        for edge in ("top", "bottom")
    )
    body = "".join([*bars, *map(block, kinds)])
    return f"<title>Layout {seed}</title><body style='padding: 100px 0'>{body}"
