import json
import tomllib
from pathlib import Path

import attrs
import jsonschema
import pytest

from navalsim_core import (
    AutoTrim,
    Battle,
    Brace,
    CameraKey,
    GunOrder,
    Helm,
    Modifier,
    NavalsimError,
    Pin,
    Scene,
    SetCommander,
    SetSail,
    Setup,
    ShipSetup,
    Signal,
    Stretch,
)
from navalsim_core.battle.scene.serialization import COMMAND_TYPES, MAX_ROWS, SceneFile

SCHEMA = json.loads(
    (Path(__file__).parents[6] / "data/schemas/scene.schema.json").read_text(encoding="utf-8")
)

# Every later release must load this text unchanged. Add a separate constant for a new format.
FORMAT_1 = """\
format = 1
seed = 7
duration_s = 60.0
commands = [
  { at_s = 1.0, ship = 0, command = "helm", position = -1.0 },
  { at_s = 2.0, ship = 0, command = "set-sail", level = "full" },
  { at_s = 3.0, ship = 0, command = "brace", group = "fore", angle_deg = 20.0 },
  { at_s = 4.0, ship = 0, command = "auto-trim", on = true },
  { at_s = 5.0, ship = 0, command = "gun-order", battery = "port", order = "fire-at-will" },
  { at_s = 6.0, ship = 0, command = "signal", name = "line-astern" },
  { at_s = 7.0, ship = 1, command = "set-commander", commander = "player" },
]
camera = [
  { at_s = 0.0, chase = 0, hud = true },
  { at_s = 9.0, follow = 0, look_at = 2, bearing_deg = 90.0, distance_m = 80.0, arrive = "steady" },
  { at_s = 9.0, look_at = 1, x_m = 5.0, y_m = 6.0, height_m = 7.0, aim_height_m = 8.0, fov_deg = 30.0, arrive = "cut" },
]
stretches = [
  { from_s = 10.0, to_s = 20.0, speed = 4.0 },
  { from_s = 20.0, to_s = 30.0, skip = true },
]

[[ships]]
ship_class = "frigate"
side = "crown"
modifiers = [{ stat = "reload_s", add = 1.0, multiply = 0.9 }]

[[ships]]
ship_class = "cutter"
side = "crown"

[[ships]]
ship_class = "brig"
side = "cabal"
commander = "none"
x_m = 100.0
y_m = -50.0
heading_deg = 270.0
speed_kn = 3.0
sail = "none"
frozen = true
"""  # noqa: E501
LINK_SCENE = 'format = 1\nduration_s = 60\nlink = "navalsim://battle?crown=frigate:player&cabal=brig"\n'


@pytest.fixture
def scene_loader(tmp_path):
    def load_scene(text, name="scene.toml"):
        (tmp_path / name).write_bytes(text.encode())
        return Scene.load(tmp_path / name)

    return load_scene


@pytest.fixture
def record_json(tmp_path, scene_loader):
    """The JSON text of a 15 s record of `FORMAT_1`."""
    battle = Battle.replay(scene_loader(FORMAT_1))
    battle.run(seconds=15)
    battle.record().save(tmp_path / "record.json")
    return (tmp_path / "record.json").read_text()


def get_load_error(scene_loader, text, name="scene.toml"):
    with pytest.raises(NavalsimError) as caught:
        scene_loader(text, name)
    file, _, message = str(caught.value).partition(f"{name}: ")
    assert file
    assert "\n" not in message
    return message


def test_format_1_loads_unchanged(scene_loader):
    scene = scene_loader(FORMAT_1)
    gunner = Modifier("reload_s", add=1, multiply=0.9)
    frozen_options = {
        "x_m": 100,
        "y_m": -50,
        "heading_deg": 270,
        "speed_kn": 3,
        "sail": "none",
        "frozen": True,
    }
    ships = [
        ShipSetup("frigate", "crown", commander="player", modifiers=[gunner]),
        ShipSetup("cutter", "crown", commander="npc"),
        ShipSetup("brig", "cabal", commander="none", **frozen_options),
    ]
    assert scene.setup == Setup(ships, seed=7)
    assert [entry.command for entry in scene.commands] == [
        Helm(-1),
        SetSail("full"),
        Brace("fore", 20),
        AutoTrim(True),
        GunOrder("port", "fire-at-will"),
        Signal("line-astern"),
        SetCommander("player"),
    ]
    assert scene.camera[1] == CameraKey(
        at_s=9, follow=0, look_at=2, bearing_deg=90, distance_m=80, arrive="steady"
    )
    assert scene.stretches == (Stretch(10, 20, speed=4), Stretch(20, 30, skip=True))


