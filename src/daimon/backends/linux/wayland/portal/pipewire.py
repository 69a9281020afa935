"""Video streams through libpipewire. Each keeps its newest frame where the compositor put it."""

from __future__ import annotations

import ctypes
import functools
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import CFUNCTYPE, POINTER, Structure, c_char_p, c_int, c_int32, c_int64, c_uint32, c_void_p

import numpy as np
from numpy.typing import NDArray

from daimon.backends.linux.wayland.portal import pod
from daimon.model.errors import CaptureFailed
from daimon.model.geometry import Rect


class _Chunk(Structure):
    _fields_ = (("offset", c_uint32), ("size", c_uint32), ("stride", c_int32), ("flags", c_int32))


class _Data(Structure):
    _fields_ = (
        *(("type", c_uint32), ("flags", c_uint32), ("fd", c_int64), ("mapoffset", c_uint32)),
        *(("maxsize", c_uint32), ("data", c_void_p), ("chunk", POINTER(_Chunk))),
    )


class _Meta(Structure):
    _fields_ = (("type", c_uint32), ("size", c_uint32), ("data", POINTER(c_int64)))


class _Buffer(Structure):
    _fields_ = (
        ("n_metas", c_uint32),
        ("n_datas", c_uint32),
        ("metas", POINTER(_Meta)),
        ("datas", POINTER(_Data)),
    )


_OnState = CFUNCTYPE(None, c_void_p, c_int, c_int, c_char_p)
_OnParam = CFUNCTYPE(None, c_void_p, c_uint32, c_void_p)
_OnBuffer = CFUNCTYPE(None, c_void_p, c_void_p)
_OnProcess = CFUNCTYPE(None, c_void_p)


class _Events(Structure):
    _fields_ = (
        *(("version", c_uint32), ("destroy", c_void_p), ("state_changed", _OnState)),
        *(("control_info", c_void_p), ("io_changed", c_void_p), ("param_changed", _OnParam)),
        *(
            ("add_buffer", c_void_p),
            ("remove_buffer", _OnBuffer),
            ("process", _OnProcess),
            ("drained", c_void_p),
        ),
    )


_SIGNATURES = {
    "pw_init": (None, [c_void_p, c_void_p]),
    "pw_thread_loop_new": (c_void_p, [c_char_p, c_void_p]),
    "pw_thread_loop_get_loop": (c_void_p, [c_void_p]),
    **{
        f"pw_thread_loop_{verb}": (None, [c_void_p])
        for verb in ("start", "stop", "lock", "unlock", "destroy")
    },
    "pw_context_new": (c_void_p, [c_void_p, c_void_p, ctypes.c_size_t]),
    "pw_context_connect_fd": (c_void_p, [c_void_p, c_int, c_void_p, ctypes.c_size_t]),
    "pw_context_destroy": (None, [c_void_p]),
    "pw_properties_new_string": (c_void_p, [c_char_p]),
    "pw_stream_new": (c_void_p, [c_void_p, c_char_p, c_void_p]),
    "pw_stream_add_listener": (None, [c_void_p, c_void_p, POINTER(_Events), c_void_p]),
    "pw_stream_connect": (c_int, [c_void_p, c_int, c_uint32, c_int, POINTER(c_char_p), c_uint32]),
    "pw_stream_update_params": (c_int, [c_void_p, POINTER(c_char_p), c_uint32]),
    "pw_stream_dequeue_buffer": (c_void_p, [c_void_p]),
    "pw_stream_queue_buffer": (c_int, [c_void_p, c_void_p]),
    "pw_stream_destroy": (None, [c_void_p]),
}
_INPUT = 0
# Never another node in this one's place, which could be a camera.
_AUTOCONNECT, _MAP_BUFFERS, _DONT_RECONNECT = 1, 4, 128
_PROPERTIES = b"media.type=Video media.category=Capture media.role=Screen node.dont-fallback=true"
_UNCONNECTED, _STREAMING = 0, 3
_CORRUPTED = 1
_HOOK_BYTES = 128


@functools.cache
def library() -> ctypes.CDLL:
    try:
        loaded = ctypes.CDLL("libpipewire-0.3.so.0")
    except OSError:
        raise CaptureFailed("Screen sharing needs PipeWire. Run `sudo apt install pipewire`.") from None
    for name, (result, arguments) in _SIGNATURES.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, arguments
    loaded.pw_init(None, None)
    return loaded


