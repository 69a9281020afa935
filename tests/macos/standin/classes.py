"""The Objective-C classes. One records any setter as a property; the rest have what the back end calls."""

import collections
import math
import queue
from types import SimpleNamespace

import numpy as np

from daimon.model.geometry import Point, Rect
from tests.macos.standin import quartz
from tests.macos.standin.world import mac

_Size = collections.namedtuple("Size", "width height")
_Frame = collections.namedtuple("Frame", "origin size")
_main_queue = queue.SimpleQueue()


class ObjCError(Exception):
    pass


def having(**values):
    """An object whose methods answer these values."""
    return SimpleNamespace(**{name: lambda *_, value=value: value for name, value in values.items()})


class _Object:
    @classmethod
    def alloc(cls):
        return cls()

    def __getattr__(self, name):
        if name.startswith("init"):
            return lambda *arguments: vars(self).update(made_with=arguments) or self
        if name.startswith("set") and name.count("_") == 1:
            return lambda value: vars(self).update({name[3:-1]: value})
        raise AttributeError(name)


class SCStreamConfiguration(_Object): ...


class SCContentFilter(_Object): ...


class NSImage(_Object): ...


class NSImageView(_Object): ...


class NSScreen:
    @staticmethod
    def screens():
        def flipped(rect):
            return _Frame((rect.x, mac.screens[0][0].height - rect.bottom), _Size(*rect[2:]))

        return [
            having(
                frame=flipped(rect),
                visibleFrame=flipped(
                    Rect.between(rect.x, rect.y + 24, rect.right, rect.bottom - 70 * (n == 1))
                ),
                backingScaleFactor=scale,
                deviceDescription={"NSScreenNumber": n},
            )
            for n, (rect, scale) in enumerate(mac.screens, 1)
        ]


class NSRunningApplication:
    @staticmethod
    def runningApplicationWithProcessIdentifier_(pid):
        app = mac.apps.get(pid)
        return app and app.bundle and having(bundleIdentifier=app.bundle, processIdentifier=pid)


class NSBundle:
    bundleWithPath_ = staticmethod(lambda path: having(bundleIdentifier=f"id.of.{path.split('/')[-1]}"))


class NSWorkspace(_Object):
    sharedWorkspace = classmethod(lambda cls: cls())

    def frontmostApplication(self):
        return NSRunningApplication.runningApplicationWithProcessIdentifier_(mac.front)

    menuBarOwningApplication = frontmostApplication

    def openApplicationAtURL_configuration_completionHandler_(self, program, settings, done):
        self.openURLs_withApplicationAtURL_configuration_completionHandler_([], program, settings, done)

    def openURLs_withApplicationAtURL_configuration_completionHandler_(self, urls, program, settings, done):
        mac.opened.append((program, urls, vars(settings).get("Arguments", [])))
        done(*((None, having(code=-10810)) if "Broken" in program else (having(processIdentifier=77), None)))


class NSWorkspaceOpenConfiguration(_Object):
    configuration = classmethod(lambda cls: cls())


class NSURL:
    fileURLWithPath_ = staticmethod("file://{}".format)
    URLWithString_ = staticmethod(str)


class NSFileManager:
    defaultManager = staticmethod(
        lambda: SimpleNamespace(displayNameAtPath_=lambda path: path.split("/")[-1])
    )


class NSDictionary:
    dictionary = dict


class NSDate:
    dateWithTimeIntervalSinceNow_ = float


class NSProcessInfo:
    processInfo = staticmethod(lambda: having(beginActivityWithOptions_reason_=object()))


class NSOperationQueue:
    mainQueue = staticmethod(lambda: SimpleNamespace(addOperationWithBlock_=_main_queue.put))


class NSApplication(_Object):
    sharedApplication = classmethod(lambda cls: cls())

    def run(self):
        while True:
            assert _main_queue.get()() is None

    def finishLaunching(self): ...

    def nextEventMatchingMask_untilDate_inMode_dequeue_(self, *_):
        return mac.queued.pop(0) if mac.queued else None

    def sendEvent_(self, event): ...


class NSWindow:
    @staticmethod
    def windowNumberAtPoint_belowWindowWithWindowNumber_(place, below):
        point = Point(math.floor(place[0]), math.floor(mac.screens[0][0].height - place[1]))
        numbers = [pane.number for pane in mac.panes]
        for pane in mac.panes[numbers.index(below) + 1 if below else 0 :]:
            parts = [pane.rect] if pane.solid is None else pane.solid
            if mac.hit_tests and pane.showing and any(Rect(*part).contains(point) for part in parts):
                return pane.number
        return 0


