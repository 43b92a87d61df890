"""Every file that a release saved still opens, and every format 2 record replays exactly.

The files under released/ were made with the release that their directory names. They are never edited or
regenerated: when one of these tests fails, fix the code or add a migration.
"""

import json
import tomllib
import warnings
from pathlib import Path

import pytest

from navalsim_core import (
    RULESETS,
    Battle,
    Conditions,
    NavalsimWarning,
    Scene,
    Setup,
    ShipSetup,
    load_rules,
)
from navalsim_core.env import TASKS, gym_env
from navalsim_core.rules.loading.migrations import RETIRED
from navalsim_tools import json_files
from navalsim_tools.pace.lever_log import LogFile
from navalsim_tools.pace.results.report import Report
from navalsim_tools.pace.results.targets import TargetsFile
from navalsim_tools.pace.tuning import TuningFile
from navalsim_view.lessons import lesson

RELEASED = Path(__file__).parent / "released"
PACE_FILE_TYPES = {"pace-report": Report, "log": LogFile, "targets": TargetsFile, "tuning": TuningFile}

pytestmark = pytest.mark.filterwarnings("ignore:.*is retired")


def find_files(*patterns):
    paths = sorted(path for pattern in patterns for path in RELEASED.glob(f"*/{pattern}"))
    assert paths, patterns
    return paths


def parametrize_paths(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.relative_to(RELEASED).as_posix())


def read_content(path):
    return (tomllib if path.suffix == ".toml" else json).loads(path.read_text("utf-8"))


def get_release_directory(path):
    return RELEASED / path.relative_to(RELEASED).parts[0]


def is_reproducible(path):
    """Return whether the record at `path` holds every command. Format 1 lacks those of captains."""
    content = read_content(path)
    commanders = [row.get("commander") for row in content["ships"] + content["commands"]]
    return content["format"] > 1 or "npc" not in commanders


RECORDS, SCENES = find_files("records/*.json"), find_files("scenes/*.toml")
LESSONS, DATA_DIRECTORIES = find_files("lessons/*.toml"), find_files("data", "quick")
PACE_FILES = find_files("pace-report.json", "data/pace/*.json")
EXPECTATIONS = find_files("endings.json", "links.json", "environment.json")


def test_every_released_file_is_covered_by_a_test():
    data_files = [path for directory in DATA_DIRECTORIES for path in directory.rglob("*.json")]
    covered = {*RECORDS, *SCENES, *LESSONS, *PACE_FILES, *EXPECTATIONS, *data_files}
    assert {*RELEASED.rglob("*.json"), *RELEASED.rglob("*.toml")} == covered


@parametrize_paths(RECORDS + SCENES)
def test_scene_opens_whole_round_trips_and_runs(path):
    content, scene = read_content(path), Scene.load(path)
    for table in ("commands", "camera", "stretches", "pins"):
        assert len(getattr(scene, table)) == len(content.get(table, []))
    assert (scene.duration_s, scene.rules is not None) == (content["duration_s"], "rules" in content)
    assert Scene.from_json(scene.to_json()) == scene

    battle = Battle.replay(scene, check_pins=False)
    battle.run(seconds=scene.duration_s)
    assert battle.time_s == scene.duration_s


@parametrize_paths([path for path in RECORDS if is_reproducible(path)])
def test_record_with_all_commands_replays_exactly(path):
    scene = Scene.load(path)
    battle = Battle.replay(scene)
    for pin in scene.pins:
        battle.run(seconds=pin.at_s - battle.time_s)
        assert battle.meets(pin), f"at {pin.at_s} s"
    assert battle.record().first_difference_s() is None

    endings = read_content(get_release_directory(path) / "endings.json")[path.stem.removesuffix(".format-2")]
    for ship, expected in zip(battle.snapshot().ships, endings, strict=True):
        tally = [ship.tally.shots, ship.tally.hull_hits, ship.tally.rig_hits]
        if isinstance(expected, dict):  # release 0.1
            assert [ship.casualties, ship.struck, *tally] == list(expected.values())
        else:
            assert [ship.casualties, ship.struck, ship.prize_of, ship.dismasted, *tally] == expected


