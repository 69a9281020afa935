"""One declaration gives a tool's flat schema and the validation of its arguments."""

import difflib
import json
import math
from collections.abc import Mapping
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Self, Union, get_args, get_origin

from annotated_types import Ge, Le, MaxLen
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic.fields import FieldInfo

from daimon.model.diagnostics import swallowed
from daimon.model.errors import InvalidArguments

_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}
_LARGEST = 2**31
# Gemini CLI adds this to every schema for its own use, and passes it on.
_CLIENTS_OWN = "wait_for_previous"


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True, allow_inf_nan=False)

    @classmethod
    def parse(cls, given: object) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise InvalidArguments(" ".join(map(_explain, error.errors()[:4]))) from None

    @classmethod
    def flat_schema(cls) -> dict[str, object]:
        fields = cls.model_fields
        # Required first, as a model reads from the top.
        order = sorted(fields, key=lambda name: not fields[name].is_required())
        schema: dict[str, object] = {"type": "object", "properties": {n: _property(fields[n]) for n in order}}
        required = [name for name in order if fields[name].is_required()]
        return schema | ({"required": required} if required else {})

    @model_validator(mode="before")
    @classmethod
    def _as_clients_send_them(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        fields = cls.model_fields
        given = {name: value for name, value in given.items() if name != _CLIENTS_OWN}
        for name in given.keys() - fields.keys():
            nearest = difflib.get_close_matches(str(name)[:60], fields, n=1, cutoff=0)
            advice = f"Did you mean {nearest[0]!r}?" if nearest else "It takes none."
            raise ValueError(f"Unknown argument {str(name)[:60]!r}. {advice}")
        spelled = {name: _spelled(value, fields[name].annotation) for name, value in given.items()}
        return {name: value for name, value in spelled.items() if value is not None}


def _bare(annotation: Any) -> Any:
    """Without `| None` and `Annotated`."""
    if get_origin(annotation) in (Union, UnionType, Annotated):
        return _bare(next(part for part in get_args(annotation) if part is not NoneType))
    return annotation


def _spelled(value: object, annotation: Any) -> object:
    """Clients quote values, and unquote text that looks like a number."""
    kind = _bare(annotation)
    if kind is str or get_origin(kind) is Literal:
        return json.dumps(value) if isinstance(value, int | float) else value
    if isinstance(value, str):
        try:
            value = json.loads(value.lower() if kind is bool else value)
        except (ValueError, RecursionError):
            swallowed()
            return value
    if isinstance(value, list) and get_origin(kind) is list:
        return [_spelled(item, get_args(kind)[0]) for item in value]
    if kind in (int, float) and isinstance(value, int | float) and not isinstance(value, bool):
        if not -_LARGEST < value < _LARGEST or math.isnan(value):
            raise ValueError("A number is out of range. Give one below two thousand million.")
        return round(value) if kind is int else float(value)
    return value


def _property(field: FieldInfo) -> dict[str, object]:
    schema = _schema(field.annotation)
    for limit in field.metadata:
        if isinstance(limit, Ge):
            schema["minimum"] = limit.ge
        elif isinstance(limit, Le):
            schema["maximum"] = limit.le
        elif isinstance(limit, MaxLen) and schema["type"] == "array":
            schema["maxItems"] = limit.max_length
    if not field.is_required() and field.default is not None:
        schema["default"] = field.default
    return schema | ({"description": field.description} if field.description else {})


def _schema(annotation: Any) -> dict[str, object]:
    kind = _bare(annotation)
    origin = get_origin(kind)
    if origin is Literal:
        return {"type": "string", "enum": list(get_args(kind))}
    if origin is list:
        return {"type": "array", "items": _schema(get_args(kind)[0])}
    if origin is dict:
        return {"type": "object"}
    return {"type": _JSON_TYPES[kind]} if kind in _JSON_TYPES else dict(kind.flat_schema())


def _explain(error: Mapping[str, Any]) -> str:
    """Never quotes the value, which may be a password."""
    place = ".".join(map(str, error["loc"]))
    if error["type"] == "missing":
        return f"{place} is required."
    message = str(error["msg"]).removeprefix("Value error, ").rstrip(".")
    message = message if message.endswith("?") else f"{message}."
    return f"{place}: {message}" if place else message
