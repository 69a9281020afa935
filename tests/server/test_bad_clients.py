"""Clients that pile up waits, or that walk away."""

import fcntl
import json
import os
import socket
import struct
import subprocess
import termios

import pytest

from tests.support.client import Server
from tests.support.rig import DAIMON
from tests.support.waiting import wait_for

HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
OPENING = [{"id": 0, "method": "initialize", "params": HELLO}, {"method": "notifications/initialized"}]
LISTS = [{"id": number, "method": "tools/list"} for number in range(1, 40)]


def send(pipe, messages):
    os.write(pipe, b"".join(json.dumps({"jsonrpc": "2.0", **one}).encode() + b"\n" for one in messages))


def unread(pipe):
    return struct.unpack("i", fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)))[0]


def socket_pair():
    """What a client on Node.js uses for a pipe."""
    return [end.detach() for end in socket.socketpair()]


@pytest.mark.parametrize(
    ("pair", "ending"),
    [(os.pipe, "input"), (socket_pair, "input after a malformed request"), (os.pipe, "output")],
)
def test_a_client_that_stops_reading_and_closes_its_end_ends_the_server(tmp_path, enter, pair, ending):
    (its_input, requests), (replies, its_output) = pair(), pair()
    env = {"HOME": str(tmp_path), "DAIMON_DATA_DIR": str(tmp_path)}
    server = subprocess.Popen([DAIMON, "serve"], stdin=its_input, stdout=its_output, env=env)
    closed, kept = (replies, requests) if ending == "output" else (requests, replies)
    enter(os.fdopen(kept, "rb", 0))
    os.close(its_input)
    os.close(its_output)
    try:
        send(requests, OPENING + LISTS)
        wait_for(lambda: unread(replies) > 32_000, "replies to pile up", 60)
        if "malformed" in ending:
            send(requests, LISTS + [{"id": 99, "method": 5}] * 20)
        os.close(closed)
        assert server.wait(30) == 0
    finally:
        server.kill()


def test_readings_answer_while_eighty_waits_are_pending(rig, stage, enter):
    server = enter(Server(rig, "L0"))
    waits = [server.start("vue_wait", window_title="Late", timeout=50) for _ in range(80)]
    assert server.ok("touche_find", label="Name")
    assert server.ok("vue_wait", window_title=stage.title("main"))["met"]
    assert not any(wait.done() for wait in waits)

    more = [server.start("vue_wait", window_title="Late", timeout=50) for _ in range(49)]
    (refused,) = wait_for(lambda: [wait for wait in more if wait.done()], "the wait that is one too many", 40)
    assert "128 waits are pending" in refused.result().expect("capture_failed")["message"]

    rig.tool("xdotool", "set_window", "--name", "Late", rig.window_named(f"^{stage.title('main')}$"))
    assert all(wait.result(50)["met"] for wait in waits)
    assert server.ok("vue_wait", window_title="Late")["met"]
