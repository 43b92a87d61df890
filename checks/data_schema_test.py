"""The built-in data conforms to the published JSON schema."""

import json

import jsonschema
import pytest

from navalsim_core import data_folder, load_rules

SCHEMA = json.loads((data_folder() / "schemas" / "data.schema.json").read_text(encoding="utf-8"))


def test_built_in_data_conforms_to_schema():
    jsonschema.validate(load_rules().data(), SCHEMA)


def test_only_variant_class_may_omit_fields():
    data = load_rules({"ships": {"hulk": {"extend": "frigate", "decks": {"upper": {"guns": []}}}}}).data()
    jsonschema.validate(data, SCHEMA)
    del data["ships"]["hulk"]["extend"]
    assert not jsonschema.Draft202012Validator(SCHEMA).is_valid(data)


@pytest.mark.parametrize(
    "value",
    [
        30,
        {"base": 30},
        {"base": 30, "source": "CRUIZER"},
        {"base": 30, "mark": "from memory"},
        {"base": 30, "mark": "tuning guess", "game": 31},
    ],
)
def test_schema_rejects_value_without_provenance(value):
    data = load_rules().data()
    data["ships"]["brig"]["stats"]["beam_ft"] = value
    assert not jsonschema.Draft202012Validator(SCHEMA).is_valid(data)
