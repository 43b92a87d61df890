"""Write data/schemas/data.schema.json from the loader's own classes and the declared stats."""

import json
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

import attrs
from _pages import ROOT, write_page

from navalsim_core import GRADES
from navalsim_core.rules.loading import migrations, schemas, stat_registry
from navalsim_core.rules.loading.sourced_value import MARKS, Value

PATH = ROOT / "data" / "schemas" / "data.schema.json"

STRING_SCHEMA = {"type": "string"}
VALUE_SCHEMA = {
    "description": "A number with its provenance.",
    "type": "object",
    "properties": {
        "base": {"type": "number", "description": "The historical figure, or the guess."},
        "source": STRING_SCHEMA | {"description": "A key of sources.json."},
        "confidence": {"enum": ["H", "M", "L"]},
        "mark": {"enum": list(MARKS)},
        "note": STRING_SCHEMA,
        "game": {"type": "number", "description": "The value that the game uses in place of the base."},
        "why": STRING_SCHEMA | {"minLength": 1},
        "when": STRING_SCHEMA | {"pattern": r"^\d{4}-\d\d-\d\d$"},
    },
    "additionalProperties": False,
    "required": ["base"],
    "oneOf": [{"required": ["source"]}, {"required": ["mark"]}],
    "dependentRequired": {
        "source": ["confidence"],
        "confidence": ["source"],
        "game": ["why", "when"],
        "why": ["game"],
        "when": ["game"],
    },
}
FILE_TYPES = {
    "sources": schemas.SourcesFile,
    "world": schemas.WorldFile,
    "guns": schemas.GunsFile,
    "levers": schemas.LeversFile,
    "masts": schemas.MastsFile,
    "spars": schemas.SparsFile,
    "captain": schemas.CaptainFile,
    **dict.fromkeys(("crew", "hits"), schemas.DefaultStatsFile),
    "officers": dict[str, schemas.OfficerFile],
    "polars": dict[str, schemas.PolarFile],
    "rigs": dict[str, schemas.RigFile],
    "ships": dict[str, schemas.ShipFile | schemas.VariantFile],
}
REQUIRED_FILES = [name for name in FILE_TYPES if name not in ("masts", "officers")]


def build_ref(name: str) -> dict[str, Any]:
    return {"$ref": f"#/$defs/{name}"}


def build_object_schema(properties: dict[str, Any], **keywords: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "additionalProperties": False, **keywords}


def build_stats_schema(stats: dict[str, Any]) -> dict[str, Any]:
    descriptions = {
        name: f"{stat.meaning} From {stat.low:g} to {stat.high:g}." for name, stat in stats.items()
    }
    return build_object_schema(
        {
            name: build_ref("Value") | {"description": description}
            for name, description in descriptions.items()
        }
    )


def build_levers_schema(group: str) -> dict[str, Any]:
    return build_object_schema(
        {
            lever.split(".")[1]: build_ref("Value")
            for lever in stat_registry.LEVERS
            if lever.startswith(f"{group}.")
        }
    )


LEVER_GROUP_SCHEMAS = {
    group: build_levers_schema(group)
    for group in sorted({name.split(".")[0] for name in stat_registry.LEVERS})
}
# The schemas of dict fields whose keys come from a fixed set.
FIELD_SCHEMAS = {
    (schemas.WorldFile, "stats"): build_ref("WorldStats"),
    (schemas.CaptainFile, "grades"): build_object_schema(dict.fromkeys(GRADES, build_ref("CaptainStats"))),
    (schemas.GunKind, "stats"): build_ref("GunStats"),
    (schemas.GunKind, "calibres"): {"type": "object", "additionalProperties": build_ref("GunStats")},
    (schemas.LeversFile, "classes"): {
        "type": "object",
        "additionalProperties": build_object_schema(LEVER_GROUP_SCHEMAS),
    },
    **{(schemas.LeversFile, group): schema for group, schema in LEVER_GROUP_SCHEMAS.items()},
    **{
        (cls, "stats"): build_ref("ShipStats")
        for cls in (
            schemas.DefaultStatsFile,
            schemas.CaptainFile,
            schemas.RigFile,
            schemas.ShipFile,
            schemas.VariantFile,
        )
    },
}


def build_schema(cls: Any, definitions: dict[str, Any]) -> dict[str, Any]:
    if get_origin(cls) is dict:
        return {"type": "object", "additionalProperties": build_schema(get_args(cls)[1], definitions)}
    if get_origin(cls) is list:
        return {"type": "array", "items": build_schema(get_args(cls)[0], definitions)}
    if get_origin(cls) is UnionType:  # None represents an omitted key
        choices = [build_schema(member, definitions) for member in get_args(cls) if member is not NoneType]
        return choices[0] if len(choices) == 1 else {"oneOf": choices}
    if not attrs.has(cls):
        return {"type": {float: "number", int: "integer", bool: "boolean", str: "string"}[cls]}
    if cls is not Value:
        fields = attrs.fields(cls)
        properties = {
            field.name: FIELD_SCHEMAS.get((cls, field.name)) or build_schema(field.type, definitions)
            for field in fields
        }
        if issubclass(cls, schemas.DataFile):
            properties["format"] = {"enum": list(range(1, migrations.get_latest_format() + 1))}
        required = [field.name for field in fields if field.default is attrs.NOTHING]
        definitions[cls.__name__] = build_object_schema(properties, required=required)
    return build_ref(cls.__name__)


def generate_text() -> str:
    definitions = {
        "Value": VALUE_SCHEMA,
        "ShipStats": build_stats_schema(stat_registry.CLASS_STATS),
        "CaptainStats": build_stats_schema(stat_registry.CAPTAIN_STATS),
        "GunStats": build_stats_schema(stat_registry.GUN_STATS),
        "WorldStats": build_stats_schema(stat_registry.WORLD_STATS),
    }
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "navalsim data",
        "description": "The data folder as one object: ships/brig.json is at ships.brig.",
        **build_object_schema(
            {name: build_schema(cls, definitions) for name, cls in FILE_TYPES.items()},
            required=REQUIRED_FILES,
        ),
        "$defs": definitions,
    }
    return json.dumps(schema, indent=2, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    write_page(PATH, generate_text())