@parametrize_paths([path for path in RECORDS if not is_reproducible(path)])
def test_replay_of_format_1_record_with_captains_warns_and_names_its_release(path):
    scene = Scene.load(path)
    message = f"differs from the pinned battle by {scene.first_difference_s():g} s; release 0.1.0 replays"
    with pytest.warns(NavalsimWarning, match=message):
        Battle.replay(scene)


@parametrize_paths(RECORDS)
def test_every_stat_of_a_release_is_accepted_in_a_saved_modifier(path):
    content = read_content(path)
    with warnings.catch_warnings(action="error"):
        stats = Scene.load(path).rules.stats
    saved_stats = {
        key_path[key_path.index("stats") + 1]
        for key_path, _ in iter_leaves(content["rules"])
        if "stats" in key_path and key_path[0] != "world"
    }
    modifiers = [{"stat": stat, "multiply": 1} for stat in saved_stats]
    ships = [{"ship_class": "brig", "side": "crown", "modifiers": modifiers}]
    scene = Scene.from_json(json.dumps({"format": content["format"], "duration_s": 1, "ships": ships}))
    assert {modifier.stat for modifier in scene.setup.ships[0].modifiers} == saved_stats & stats.keys()


@parametrize_paths(find_files("links.json"))
def test_link_parses_to_its_saved_setup(path):
    for row in read_content(path):
        ships = [
            ShipSetup(**ship) if isinstance(ship, dict) else ShipSetup(*ship[:2], commander=ship[2])
            for ship in row["ships"]
        ]
        conditions = Conditions(**row.get("conditions", {}))
        expected = Setup(ships, row["seed"], ruleset=row.get("ruleset", "launch"), conditions=conditions)
        assert Setup.from_link(row["link"]) == expected, row["link"]


def iter_leaves(node, key_path=()):
    """Yield (key path, value) for every value nested in `node` that is not a dict."""
    if isinstance(node, dict):
        for key, child in node.items():
            yield from iter_leaves(child, (*key_path, key))
    else:
        yield key_path, node


@parametrize_paths(DATA_DIRECTORIES)
def test_every_value_of_a_data_directory_reaches_the_rules(path):
    rules = load_rules(path)
    loaded = {ruleset: dict(iter_leaves(rules.under(ruleset).data())) for ruleset in RULESETS}
    for file in path.rglob("*.json"):
        parts = file.relative_to(path).with_suffix("").parts
        ruleset, prefix = (parts[0], parts[1:]) if parts[0] in RULESETS else ("launch", parts)
        for key_path, value in iter_leaves(read_content(file), prefix):
            if {"pace", "format", *RETIRED}.isdisjoint(key_path):
                assert loaded[ruleset][key_path] == value, key_path


@parametrize_paths(LESSONS)
def test_lesson_opens_with_every_step(path):
    assert len(lesson.load_lesson(path, load_rules()).steps) == len(read_content(path)["steps"])


@parametrize_paths(PACE_FILES)
def test_pace_file_opens_and_round_trips(path, tmp_path):
    file_type, copy_path = PACE_FILE_TYPES[path.stem], tmp_path / "copy.json"
    document = json_files.read_file(path, file_type)
    copy_path.write_text(json_files.serialize_file(document), "utf-8")
    assert json_files.read_file(copy_path, file_type) == document


@parametrize_paths(find_files("environment.json"))
@pytest.mark.parametrize("ruleset", RULESETS)
def test_environment_keeps_the_spaces_that_saved_policies_expect(path, ruleset):
    expected = read_content(path)
    env = gym_env("navalsim://battle?crown=frigate:player&cabal=brig", version=1, ruleset=ruleset)
    assert set(expected["tasks"]) <= set(TASKS)
    assert list(env.observation_names) == expected[ruleset]["observation_names"]
    assert env.action_space.nvec.tolist() == expected[ruleset]["choices"]
