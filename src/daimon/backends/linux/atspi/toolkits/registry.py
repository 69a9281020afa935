"""Which toolkit an application is built with."""

from daimon.backends.linux.atspi.toolkits.chromium import Chromium
from daimon.backends.linux.atspi.toolkits.default import DEFAULT, Toolkit
from daimon.backends.linux.atspi.toolkits.gecko import Gecko
from daimon.backends.linux.atspi.toolkits.gtk3 import Gtk3
from daimon.backends.linux.atspi.toolkits.gtk4 import Gtk4
from daimon.backends.linux.atspi.toolkits.libreoffice import LibreOffice
from daimon.backends.linux.atspi.toolkits.qt import Qt
from daimon.backends.linux.atspi.toolkits.thunderbird import Thunderbird

_BY_APPLICATION: dict[str | None, Toolkit] = {"soffice": LibreOffice(), "Thunderbird": Thunderbird()}
_BY_TOOLKIT: dict[str | None, Toolkit] = {
    "gtk": Gtk3(),
    "GTK": Gtk4(),
    "Qt": Qt(),
    "Chromium": Chromium(),
    "Gecko": Gecko(),
}


def toolkit_for(toolkit_name: str | None, application_name: str | None) -> Toolkit:
    return _BY_APPLICATION.get(application_name) or _BY_TOOLKIT.get(toolkit_name, DEFAULT)
