"""What a stage does with a button or a request to close, whatever its toolkit."""


class Behaviour:
    """For a class with `events`, `panes`, `homes`, `show` and `hide`."""

    def note(self, event, **details):
        self.events.append({"event": event, **details})

    def activate(self, spec):
        self.note("activated", widget=spec.name)
        if spec.opens:
            self.show(spec.opens)
        elif self.panes[home := self.homes[spec.name]].default:
            self.hide(home)

    def closing(self, key):
        self.note("close", window=key)
        if key != "main":
            self.hide(key)
