import json
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from navalsim_core import Battle, Scene, __version__, load_rules

DUEL_PATH = Path("duel.toml")
RELEASE_0_1 = Path(__file__).parents[5] / "checks" / "released" / "0.1"


def replace_text(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


@pytest.fixture
def pinned_studio(studio):
    assert studio("check --pin duel.toml").exit_code == 0
    return studio


def test_check_without_pins_passes_and_suggests_pin_option(studio):
    result = studio("check duel.toml")
    assert (result.exit_code, "add them with --pin" in result.output) == (0, True)


def test_pin_preserves_existing_lines_and_is_idempotent(studio):
    original = DUEL_PATH.read_text()
    DUEL_PATH.write_bytes(("\ufeff" + original.replace("\n", "\r\n")).encode())
    studio("check --pin duel.toml")
    pinned_text = DUEL_PATH.read_text()
    assert set(original.splitlines()) - {"format = 1"} < set(pinned_text.splitlines())
    studio("check --pin duel.toml")
    assert DUEL_PATH.read_text() == pinned_text
    assert studio("check duel.toml").output == "duel.toml: meets its pins, to 60 s\n"


def test_pin_upgrades_format_1_scene_to_format_2(studio):
    path = Path(shutil.copy(RELEASE_0_1 / "scenes" / "players.toml", "old.toml"))
    before = tomllib.loads(path.read_text())
    assert before["format"] == 1
    assert all(pin.places_only for pin in Scene.load(path).pins)
    assert studio("check --pin old.toml").exit_code == 0

    after, scene = tomllib.loads(path.read_text()), Scene.load(path)
    assert (after["format"], after["release"], after["commands"]) == (2, __version__, before["commands"])
    assert scene.pins
    assert not any(pin.places_only for pin in scene.pins)
    assert "meets its pins" in studio("check old.toml").output


def test_pin_rejects_old_record_that_replays_differently_and_check_does_not_advise_it(studio):
    path = Path(shutil.copy(RELEASE_0_1 / "records" / "duel.json", "old.json"))
    original = path.read_bytes()
    for command in ("check old.json", "check --pin old.json"):
        result = studio(command)
        assert result.exit_code == 1
        assert "release 0.1.0" in result.output
        assert "--pin" not in result.output
    assert path.read_bytes() == original


def test_pin_backs_up_a_record_whose_pins_it_replaces(studio):
    path = Path(shutil.copy(RELEASE_0_1 / "records" / "players.json", "fight.json"))
    original = path.read_bytes()
    assert "the previous file is fight-old.json" in studio("check --pin fight.json").output
    assert Path("fight-old.json").read_bytes() == original
    assert studio("check --pin fight.json").output == "fight.json: pinned\n"


def test_diverged_scene_fails_with_time_and_ship_index(pinned_studio):
    replace_text(DUEL_PATH, "position = 0.5", "position = -0.5")
    result = pinned_studio("check duel.toml")
    assert result.exit_code == 1
    assert re.match(r"Error: duel.toml: differs at 40 s: ship 0 is \d+\.\d+ m .*--pin\n$", result.output)
    pinned_studio("check --pin duel.toml")
    assert pinned_studio("check duel.toml").exit_code == 0


def test_digest_only_difference_fails_check(pinned_studio):
    replace_text(DUEL_PATH, "format = 2", "format = 2\nseed = 5")
    replace_text(DUEL_PATH, "sim = ", "sim = 7")
    assert re.search(
        r"at 20 s \(pinned under sim 7.*digest has changed", pinned_studio("check duel.toml").output
    )


def test_a_shortened_scene_can_be_pinned_again(pinned_studio):
    replace_text(DUEL_PATH, "duration_s = 60", "duration_s = 30")
    pinned_studio("check --pin duel.toml")
    assert [pin.at_s for pin in Scene.load(DUEL_PATH).pins] == [10, 20, 30]


def test_check_compares_record_positions_as_well_as_digests(studio):
    battle = Battle.replay(Scene.load(DUEL_PATH))
    battle.run(seconds=35)
    battle.record().save("fight.json")
    assert studio("check fight.json").exit_code == 0
    saved = json.loads(Path("fight.json").read_text())
    saved["pins"][2]["places"][1][0] += 3
    Path("fight.json").write_text(json.dumps(saved))
    assert "at 20 s: ship 1 is 3.00 m" in studio("check fight.json").output
    studio("check --pin fight.json")
    assert Scene.load("fight.json") == battle.record()


def test_check_continues_after_unreadable_scene(pinned_studio):
    result = pinned_studio("check missing.toml duel.toml")
    assert result.exit_code == 1
    assert result.stderr.startswith("Error: missing.toml: cannot be read")
    assert result.stdout.startswith("duel.toml: meets its pins")


def test_without_studio_extra_check_passes_and_rendering_prints_install_hint(pinned_studio):
    script = """
import sys
sys.modules.update(dict.fromkeys(["navalsim_view", "moderngl", "av", "PIL"]))
from navalsim_tools.studio.cli import main
for line in ("check duel.toml", "still duel.toml --at 1 -o duel.png", "video duel.toml -o duel.mp4"):
    try:
        main(line.split())
    except SystemExit as exit:
        print(exit.code)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout.splitlines()[1:] == ["0", "1", "1"]
    hints = [line.rpartition(": ")[2] for line in result.stderr.splitlines()]
    assert hints == ['pip install ./packages/navalsim-view "./packages/navalsim-tools[studio]"'] * 2


def test_pin_with_other_rules_reports_change_and_backs_up_record(studio):
    battle = Battle.replay(Scene.load(DUEL_PATH))
    battle.run(seconds=5)
    battle.record().save("fight.json")
    before = Path("fight.json").read_bytes()
    for directory, lever in (("a", "reload"), ("b", "sail_handling")):
        Path(directory).mkdir()
        levers = {"format": 1, "time_scales": {lever: {"base": 0.9, "mark": "tuning guess"}}}
        Path(directory, "levers.json").write_text(json.dumps(levers))

    command_line = "check --pin fight.json --data a --data b"
    assert re.search("its rules are now those of --data.*fight-old.json", studio(command_line).output)
    assert Path("fight-old.json").read_bytes() == before
    assert Scene.load("fight.json").rules == Battle(battle.setup, load_rules(["a", "b"])).record().rules
    assert studio(command_line).output == "fight.json: pinned\n"


def test_control_characters_in_scene_name_are_escaped(studio):
    assert studio("check \x1b]0;a.toml").stderr.startswith("Error: \\x1b]0;a.toml: cannot be read")
