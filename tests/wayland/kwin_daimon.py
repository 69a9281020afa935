"""Daimon with KWin's screenshots in place of the portal's stream, which a headless KWin leaves empty."""

import os
import sys
from unittest import mock

import numpy as np
from dbus_fast import Message, Variant

from daimon.backends.linux.wayland.portal.camera import PortalCamera
from daimon.cli import main

SCREENSHOTS = ("org.kde.KWin", "/org/kde/KWin/ScreenShot2", "org.kde.KWin.ScreenShot2")


def grab(camera, output, box):
    reading, writing = os.pipe()
    body = [*output.layout, {"native-resolution": Variant("b", True)}, 0]
    request = Message(*SCREENSHOTS, "CaptureArea", signature="iiuua{sv}h", body=body, unix_fds=[writing])
    facts = camera._consent.run(camera._consent.session().bus.call(request)).body[0]
    os.close(writing)
    with open(reading, "rb") as pipe:
        pixels = np.frombuffer(pipe.read(), np.uint8).reshape(facts["height"].value, -1, 4)
    return pixels[box.y : box.bottom, box.x : box.right].copy()


def with_screenshots():
    return mock.patch.multiple(PortalCamera, prepare=lambda *_: None, grab=grab)


if __name__ == "__main__":
    with with_screenshots():
        sys.exit(main())
