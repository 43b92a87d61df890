import re
from pathlib import Path

import pytest
from PIL import Image

from navalsim_core import Battle, Board, GunOrder, Modifier, Scene, SetShot, Setup, ShipSetup
from navalsim_tools.studio.timeline import build_timeline

# The frigate is 60 m astern of the brig, in a raking position.
RAKE_SCENE = """\
format = 1
duration_s = 200
ships = [
  { ship_class = "frigate", side = "crown", x_m = 0, y_m = 0, heading_deg = 90, frozen = true },
  { ship_class = "brig", side = "cabal", x_m = 0, y_m = -60, heading_deg = 180, frozen = true },
]
commands = [{ at_s = 0, ship = 0, command = "gun-order", battery = "starboard", order = "fire-at-will" }]
stretches = [{ from_s = 0, to_s = 190, skip = true }]
"""


def write_scene(camera, scene=RAKE_SCENE):
    Path("scene.toml").write_text(f"{scene}camera = [{camera}]\n")


def test_timeline_is_complete_and_has_no_duplicates(studio):
    write_scene("", RAKE_SCENE.replace("duration_s = 200", "duration_s = 400"))
    scene = Scene.load("scene.toml")
    first, *rakes = events = build_timeline(scene)
    battle = Battle.replay(scene)
    battle.run(seconds=first.time_s - 0.1)
    assert (first.kind, battle.snapshot().ships[0].tally.shots) == ("first shot", 0)
    battle.run(seconds=400 - battle.time_s)
    brig = battle.snapshot().ships[1]
    assert [event.time_s for event in events if event.kind == "strike"] == [pytest.approx(brig.struck_at_s)]
    assert sum(int(event.text.split()[-1]) for event in rakes if event.kind == "rake") == brig.casualties


def test_timeline_includes_masts_grapples_and_prizes():
    modifiers = (
        Modifier("rigging_frailty", multiply=20),
        *(Modifier(stat, multiply=0) for stat in ("mast_shock", "cut_free_per_s")),
    )
    fields = {"x_m": 0, "heading_deg": 90, "speed_kn": 0, "commander": "player"}
    ships = [
        ShipSetup("frigate", "crown", y_m=0, modifiers=(Modifier("reload_s", multiply=0.1),), **fields),
        ShipSetup("brig", "cabal", y_m=-22, modifiers=modifiers, **fields),
    ]
    battle = Battle(Setup(ships, ruleset="extended"))
    for command in (SetShot("starboard", "chain"), GunOrder("starboard", "fire-at-will"), Board(True)):
        battle.command(0, command)
    battle.run(400)
    texts = [event.text for event in build_timeline(battle.record())]
    assert "ship 0 (Crown frigate) grapples ship 1 (Cabal brig)" in texts
    assert texts.count("ship 0 (Crown frigate) takes ship 1 (Cabal brig) as a prize") == 1
    fallen = [
        f"{mast.name} {name}"
        for mast in battle.snapshot().ships[1].masts
        for name, spar in (("mast", mast.lower), ("topmast", mast.topmast))
        if spar.cleared_at_s or spar.wreck
    ]
    assert fallen
    assert sorted(text.partition(" loses its ")[2] for text in texts if "loses" in text) == sorted(fallen)


@pytest.mark.needs_gl
def test_plan_prints_timeline_and_writes_image(studio):
    write_scene("{ at_s = 0, follow = 0 }", RAKE_SCENE.replace("190", "199.8"))
    result = studio("plan scene.toml -o plan.png")
    assert re.search(r"s +skipped +ship 0 \(Crown frigate\) rakes ship 1 \(Cabal brig\)", result.stdout)
    with Image.open("plan.png") as image:
        frames = image.crop((image.width // 2, 0, *image.size))
        assert len(frames.getcolors(10**7)) > 2000


@pytest.mark.parametrize(
    ("camera", "warning"),
    [
        ("{ at_s = 0, follow = 0 }", None),
        ("{ at_s = 0, look_at = 1, x_m = 15, y_m = 0, height_m = 25 }", "inside the rigging of ship 0"),
        ("{ at_s = 0, look_at = 1, x_m = 15, y_m = 0, height_m = 90 }", None),
        ("{ at_s = 0, look_at = 1, x_m = 0, y_m = 22, height_m = 25 }", None),
        ("{ at_s = 0, follow = 1, aim_height_m = 200 }", "from 190.0 to 199.9 s the camera has ship 1 out"),
        ("{ at_s = 0, follow = 1, fov_deg = 5, distance_m = 40 }", None),
        ("{ at_s = 0, follow = 1, aim_height_m = 200 }, { at_s = 100, follow = 1 }", None),
    ],
    ids=["usual", "in the rig", "above it", "beside it", "at the sky", "close up", "only while skipped"],
)
def test_check_warns_of_a_bad_camera_without_failing(studio, camera, warning):
    write_scene(camera)
    result = studio("check scene.toml")
    assert (result.exit_code, len(result.stderr.splitlines())) == (0, bool(warning))
    assert (warning or "") in result.stderr


@pytest.mark.parametrize(
    ("scene", "output", "message"),
    [
        (RAKE_SCENE, "plan.txt", "end its name with .png or"),
        (RAKE_SCENE.replace("190", "200"), "plan.png", "skip less"),
    ],
    ids=["name", "all skipped"],
)
def test_invalid_plan_prints_one_line_error(studio, scene, output, message):
    write_scene("", scene)
    result = studio(f"plan scene.toml -o {output}")
    assert (result.exit_code, result.output.count("\n"), Path(output).exists()) == (1, 1, False)
    assert message in result.output