class Remote:
    """A connection, with the thread that serves it. It takes over `fd`."""

    def __init__(self, fd: int, nodes: list[int]) -> None:
        pw = library()
        self._loop = pw.pw_thread_loop_new(b"daimon", None)
        self._context = pw.pw_context_new(pw.pw_thread_loop_get_loop(self._loop), None, 0)
        core = self._context and pw.pw_context_connect_fd(self._context, fd, None, 0)
        self.streams = {node: Stream(core, node) for node in nodes} if core else {}
        pw.pw_thread_loop_start(self._loop)
        if not core:
            self.close()
            raise CaptureFailed("PipeWire can't be reached. Run `systemctl --user restart pipewire`.")

    def close(self) -> None:
        pw = library()
        pw.pw_thread_loop_stop(self._loop)
        for stream in self.streams.values():
            stream.close()
        if self._context:
            pw.pw_context_destroy(self._context)
        pw.pw_thread_loop_destroy(self._loop)


class Stream:
    """The callbacks run on PipeWire's thread, and hold `changed` while they touch the frame."""

    def __init__(self, core: int, node: int) -> None:
        self.changed = threading.Condition()
        self.ended = False
        self.size = (0, 0)
        self.taken: float | None = None
        """When the frame in hand was taken, by `time.monotonic`. None without one."""
        self._held = 0
        self._pw = pw = library()
        self._stream = pw.pw_stream_new(core, b"Daimon", pw.pw_properties_new_string(_PROPERTIES))
        self._hook = ctypes.create_string_buffer(_HOOK_BYTES)
        self._events = _Events(
            state_changed=_OnState(self._state_changed),
            param_changed=_OnParam(self._param_changed),
            remove_buffer=_OnBuffer(self._remove_buffer),
            process=_OnProcess(self._process),
        )
        pw.pw_stream_add_listener(self._stream, self._hook, self._events, None)
        flags = _AUTOCONNECT | _MAP_BUFFERS | _DONT_RECONNECT
        if pw.pw_stream_connect(self._stream, _INPUT, node, flags, (c_char_p * 1)(pod.offer()), 1) < 0:
            self.ended = True

    def copy(self, box: Rect, into: NDArray[np.uint8]) -> None:
        """Under `changed`, with a frame in hand."""
        data = _contents(self._held).datas[0]
        memory = (ctypes.c_ubyte * data.maxsize).from_address(data.data)
        width, height = self.size
        chunk = data.chunk[0]
        frame = np.ndarray((height, width, 4), np.uint8, memory, chunk.offset, (chunk.stride, 4, 1))
        np.copyto(into, frame[box.y : box.bottom, box.x : box.right])

    def close(self) -> None:
        with self._changing():
            self.ended, self.taken = True, None
        self._pw.pw_stream_destroy(self._stream)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self.changed:
            yield
            self.changed.notify_all()

    def _state_changed(self, _data: int, _old: int, state: int, _error: bytes | None) -> None:
        with self._changing():
            self.ended |= state <= _UNCONNECTED
            if state != _STREAMING:
                self.taken = None

    def _param_changed(self, _data: int, role: int, value: int | None) -> None:
        if role == pod.CHOSEN_FORMAT and value:
            with self._changing():
                self.size = pod.size_in(ctypes.string_at(value, 8 + c_uint32.from_address(value).value))
                self.taken = None
            wishes = pod.wishes()
            self._pw.pw_stream_update_params(self._stream, (c_char_p * len(wishes))(*wishes), len(wishes))

    def _remove_buffer(self, _data: int, buffer: int) -> None:
        with self._changing():
            if buffer == self._held:
                self._held, self.taken = 0, None

    def _process(self, _data: int) -> None:
        with self._changing():
            while buffer := self._pw.pw_stream_dequeue_buffer(self._stream):
                if self._held:
                    self._pw.pw_stream_queue_buffer(self._stream, self._held)
                self._held, self.taken = buffer, _taken(_contents(buffer))


def _contents(buffer: int) -> _Buffer:
    return POINTER(_Buffer).from_address(buffer).contents


def _taken(buffer: _Buffer) -> float | None:
    data = buffer.datas[0]
    if not data.data or not data.chunk[0].size or data.chunk[0].flags & _CORRUPTED:
        return None
    now = time.monotonic()
    stamps = [meta.data[1] / 1e9 for meta in buffer.metas[: buffer.n_metas] if meta.type == pod.HEADER]
    return float(stamps[0]) if stamps and 0 < stamps[0] <= now else now
