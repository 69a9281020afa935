"""The self-test's readings that need no window of its own. They tell counts, never content."""

from daimon.backends.checking import tried
from daimon.model.diagnostics import swallowed
from daimon.model.errors import Failed, NoTree, StaleRef, Unsupported
from daimon.model.system import Check
from daimon.tools.base import Services

_MOST_WINDOWS = 5


def checks(services: Services) -> list[Check]:
    desktop = services.hands.desktop

    def trees() -> str:
        scene, found = services.surveyor.scene(), []
        showing = [] if scene.unplaced else [window for window in scene.listed if not window.minimized]
        for window in showing[:_MOST_WINDOWS]:
            try:
                count = sum(1 for _ in services.surveyor.survey(scene, window).root.walk())
                found.append(f"{window.bundle} has {count} elements")
            except (NoTree, StaleRef, Unsupported):
                swallowed()
                found.append(f"{window.bundle} has no tree")
            except Failed as error:
                raise Failed(f"A window of {window.bundle} could not be read. {error}") from None
        return ", ".join(found) or "no window to try"

    def clipboard() -> str:
        desktop.clipboard.origin()
        return "it can be asked who filled it"

    def applications() -> str:
        return f"{len(desktop.launcher.applications())} can be launched"

    return [tried(f"self-test: {trial.__name__}", trial) for trial in (trees, clipboard, applications)]
