import json

import pytest

from navalsim_core import (
    Battle,
    Modifier,
    NavalsimError,
    NavalsimWarning,
    Rules,
    Scene,
    Setup,
    ShipSetup,
    load_rules,
)
from navalsim_core.rules.loading import migrations
from navalsim_core.testing.battles import create_solo_battle, mark_guess

RETIRED_VALUES = {"caution": mark_guess(2)}


@pytest.mark.parametrize(
    ("overlay", "file"),
    [
        ({"ships": {"brig": {"stats": RETIRED_VALUES}}}, "ships/brig.json"),
        ({"captain": {"grades": {"hard": RETIRED_VALUES}}}, "captain.json"),
        ({"guns": {"kinds": {"long": {"calibres": {"18": RETIRED_VALUES}}}}}, "guns.json"),
        ({"extended": {"rigs": {"square": {"stats": RETIRED_VALUES}}}}, "rigs/square.json"),
    ],
)
def test_retired_stat_in_data_file_is_dropped_with_one_warning(overlay, file):
    with pytest.warns(NavalsimWarning, match=f"{file}: the stat caution is retired.*use boldness") as caught:
        rules = load_rules(overlay)
    assert len(caught) == 1
    assert rules.under("extended") == load_rules(ruleset="extended")


@pytest.mark.parametrize("file_format", [1, 2])
def test_retired_stat_in_scene_modifier_is_dropped_with_warning(file_format):
    modifiers = [{"stat": " Caution", "multiply": 2}, {"stat": "reload_s", "multiply": 2}]
    ships = [{"ship_class": "brig", "side": "crown", "modifiers": modifiers}]
    with pytest.warns(NavalsimWarning, match="caution is retired"):
        scene = Scene.from_json(json.dumps({"format": file_format, "duration_s": 1, "ships": ships}))
    assert scene.setup.ships[0].modifiers == (Modifier("reload_s", multiply=2),)


def test_retired_stat_is_unknown_to_modifier_explain_and_stats():
    with pytest.raises(NavalsimError, match="unknown stat 'caution'"):
        Modifier("caution", multiply=2)
    with pytest.raises(NavalsimError, match="unknown stat 'caution'"):
        create_solo_battle().explain(0, "caution")
    assert load_rules().stats.get("caution") is None


def test_migration_applies_to_overlays_and_record_rules(monkeypatch):
    def rename_title_key(file, content):
        if file.startswith("ships/") and "title" in content:
            content["name"] = content.pop("title")
        return content

    saved = load_rules().data()
    saved["ships"]["brig"]["title"] = "the Snow"
    monkeypatch.setattr(migrations, "MIGRATIONS", [rename_title_key])
    for rules in (Rules(saved), load_rules({"ships": {"brig": {"title": "the Snow"}}})):
        assert rules.classes["brig"].name == "the Snow"
        assert rules.data()["ships"]["brig"]["format"] == 2


def test_missing_lever_and_captain_stats_get_defaults():
    saved = load_rules().data()
    del saved["levers"]["breaking_point"]["recovery"]
    saved["captain"]["stats"] = {}
    battle = Battle(Setup([ShipSetup("brig", "crown")]), Rules(saved))
    assert battle.explain(0, "recovery_per_s").modifiers[-1].multiply == 1
