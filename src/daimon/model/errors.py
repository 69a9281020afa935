"""Every way in which a call can end other than well. Each message says what to do next."""


class DaimonError(Exception):
    """Answered as `{"error": code, "message": ...}`."""

    code = "capture_failed"


class InvalidArguments(DaimonError):
    code = "invalid_arguments"


class IndexOutOfRange(DaimonError):
    code = "index_out_of_range"


class CaptureFailed(DaimonError):
    code = "capture_failed"


class NoDesktop(DaimonError):
    """There is no desktop to connect to. The hands report it as `motor_unavailable`."""


class OcrUnavailable(DaimonError):
    code = "ocr_unavailable"


class StaleRef(DaimonError):
    code = "stale_ref"


class ExclusionsUnreadable(DaimonError):
    code = "exclusions_unreadable"


class Refused(DaimonError):
    """The ceiling, the guard, privacy or the person said no: `status: "refused"`."""

    code = "permission_denied"

    @property
    def grounds(self) -> str:
        """The first sentence, for the log. It must quote nothing from the screen."""
        return str(self).partition(". ")[0]


class Failed(DaimonError):
    """The desktop did not do it. The hands report it as `status: "error"`."""


class PermissionDenied(Failed):
    """The system withholds a permission."""

    code = "permission_denied"


class NotAnswering(Failed):
    """An application, or the display server, missed its deadline."""


class NoTree(Failed):
    """The window has no accessibility tree; the message says why."""


class NoAccessibility(NoTree):
    """The desktop's accessibility service is missing, or was lost: the window may hide anything."""


class Unsupported(Failed):
    """This desktop or element has no way to do it, and nothing was changed."""


class InputNeeded(Exception):
    """The action needs the pointer or the focus, which the person is using, and has done nothing yet.

    It is no `DaimonError`, so that it passes every gesture's handlers. The action waits, and starts over.
    """


def midway(error: DaimonError, sent: str) -> Refused | Failed:
    """The error of a call that has sent a part of its input. Any other kind would say that nothing was."""
    return (Refused if isinstance(error, Refused) else Failed)(f"{error} {sent}")
