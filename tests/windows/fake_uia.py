"""A stand-in for UI Automation, as comtypes presents it, with the documented defaults and errors."""

import itertools
from types import SimpleNamespace as Fields

from comtypes import COMError

from daimon.backends.windows import constants as c

_IDS = itertools.count(1)
_DEFAULTS = {"ToggleToggleState": 2, "ExpandCollapseExpandCollapseState": 3, "ValueIsReadOnly": True}
_NAMES = {value: name[4:-10] for name, value in vars(c).items() if name.endswith("PropertyId")}
_PATTERNS = {value: name[4:-9] for name, value in vars(c).items() if name.endswith("PatternId")}
INTERFACES = Fields(**{f"IUIAutomation{name}Pattern": name for name in _PATTERNS.values()})


def error(code):
    return COMError(code - 2**32, "The application's own words: walrus", None)


class Provider:
    """An element as the application has it. A pattern is any object with that pattern's members."""

    def __init__(self, kind, name="", rect=(0, 0, 10, 10), *children, patterns=(), **properties):
        self.patterns, self.children, self.parent, self.failure = dict(patterns), list(children), None, None
        self.index = 0
        self.read = []
        self.properties = {
            "RuntimeId": (42, next(_IDS)),
            "ControlType": getattr(c, f"UIA_{kind}ControlTypeId"),
            "Name": name,
            "BoundingRectangle": tuple(map(float, rect)),
            "IsEnabled": True,
            **{f"Is{pattern}PatternAvailable": True for pattern in self.patterns},
            **properties,
        }
        for index, child in enumerate(children):
            child.parent, child.index = self, index

    def get(self, identifier):
        if self.failure:
            raise error(self.failure)
        self.read.append(name := _NAMES[identifier])
        return self.properties.get(name, _DEFAULTS.get(name))

    def walk(self):
        for child in self.children:
            yield child
            yield from child.walk()


class Request:
    TreeScope = c.TreeScope_Element

    def __init__(self):
        self.properties = []
        self.AddProperty = self.properties.append


def array(items):
    return Fields(Length=len(items), GetElement=items.__getitem__) if items else None


def cached(provider, request):
    return provider and Element(provider, request)


class Element:
    def __init__(self, provider, request=None):
        self.provider, self.GetCurrentPropertyValue = provider, provider.get
        self.cache = {name: provider.get(name) for name in request.properties} if request else {}
        self.children = None
        if request and request.TreeScope & c.TreeScope_Children:
            alone = Fields(properties=request.properties, TreeScope=c.TreeScope_Element)
            self.children = [Element(child, alone) for child in provider.children]

    def GetCachedPropertyValue(self, identifier):
        return self.cache[identifier]

    def GetCachedChildren(self):
        assert self.children is not None, "They were not in the request"
        return array(self.children)

    def BuildUpdatedCache(self, request):
        return Element(self.provider, request)

    def FindAllBuildCache(self, scope, condition, request):
        assert scope == c.TreeScope_Descendants
        # A search from outside an embedded browser ends there.
        reached = itertools.takewhile(
            lambda found: "EndsSearch" not in found.properties, self.provider.walk()
        )
        return array([Element(found, request) for found in reached if condition(found)])

    def GetCurrentPattern(self, identifier):
        name = _PATTERNS[identifier]
        if name in self.provider.patterns:
            return Fields(QueryInterface={name: self.provider.patterns[name]}.__getitem__)
        return None


class Walker:
    def GetParentElementBuildCache(self, element, request):
        return cached(element.provider.parent, request)

    def GetFirstChildElementBuildCache(self, element, request):
        return cached(next(iter(element.provider.children), None), request)

    def GetNextSiblingElementBuildCache(self, element, request):
        following = element.provider.parent.children[element.provider.index + 1 :][:1]
        return cached(next(iter(following), None), request)


class Client:
    ControlViewWalker = Walker()
    CreateCacheRequest = Request
    root = under_pointer = focused = None

    def ElementFromHandle(self, _):
        return Element(self.root)

    def ElementFromHandleBuildCache(self, _, request):
        return Element(self.root, request)

    def ElementFromPointBuildCache(self, _, request):
        return cached(self.under_pointer, request)

    def GetFocusedElementBuildCache(self, request):
        return cached(self.focused, request)

    def CreatePropertyCondition(self, identifier, value):
        return lambda provider: provider.get(identifier) == value

    def CreateOrCondition(self, first, second):
        return lambda provider: first(provider) or second(provider)


class TextRange:
    def __init__(self, text, start=0, end=None, secret=False):
        self.text, self.ends, self.secret = text, [start, len(text) if end is None else end], secret

    def Clone(self):
        return TextRange(self.text, *self.ends, self.secret)

    def GetText(self, most):
        assert not self.secret
        return self.text[slice(*self.ends)][: most if most >= 0 else None]

    def GetAttributeValue(self, identifier):
        return {c.UIA_IsReadOnlyAttributeId: False}[identifier]

    def MoveEndpointByRange(self, endpoint, other, theirs):
        self.ends[endpoint] = other.ends[theirs]

    def MoveEndpointByUnit(self, endpoint, _unit, count):
        moved = max(count, -self.ends[endpoint])
        self.ends[endpoint] += moved
        return moved


def text_pattern(text, start=0, end=0, secret=False):
    selection = array([TextRange(text, start, end, secret)])
    return {"Text": Fields(DocumentRange=TextRange(text, secret=secret), GetSelection=lambda: selection)}
