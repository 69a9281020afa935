"""For each library's page: a label or a search, a value, the script that reads it, and what that gives.

Without the last, the script gives the value itself.
"""

from tests.real.test_fill import CODE

LIBRARIES = {
    "react-select": [
        ("Flavour", "Chocolate", "state().flavour"),
        ("Flavour", "Vanilla", "state().flavour"),
        ("Toppings", "Cherries", "state().toppings", ["Cherries"]),
    ],
    "mui": [
        ("Name", "Ada", "state().name"),
        ("Country", "Niger", "state().country"),
        ("Size", "Large", "state().size"),
        ("Show news", "true", "state().news", True),
        ("Dark mode", "true", "state().dark", True),
        ("Volume", "72", "state().volume", 72),
    ],
    "jquery-ui": [
        ("Guests", "12", "state().guests", 12),
        ("Day", "11/23/2027", "state().day"),
        ("Floor", "Second", "state().floor"),
        ("City", "Lima", "state().city"),
        ("Warmth", "65%", "state().warmth", 65),
    ],
    "flatpickr": [("Arrival", "2026-03-25", "state()"), ("Arrival", "2027-11-02", "state()")],
    "codemirror": [("Code", CODE, "state()")],
    "quill": [({"role": "textbox"}, "Dear Ada,\nIt is (nearly) mended.", "state().text.slice(0, -1)")],
    "ag-grid": [("37", "55", "state().rows[1].count", 55)],
}
_FORM = [
    ("Name", "Ada", "state.name"),
    ("Notes", "One\nTwo", "state.notes"),
    ("Guests", "12", "state.guests", 12),
    ("Town", "Lisbon", "state.town"),
    ("Floor", "Floor 33", "state.floor"),
    ("Origin", "Lima", "state.origin"),
    ("Stops", "Oslo", "state.stops", ["Oslo"]),
    ("Port", "Limassol", "state.port"),
    ("Arrival", "2027-11-23", "state.arrival?.format?.('YYYY-MM-DD') ?? state.arrival"),
    ("Alarm", "14:05:00", "state.alarm?.format?.('HH:mm:ss') ?? state.alarm"),
    ("Volume", "72", "state.volume", 72),
    ("News", "true", "state.news", True),
    ("Dark", "true", "state.dark", True),
    ("Crust", "Deep", "state.crust"),
    ("View", "Map", "state.view"),
    ("Stars", "4", "state.stars", 4),
]
HELD_OUT = {"antd": _FORM, "element-plus": _FORM}
