"""Write docs/reference/scenes.md from the scene schema. Run scene_schema.py first."""

import json
from typing import Any

from _pages import REFERENCE, ROOT, format_table, write_page

PATH = REFERENCE / "scenes.md"

HEADER = """\
# Scene keys

<!-- Made by scripts/docs/scenes.py; remake it with `nox -s docs`. -->

The keys of a scene or a record, from [its schema](../../data/schemas/scene.schema.json). Bold ones are
required. [File formats](../../spec/formats.md#scenes-and-records) has the rules between them.
"""

ROW_DEFINITIONS = {
    "Ships": "ship",
    "Modifiers": "modifier",
    "Reseeds": "reseed",
    "Camera": "camera_key",
    "Stretches": "stretch",
    "Pins": "pin",
}
Schema = dict[str, Any]


def describe_values(schema: Schema) -> str:
    if "enum" in schema:
        return ", ".join(f"`{choice}`" for choice in schema["enum"])
    if "maximum" in schema:
        return f"{schema['minimum']:,} to {schema['maximum']:,}"
    if schema["type"] == "array":
        return f"up to {schema['maxItems']:,} rows" if "maxItems" in schema else "rows"
    return " or ".join(schema["type"]) if isinstance(schema["type"], list) else schema["type"]


def format_keys_section(title: str, schema: Schema, definitions: dict[str, Schema]) -> str:
    rows = []
    for name, key_schema in schema["properties"].items():
        resolved = definitions.get(key_schema.get("$ref", "").rpartition("/")[2], {}) | key_schema
        label = f"**`{name}`**" if name in schema["required"] else f"`{name}`"
        default = f"`{json.dumps(resolved['default'])}`" if "default" in resolved else ""
        rows.append((label, describe_values(resolved), default, resolved.get("description", "")))
    return f"## {title}\n\n{format_table(('Key', 'Takes', 'Default', 'Meaning'), rows)}\n"


def format_commands_section(schemas: list[Schema]) -> str:
    lines = ["## Commands", "", "A row has `at_s`, `ship`, `command` and all of that command's own keys.", ""]
    lines += ["| `command` | Its keys | Meaning |", "|---|---|---|"]
    for schema in schemas:
        keys = "; ".join(
            f"`{name}`: {describe_values(schema['properties'][name])}" for name in schema["required"]
        )
        lines.append(f"| `{schema['properties']['command']['const']}` | {keys} | {schema['description']} |")
    return "\n".join(lines) + "\n"


def generate_text() -> str:
    schema = json.loads((ROOT / "data" / "schemas" / "scene.schema.json").read_text("utf-8"))
    definitions = schema["$defs"]
    return "\n".join(
        [
            HEADER,
            format_keys_section("The file", schema, definitions),
            format_commands_section(definitions["command"]["oneOf"]),
            *(
                format_keys_section(title, definitions[name], definitions)
                for title, name in ROW_DEFINITIONS.items()
            ),
            format_keys_section("Captains' commands", schema["properties"]["captain_commands"], definitions),
        ]
    )


if __name__ == "__main__":
    write_page(PATH, generate_text())
