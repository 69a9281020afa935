"""Sight: displays, snapshots, coordinates and text on the screen."""

import time
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from daimon.model import timing
from daimon.model.budget import CONTENT_BYTES, fitting
from daimon.model.call import Call
from daimon.model.errors import InvalidArguments, NoTree
from daimon.model.framing import Framing
from daimon.model.geometry import Display, Point, Rect
from daimon.model.prompts import Answer
from daimon.model.roles import is_control, parse_role
from daimon.sight.waiting import Watch, settle
from daimon.tools.base import Host, Illustrated, Name, Services, Tool
from daimon.tools.blocks import MaxWidth, OfDisplay, OfScreen
from daimon.touch.reader import Fields

if TYPE_CHECKING:
    from daimon.sight.camera import Censoring

Source = Literal["probe", "profile"]
"""Both give the live layout: a profile matches only while it is that very layout."""
_MOST_RECTS = 100
_MOST_ALSO = 30
_UNMET: dict[Answer | None, Fields] = {
    None: {"reason": "The person is still at it. Repeat this vue_wait, with timeout 50, to wait on."},
    Answer.DENIED: {"status": "refused", "reason": "The person cancelled it. Ask them what they want."},
    Answer.TIMED_OUT: {
        "status": "refused",
        "reason": "The hand-over was cancelled, as nobody answered for ten minutes. Tell the person.",
    },
}


def display_fields(display: Display) -> Fields:
    bounds = display.bounds
    size = {"index": display.index, "width": bounds.width, "height": bounds.height}
    return size | {
        "is_main": display.index == 0,
        "origin": {"x": bounds.x, "y": bounds.y},
        "dpi": display.dpi,
    }


class Displays(Tool):
    """List the displays. `index` is the `display` of other tools."""

    name_ = "vue_displays"

    def run(self, host: Host, call: Call) -> object:
        return [display_fields(display) for display in host.services.eyes.displays()]


class Snapshot(OfScreen, Tool):
    """A picture of a display, region or window. It costs far more than text: try touche_tree or vue_read
    first. To click a pixel of it, pass its `click_with`. Flat #3A2A5C is censored content."""

    name_ = "vue_snapshot"

    max_width: MaxWidth = Field(720, description="0 for native pixels")
    marks: bool = Field(False, description="Draw each control's ref")

    def run(self, host: Host, call: Call) -> Illustrated:
        services = host.services
        services.hands.settling.await_page(call)
        view = self.view(services, self.max_width)
        framing = view.framing
        shot = services.eyes.snapshot(framing, self._marks(services) if self.marks else {})
        display, (width, height) = framing.display, framing.size
        space = {
            "display_index": display.index,
            "display_origin": {"x": display.bounds.x, "y": display.bounds.y},
            "physical_size": {"w": display.bounds.width, "h": display.bounds.height},
            "image_size": {"w": width, "h": height},
            "image_scale": framing.scale,
            "backing_scale": display.scale,
            "dpi": display.dpi,
            "region": framing.region._asdict(),
            "secret_rects_available": shot.censoring.secrets_placed,
        }
        click_with: Fields = {"space": "image", "display": display.index, "max_width": self.max_width}
        if framing.area != display.bounds:
            click_with["region"] = space["region"]
        fields = {"coord_space": space, "click_with": click_with} | _censored(shot.censoring, rects=True)
        return Illustrated(fields | view.remarks, shot.png)

    def _marks(self, services: Services) -> dict[str, Rect]:
        scene = services.surveyor.scene()
        try:
            surveys = services.surveyor.survey_with_menus(scene, scene.window(self.query))
        except NoTree as error:
            raise InvalidArguments(f"There is nothing to mark. {error} Use vue_read for its text.") from None
        return {
            services.surveyor.refs.name(survey.window.id, element): element.bounds
            for survey in surveys
            for element in survey.root.walk()
            if element.bounds and is_control(element) and scene.at(element.bounds.centre) == survey.window
        }


class Resolve(OfDisplay, Tool):
    """Convert a snapshot's pixel to a global point, or back. Give the snapshot's own display, max_width and
    region."""

    name_ = "vue_resolve"

    max_width: MaxWidth = 720
    image_x: float | None = None
    image_y: float | None = None
    global_x: float | None = None
    global_y: float | None = None
    source: Source = "probe"

    def run(self, host: Host, call: Call) -> Fields:
        given = self.model_fields_set & {"image_x", "image_y", "global_x", "global_y"}
        if given not in ({"image_x", "image_y"}, {"global_x", "global_y"}):
            raise InvalidArguments("Give image_x and image_y, or else global_x and global_y.")
        framing = self.framing(host.services.eyes.displays(), self.max_width)
        if self.image_x is not None and self.image_y is not None:
            return _named("global", framing.to_global(self.image_x, self.image_y))
        return _named("image", framing.to_image(self.global_x or 0, self.global_y or 0))


