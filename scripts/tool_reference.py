"""Writes docs/tools.md from the tools' declarations: `.venv/bin/python scripts/tool_reference.py`."""

import json
from pathlib import Path

from daimon.tools.catalogue import TOOLS

PAGE = Path(__file__).parent.parent / "docs/tools.md"
FAMILIES = {"touche_": "Touch", "vue_": "Sight", "main_": "Hands", "daimon_": "Health"}
LIMITS = {"minimum": "from", "maximum": "up to", "maxItems": "at most"}
INTRODUCTION = """\
# Tools

Generated from the declarations by `scripts/tool_reference.py`. The descriptions are those that a model reads.
[Replies](replies.md) has the shapes of the answers, the errors, the shared parameters and the limits.
"""


def row(name, schema, required):
    kind = " \\| ".join(f"`{choice}`" for choice in schema.get("enum", ())) or schema["type"]
    inner = schema.get("items", schema)
    if "properties" in inner:
        kind += f"{' of' * (inner is not schema)} `{{{', '.join(inner['properties'])}}}`"
    default = f"`{json.dumps(schema['default'])}`" if schema.get("default", "") != "" else ""
    limits = [f"{word} {schema[key]}" for key, word in LIMITS.items() if key in schema]
    notes = "; ".join(filter(None, [schema.get("description"), *limits]))
    return f"| `{name}` | {kind} | {'required' if required else default} | {notes} |"


def section(tool):
    schema = tool.flat_schema()
    has_level = tool.level and "steps" not in schema["properties"]
    heading = f"### {tool.name_}" + (f" ({tool.level.name})" if has_level else "")
    rows = [
        row(name, field, name in schema.get("required", ())) for name, field in schema["properties"].items()
    ]
    table = ["| Parameter | Type | Default | Notes |", "|---|---|---|---|", *rows, ""] if rows else []
    return "\n".join([heading, "", tool.description(), "", *table])


def page():
    parts = [INTRODUCTION]
    for prefix, family in FAMILIES.items():
        parts += [
            f"## {family}\n",
            *(section(tool) for name, tool in TOOLS.items() if name.startswith(prefix)),
        ]
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
