"""One run of a compositor, with the parts that suit what it offers."""

import contextlib
import threading
from collections.abc import Callable

from daimon.backends.linux.wayland.clipboard import Selection
from daimon.backends.linux.wayland.gnome.selection import ShellSelection
from daimon.backends.linux.wayland.gnome.shell import Shell
from daimon.backends.linux.wayland.idle import Idle
from daimon.backends.linux.wayland.managers import manager_of
from daimon.backends.linux.wayland.outputs import Outputs
from daimon.backends.linux.wayland.parts import Camera, Devices
from daimon.backends.linux.wayland.portal.camera import PortalCamera
from daimon.backends.linux.wayland.portal.devices import PortalDevices
from daimon.backends.linux.wayland.portal.session import Consent
from daimon.backends.linux.wayland.wire import Wire
from daimon.backends.linux.wayland.wlroots import devices, screencopy, selection
from daimon.model.diagnostics import ignoring
from daimon.model.errors import DaimonError, Unsupported


class Compositor:
    def __init__(self, wire: Wire) -> None:
        self.wire = wire
        self.outputs = Outputs(wire)
        self.manager = manager_of(wire, self.outputs)
        self.idle = Idle(wire)
        self.consent = Consent(self.manager)
        self.camera: Camera
        if wire.offers(screencopy.MANAGER):
            self.camera = screencopy.Screencopy(wire)
        else:
            self.camera = PortalCamera(self.consent, self.outputs, self.manager)
        self.devices: Devices
        if wire.offers(*devices.MANAGERS):
            self.devices = devices.VirtualDevices(wire, self.outputs)
        else:
            self.devices = PortalDevices(wire, self.outputs, self.consent, self.manager)
        self._selection: Selection | None = None
        if isinstance(self.manager, Shell):
            self._selection = ShellSelection(self.manager)
        elif any(map(wire.offers, selection.MANAGERS)):
            self._selection = selection.DataControl(wire, self.manager.focused_names)

    @property
    def selection(self) -> Selection:
        if not self._selection:
            raise Unsupported(
                "This compositor shows the clipboard only to the focused window. Use main_type."
            )
        return self._selection

    def close(self) -> None:
        for part in (self.devices, self.consent, self.manager, self.wire):
            with ignoring(DaimonError):
                part.close()


class Login:
    """Connects on first use, and again after the compositor has restarted."""

    def __init__(self) -> None:
        self._compositor: Compositor | None = None
        self._stop: Callable[[], None] | None = None
        self._lock = threading.Lock()
        self.pressed_at = 0.0
        """When a key or button of ours last went down or up, by `time.monotonic`."""

    def compositor(self) -> Compositor:
        with self._lock:
            if self._compositor:
                self._compositor.wire.drain()
                if self._compositor.wire.open:
                    return self._compositor
                self._drop()
            with contextlib.ExitStack() as failing:
                wire = failing.enter_context(contextlib.closing(Wire()))
                self._compositor = Compositor(wire)
                failing.pop_all()
            if self._stop:
                with ignoring(Unsupported):
                    self._compositor.manager.watch_stop_key(self._stop)
            return self._compositor

    def watch_stop_key(self, pressed: Callable[[], None]) -> None:
        manager = self.compositor().manager
        self._stop = pressed
        manager.watch_stop_key(pressed)

    def close(self) -> None:
        with self._lock:
            self._drop()

    def _drop(self) -> None:
        if self._compositor:
            self._compositor.close()
            self._compositor = None
