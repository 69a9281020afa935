"""Hears what a screen reader would, through libatspi. Run by the system's Python; prints a JSON line each."""

import json

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi  # noqa: E402


def hear(event):
    window = event.source
    if window.get_name().startswith("Daimon"):
        parts = [window.get_child_at_index(index) for index in range(window.get_child_count())]
        heard = {
            "event": event.type,
            "role": window.get_role_name(),
            "description": window.get_description(),
            "active": window.get_state_set().contains(Atspi.StateType.ACTIVE),
            "parts": [[part.get_role_name(), part.get_name()] for part in parts],
        }
        print(json.dumps(heard), flush=True)


listener = Atspi.EventListener.new(hear)
for kind in ("window:activate", "object:announcement"):
    listener.register(kind)
print(flush=True)
Atspi.event_main()