def uppercase_strings(text):
    return '"'.join(f" {part.upper()}" if index % 2 else part for index, part in enumerate(text.split('"')))


def reverse_rows(text):
    lines = text.splitlines()
    for start, end in ((4, 11), (13, 16), (18, 20)):
        lines[start:end] = reversed(lines[start:end])
    return "\n".join(lines)


@pytest.mark.parametrize(
    "transform",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: f"\ufeff{text}",
        lambda text: text.replace(".0", ""),
        uppercase_strings,
        reverse_rows,
    ],
)
def test_formatting_variants_load_equal(scene_loader, transform):
    assert transform(FORMAT_1) != FORMAT_1
    assert scene_loader(transform(FORMAT_1), "SCENE.TOML") == scene_loader(FORMAT_1)


def test_record_with_bom_and_crlf_loads_equal(scene_loader, record_json):
    assert scene_loader("\ufeff" + record_json.replace("\n", "\r\n"), "fight") == scene_loader(
        record_json, "fight.json"
    )


def test_toml_scene_round_trips_through_json(scene_loader, tmp_path):
    scene = scene_loader(FORMAT_1).pinned([30])
    scene.save(tmp_path / "scene.json")
    assert Scene.load(tmp_path / "scene.json") == scene
    with pytest.raises(NavalsimError, match="saved as JSON"):
        scene.save(tmp_path / "scene.toml")


def test_link_without_seed_uses_scene_seed(scene_loader):
    assert scene_loader(LINK_SCENE + "seed = 9").setup.seed == 9


@pytest.mark.parametrize(
    ("valid", "invalid", "message"),
    [
        ("duration_s", "duraton_s", "unknown key 'duraton_s'; did you mean duration_s?"),
        ("bearing_deg", "bearing", "camera[1]: unknown key 'bearing'; did you mean bearing_deg?"),
        ("at_s = 2.0", "at = 2.0", "commands[1]: unknown key 'at'; did you mean at_s?"),
        (', level = "full"', "", "commands[1]: level is missing; add it"),
        ('"helm"', '"steer"', "commands[0]: unknown command 'steer'; choose from helm, set-sail"),
        ("position = -1.0", "position = -2", "commands[0]: position must be a finite number from"),
        ("at_s = 3.0", 'at_s = "3"', "commands[2].at_s: the value must be a finite number, not '3'"),
        ("at_s = 3.0", "at_s = nan", "commands[2].at_s: the value must be a finite number"),
        ("at_s = 3.0", "at_s = 61", "commands[2].at_s: 61 s is past the end at 60 s; make it earlier or"),
        ("to_s = 30.0", "to_s = 90", "stretches[1].to_s: 90 s is past the end"),
        ("ship = 1", "ship = 3", "commands[6].ship: there is no ship 3; choose from 0 to 2"),
        ("look_at = 2", "look_at = 5", "camera[1].look_at: there is no ship 5"),
        ("2.0, ship = 0", "2.0, ship = 2", "commands[1].ship: ship 2's commander is none, and only player"),
        (
            "6.0, ship = 0",
            "8.0, ship = 1",
            "commands[5].ship: ship 1 cannot signal; its side's flagship is ship 0",
        ),
        ("chase = 0", "chase = 0, fov_deg = 9", "camera[0]: fov_deg does not go with chase; remove it"),
        ("x_m = 5.0, ", "", "camera[2]: give it a ship to follow or to chase, or else look_at with"),
        ("to_s = 20.0", "to_s = 25", "stretches[1].from_s: overlaps stretches[0]; start it at 25 or later"),
        ("skip = true", "skip = false", "stretches[1]: give it either a speed or skip = true"),
        ('"cutter"', '"sloop"', "ships[1]: unknown class 'sloop'; choose from first-rate"),
        ('"reload_s"', '"reload"', "ships[0].modifiers[0]: unknown stat 'reload'; did you mean reload_s?"),
        ("multiply = 0.9", "multiply = -1", "ships[0]: "),
        (
            "seed = 7",
            'link = "navalsim://battle?crown=brig&cabal=brig"',
            "ships: the link names the ships too",
        ),
        (
            "format = 1",
            "format = 3\nweather = 1",
            "this release reads format 1 to 2, not 3; upgrade navalsim",
        ),
        ("format = 1", "", "format is missing; start the file with format 2"),
        (
            "duration_s = 60.0",
            "duration_s = 1e9",
            "duration_s: a time in seconds must be a finite number from",
        ),
        ("seed = 7", "seed = ", "Invalid value (at line 2, column 8); fix the TOML at that position"),
    ],
)
def test_error_names_file_key_path_and_fix(scene_loader, valid, invalid, message):
    assert get_load_error(scene_loader, FORMAT_1.replace(valid, invalid)).startswith(message)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LINK_SCENE.replace("brig", "brig&seed=3") + "seed = 9", "link: has the seed 3, but the scene has 9"),
        (LINK_SCENE.replace("brig", "bark"), "link: unknown class 'bark'"),
        ("format = 1\nduration_s = 5", "link: is missing; give either a link or [[ships]]"),
        (LINK_SCENE + "[camera]\nat_s = 0", "camera: must be a list"),
        (LINK_SCENE + "[rules]", "rules: "),
        (
            LINK_SCENE + f'pins = [{{ at_s = 1, digest = "{"0" * 64}", places = [[1]] }}]',
            "pins[0]: each of places",
        ),
    ],
)
def test_link_scene_error_names_key_path(scene_loader, text, message):
    assert get_load_error(scene_loader, text).startswith(message)


