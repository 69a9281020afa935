"""How long the core gives an application. Each wait ends as soon as what it waits for is seen."""

QUIET = 0.06
"""This long with no event, and an application has done all that the last input set off."""
PAGE_QUIET = 0.12
"""The same for a page, whose scripts work in several turns."""
LATE = 0.3
"""How long after an input its effect may still be unreported, as a page's is, or a window not yet listed."""
PAUSE = 1.0
"""This long with no input of theirs, and the person is no longer at work."""
RESPONSE = 1.5
"""For an application to show the response that an input must have."""
PENDING = 3.0
"""For a command to bring what the next step needs, with no sign meanwhile."""
LOADING = 10.0
"""For a page to give way to the next."""