class NSPanel(_Object):
    visible = key = False

    def orderFrontRegardless(self):
        self.visible, mac.panel = True, self

    def makeKeyWindow(self):
        self.key = True

    def orderOut_(self, _):
        self.visible = self.key = False

    def close(self): ...

    def isVisible(self):
        return self.visible


class NSEvent:
    @staticmethod
    def otherEventWithType_location_modifierFlags_timestamp_windowNumber_context_subtype_data1_data2_(*given):
        return having(CGEvent=quartz._event(given[0], subtype=given[6], data=given[7]))


class NSPasteboardItem(_Object):
    def __init__(self, data=()):
        self.data = dict(data)

    def types(self):
        return list(self.data)

    def dataForType_(self, kind):
        return self.data[kind]

    def setData_forType_(self, data, kind):
        self.data[kind] = data
        return True


class NSPasteboard:
    def __init__(self):
        self.items, self.count, self.options = [], 0, 0

    @classmethod
    def generalPasteboard(cls):
        mac.board = mac.board or cls()
        return mac.board

    def changeCount(self):
        return self.count

    def clearContents(self):
        return self.prepareForNewContentsWithOptions_(0)

    def prepareForNewContentsWithOptions_(self, options):
        self.items, self.count, self.options = [], self.count + 1, options
        return self.count

    def pasteboardItems(self):
        return self.items

    def types(self):
        return [kind for item in self.items for kind in item.data]

    def stringForType_(self, kind):
        return self.items[0].data.get(kind)

    def setString_forType_(self, text, kind):
        self.items = self.items or [NSPasteboardItem()]
        return self.items[0].setData_forType_(text, kind)

    def writeObjects_(self, items):
        self.items += items
        return True


class SCShareableContent:
    @staticmethod
    def getShareableContentExcludingDesktopWindows_onScreenWindowsOnly_completionHandler_(_a, _b, done):
        displays = [having(displayID=n, frame=(r[:2], r[2:])) for n, (r, _) in enumerate(mac.screens, 1)]
        done(having(displays=displays, windows=[having(windowID=pane.number) for pane in mac.panes]), None)


class SCScreenshotManager:
    @staticmethod
    def captureImageWithFilter_configuration_completionHandler_(content, settings, done):
        mac.captures.append(done)
        if mac.hold_captures and mac.hold_captures(content.made_with[0]):
            return None
        if mac.capture_error:
            return done(None, having(code=mac.capture_error))
        source, width, height = content.made_with[0], settings.Width, settings.Height
        if hasattr(source, "windowID"):
            panes = [pane for pane in mac.panes if pane.number == source.windowID()]
            area = panes[0].rect
        else:
            left_out = [window.windowID() for window in content.made_with[1]]
            panes = [
                pane for pane in mac.panes if pane.showing and pane.shared and pane.number not in left_out
            ]
            area = Rect(*settings.SourceRect[0], *settings.SourceRect[1]).moved(*source.frame()[0])
        # Rows are padded, as a real surface's are.
        pixels, scale = np.zeros((height, width + 5, 4), np.uint8), width / area.width
        for pane in reversed(panes):
            if pane.colour and (part := pane.rect.overlap(area)):
                x, y, across, down = (round(n * scale) for n in part.moved(-area.x, -area.y))
                pixels[y : y + down, x : x + across] = pane.colour
        if mac.while_capturing:
            mac.while_capturing()
        image = quartz.CGImageCreate(width, height, 8, 32, pixels.strides[0], None, 0x2002, pixels.tobytes())
        return done(image, None)


class VNRecognizeTextRequest(_Object):
    def supportedRecognitionLanguagesAndReturnError_(self, _):
        return ["en-US", "fr-FR", "zh-Hans", "yue-Hant", "ja-JP", "ru-RU"], None

    def results(self):
        """`mac.recognised` holds lines: their text, and the box of each word by its UTF-16 range."""

        def candidate(text, boxes):
            found = having(string=text)
            found.boundingBoxForRange_error_ = lambda span, _: (having(boundingBox=boxes[span]), None)
            return found

        return [having(topCandidates_=[candidate(*line)]) for line in mac.recognised]


class VNImageRequestHandler(_Object):
    def performRequests_error_(self, requests, _):
        mac.orders.append((self.made_with[0], vars(requests[0]).get("RecognitionLanguages")))
        return True, None