def test_truncated_record_is_rejected(scene_loader, record_json):
    for length in range(0, len(record_json) - 2, 997):
        assert get_load_error(scene_loader, record_json[:length], "cut.json").startswith("line ")


def test_limits_are_checked_before_rows_are_parsed(scene_loader):
    oversized = {"format": 1, "commands": [0] * (MAX_ROWS["commands"] + 1)}
    assert "keep to the limit of 500,000" in get_load_error(scene_loader, json.dumps(oversized), "scene.json")
    assert "larger than the limit of 2 MB" in get_load_error(scene_loader, LINK_SCENE + "#" * 2_000_000)


def test_schema_accepts_valid_files_and_rejects_misspelt_keys(record_json):
    validator = jsonschema.Draft202012Validator(SCHEMA)
    validator.check_schema(SCHEMA)
    for data in (tomllib.loads(FORMAT_1), tomllib.loads(LINK_SCENE), json.loads(record_json)):
        validator.validate(data)
    for key in ("position", "bearing_deg", "frozen", "skip"):
        assert not validator.is_valid(tomllib.loads(FORMAT_1.replace(key, key[:-1])))


def test_schema_lists_every_key_and_limit():
    classes = {
        "ship": ShipSetup,
        "modifier": Modifier,
        "camera_key": CameraKey,
        "stretch": Stretch,
        "pin": Pin,
    }
    for schema, cls in [
        (SCHEMA, SceneFile),
        *((SCHEMA["$defs"][name], definition) for name, definition in classes.items()),
    ]:
        assert schema["properties"].keys() - {"format"} == attrs.fields_dict(cls).keys()
    commands = SCHEMA["$defs"]["command"]["oneOf"]
    assert {
        definition["properties"]["command"]["const"]: definition["required"] for definition in commands
    } == {name: list(attrs.fields_dict(cls)) for name, cls in COMMAND_TYPES.items()}
    assert {name: SCHEMA["properties"][name]["maxItems"] for name in MAX_ROWS} == MAX_ROWS


@pytest.mark.parametrize(
    ("saved_as", "opened_as", "text", "message"),
    [
        ("scene.toml", "scene.toml", FORMAT_1.replace('"helm"', "“helm”"), "curly quotes"),
        ("scene.toml", "scene.toml", FORMAT_1.replace("seed =", "seed\u00a0="), "no-break space"),
        ("scene.toml.txt", "scene.toml.txt", FORMAT_1, r"is TOML, but its name does not end with \.toml"),
        ("scene.toml.txt", "scene.toml", FORMAT_1, r"is it scene\.toml\.txt"),
    ],
    ids=["quotes", "space", "ending", "hidden ending"],
)
def test_editor_corruption_is_named_in_error(tmp_path, saved_as, opened_as, text, message):
    (tmp_path / saved_as).write_text(text, encoding="utf-8")
    with pytest.raises(NavalsimError, match=message):
        Scene.load(tmp_path / opened_as)
