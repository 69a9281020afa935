"""The sign's window, in the companion's process: a panel that is never key, and that clicks pass through."""

from typing import Any

import AppKit

from daimon.backends import sign_picture
from daimon.backends.macos.images import image_of
from daimon.model.sign import NAME


class SignPanel:
    def __init__(self) -> None:
        self._panel: Any = None

    def show(self, place: list[int], scale: float, text: str) -> None:
        self.hide()
        x, y, width, height = place
        # A process that is prohibited from being active may have no window at all.
        AppKit.NSApplication.sharedApplication().setActivationPolicy_(
            AppKit.NSApplicationActivationPolicyAccessory
        )
        frame = ((x, AppKit.NSScreen.screens()[0].frame().size.height - y - height), (width, height))
        panel = self._panel = AppKit.NSPanel.alloc().initWithContentRect_styleMask_backing_defer_(
            frame, AppKit.NSWindowStyleMaskNonactivatingPanel, AppKit.NSBackingStoreBuffered, False
        )
        image = sign_picture.draw(text, round(width * scale), round(height * scale))
        picture = image_of(image.tobytes("raw", "BGRX"), *image.size)
        view = AppKit.NSImageView.alloc().initWithFrame_(((0, 0), (width, height)))
        view.setImage_(AppKit.NSImage.alloc().initWithCGImage_size_(picture, (width, height)))
        panel.setContentView_(view)
        panel.setTitle_(NAME)
        panel.setLevel_(AppKit.NSStatusWindowLevel)
        panel.setCollectionBehavior_(
            AppKit.NSWindowCollectionBehaviorCanJoinAllSpaces
            | AppKit.NSWindowCollectionBehaviorFullScreenAuxiliary
        )
        panel.setAnimationBehavior_(AppKit.NSWindowAnimationBehaviorNone)
        panel.setIgnoresMouseEvents_(True)
        panel.setHasShadow_(False)
        panel.setHidesOnDeactivate_(False)
        panel.setReleasedWhenClosed_(False)
        panel.orderFrontRegardless()

    def hide(self) -> None:
        panel, self._panel = self._panel, None
        if panel is not None:
            panel.orderOut_(None)
            panel.close()