class Find(OfScreen, Tool):
    """Locate visible text by OCR; returns a global point. main_click with `label` does this by itself."""

    name_ = "vue_find"

    text: Annotated[Name, Field(pattern=r"\S")]
    max_width: MaxWidth = 720
    min_score: Annotated[float, Field(ge=0, le=1)] = 0.6
    source: Source = "probe"

    def run(self, host: Host, call: Call) -> Fields:
        host.services.hands.settling.await_page(call)
        view = self.view(host.services, self.max_width)
        framing, reading = view.framing, view.read(host.services, self.text)
        found = reading.find(self.text, self.min_score)
        hits = [
            {"text": hit.text[:200], "score": round(hit.score, 3)} | _both_ways(framing, hit.bounds.centre)
            for hit in found.hits[: _MOST_ALSO + 1]
        ]
        nothing = dict.fromkeys(("text", "image_x", "image_y", "global_x", "global_y")) | {"score": 0}
        reply: Fields = {"found": bool(hits), **(hits[0] if hits else nothing)}
        reply["candidates"] = [] if hits else [label[:200] for label in found.nearest]
        if hits[1:]:
            reply["also"] = hits[1:]
        if len(hits) < len(found.hits):
            reply["truncated"] = "There are more hits: search a region."
        return reply | _censored(reading.censoring) | view.remarks


class Read(OfScreen, Tool):
    """The text of a window, region or display by OCR, each line with its global centre. For windows that
    have no tree. Check an `unsure` line in a snapshot."""

    name_ = "vue_read"

    def run(self, host: Host, call: Call) -> Fields:
        host.services.hands.settling.await_page(call)
        view = self.view(host.services, 0)
        reading = view.read(host.services, room=CONTENT_BYTES)
        lines, cut = fitting(
            {
                "text": line.text,
                **line.bounds.centre._asdict(),
                **({"unsure": True} if line.may_be_misread else {}),
            }
            for line in reading.lines
        )
        cut |= reading.cut
        advice = {"reason": "Read a region lower down for the rest."} if cut else {}
        return {"lines": lines, "truncated": cut, **advice} | _censored(reading.censoring) | view.remarks


class Wait(Tool):
    """Wait until an element (label, role), some text or a window appears, or with `gone` disappears; or with
    `stable`, until the screen stops changing. With `person`, hand them a step such as a login, a code or a
    captcha, and wait until they are done."""

    name_ = "vue_wait"

    label: Name = ""
    role: Name = ""
    text: Name = ""
    window_title: Name = ""
    gone: bool = False
    stable: bool = False
    person: Name = Field("", description="What you ask them to do. While met is false, repeat the call.")
    timeout: Annotated[float, Field(ge=0, le=50, description="Seconds")] = 10

    def reads_screen(self) -> bool:
        return not self.person

    def run(self, host: Host, call: Call) -> Fields:
        watches = bool(self.label or self.role or self.text or self.window_title)
        if self.person:
            if watches or self.stable or self.gone or not self.person.strip():
                raise InvalidArguments("person takes a request in words, and nothing else but a timeout.")
            return self._hand_over(host.services, call)
        if not watches and not self.stable:
            raise InvalidArguments("Say what to wait for: label, role, text, window_title, stable or person.")
        services, start = host.services, time.monotonic()
        services.hands.settling.await_page(call, seconds=min(self.timeout, timing.LOADING))
        found: Fields | None = {}
        if watches:
            roles = parse_role(self.role) if self.role else None
            watch = Watch(
                services.eyes,
                services.surveyor,
                services.reader,
                self.label,
                roles,
                self.text,
                self.window_title,
            )
            found = watch.until(call, self.timeout, gone=self.gone)
        left = start + self.timeout - time.monotonic()
        met = found is not None and (not self.stable or settle(services.eyes, call, 0.3, left))
        return {"met": met, "waited_ms": round((time.monotonic() - start) * 1000), **(found or {})}

    def _hand_over(self, services: Services, call: Call) -> Fields:
        start = time.monotonic()
        services.indicator.dismiss()
        answer = services.hand_over.wait(call, self.person.strip(), self.timeout)
        waited = round((time.monotonic() - start) * 1000)
        return {"met": answer is Answer.ALLOWED, "waited_ms": waited, **_UNMET.get(answer, {})}


def _named(space: str, point: Point) -> Fields:
    return {f"{space}_x": point.x, f"{space}_y": point.y}


def _both_ways(framing: Framing, point: Point) -> Fields:
    return _named("image", framing.to_image(*point)) | _named("global", point)


def _censored(censoring: "Censoring", *, rects: bool = False) -> Fields:
    if not censoring.has_rules and not censoring.rects:
        return {}
    fields: Fields = {"censored": bool(censoring.rects), "censored_reason": censoring.reason}
    if rects:
        fields["censored_rects"] = [rect._asdict() for rect in censoring.rects[:_MOST_RECTS]]
        if len(censoring.rects) > _MOST_RECTS:
            fields["truncated"] = "More zones are tinted than are listed. Capture a region to list its own."
    return fields
