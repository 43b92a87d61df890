"""Regenerate the command schemas in data/schemas/scene.schema.json. The rest of it is written by hand."""

import json
from typing import Any

import attrs
from _pages import ROOT, write_page

from navalsim_core.battle.commands import COMMAND_TYPES

PATH = ROOT / "data" / "schemas" / "scene.schema.json"

_TYPES = {
    float: {"type": "number"},
    bool: {"type": "boolean"},
    int | None: {"type": ["integer", "null"], "minimum": 0},
}


def build_command_schema(name: str, command_type: type) -> dict[str, Any]:
    properties = {
        field.name: {"enum": field.metadata["choices"]}
        if "choices" in field.metadata
        else _TYPES[field.type] | field.metadata
        for field in attrs.fields(command_type)
    }
    summary = " ".join(command_type.__doc__.split())
    return {
        "description": summary,
        "required": list(properties),
        "properties": {"command": {"const": name}, **properties},
    }


def generate_text() -> str:
    schema = json.loads(PATH.read_text("utf-8"))
    schema["$defs"]["command"]["oneOf"] = [
        build_command_schema(name, command_type) for name, command_type in COMMAND_TYPES.items()
    ]
    return json.dumps(schema, indent=2, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    write_page(PATH, generate_text())
