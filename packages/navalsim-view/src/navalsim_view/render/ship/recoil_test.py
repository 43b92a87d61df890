from importlib.resources import files

import moderngl
import numpy as np
import pytest
from attrs import evolve

from navalsim_core import Battle, GunOrder, Setup, ShipSetup, load_rules
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render import gl
from navalsim_view.render.ship import guns
from navalsim_view.testing.posed_ships import FakeSnapshot, create_solo_battle

pytestmark = pytest.mark.needs_gl

PROBE = """uniform float time_s; in vec4 gun; out vec2 pose;
void main() { pose = animate_gun(gun, 1.0, time_s); }"""


@pytest.fixture(scope="module")
def gun_animator():
    """A function that returns each gun's run-out and lid opening in a state, as computed by the shader."""
    source = (files("navalsim_view.render.ship") / "shaders" / "gun_animation.glsl").read_text()
    with gl.create_context() as ctx:
        program = ctx.program(vertex_shader=f"#version 330 core\n{source}{PROBE}", varyings=["pose"])
        ctx.simple_framebuffer((1, 1)).use()

        def animate_guns(state):
            rows = guns.pack_loading(state)
            output, program["time_s"] = ctx.buffer(reserve=8 * len(rows)), state.time_s
            ctx.vertex_array(program, ctx.buffer(rows.tobytes()), "gun").transform(output, moderngl.POINTS)
            return np.frombuffer(output.read(), "f4").reshape(-1, 2)

        yield animate_guns


def test_gun_runs_out_recoils_and_runs_out_again(gun_animator):
    ships = [
        ShipSetup(
            "frigate", side, commander="player", x_m=x_m, y_m=0, heading_deg=0, sail="none", frozen=True
        )
        for side, x_m in (("crown", 0), ("cabal", 80))
    ]
    battle = Battle(Setup(ships=ships))
    index = load_rules().classes["frigate"].gun_count * 3 // 4

    def run_until(predicate, step_s):
        """Run until `predicate` holds for the gun columns, and return the gun's run-out and lid opening."""
        while not predicate(battle.snapshot().guns):
            assert battle.time_s < 900
            battle.run(seconds=step_s)
        return gun_animator(InterpolatedState.from_snapshot(battle.snapshot()))[index].tolist()

    assert run_until(lambda _: True, 1) == [0, 0]
    battle.command(0, GunOrder("starboard", "load"))
    assert run_until(lambda columns: columns.load[index] == 1, 1) == [1, 1]
    assert not gun_animator(InterpolatedState.from_snapshot(battle.snapshot()))[0].any(), (
        "the port battery stays shut"
    )

    battle.command(0, GunOrder("starboard", "fire-at-will"))
    assert 0.5 < run_until(lambda columns: columns.fired_at_s[index] > 0, 0.05)[0] <= 1
    battle.command(0, GunOrder("starboard", "load"))
    assert run_until(lambda columns: battle.time_s > columns.fired_at_s[index] + 0.5, 0.05) == [0, 1]
    assert 0.1 < run_until(lambda columns: columns.load[index] > 0.75, 0.1)[0] < 0.9

    run_until(lambda columns: columns.load[index] == 1, 1)
    battle.command(0, GunOrder("starboard", "stand-down"))
    assert run_until(lambda _: not battle.snapshot().ships[0].starboard.manned, 1) == [1, 1]


def test_nearly_loaded_gun_stays_behind_closed_lid(gun_animator):
    snapshot = create_solo_battle("brig").snapshot()
    columns = evolve(snapshot.guns, load=np.full(len(snapshot.guns), 0.95))
    assert not gun_animator(InterpolatedState.from_snapshot(FakeSnapshot(snapshot, guns=columns))).any()
