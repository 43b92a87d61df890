"""Draws flashes, smoke and spray as particles, and balls and splinters as streaks."""

import moderngl
import numpy as np

from navalsim_core import SHOTS
from navalsim_view.camera.camera import Camera
from navalsim_view.interpolation.numeric import Floats
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.effects.boarding import create_grapnel_lines, create_small_arms_effects
from navalsim_view.render.effects.dismasting import create_dismasting_effects
from navalsim_view.render.effects.events import (
    AGE,
    FLASH,
    HULL_HIT,
    KIND,
    LIFE,
    RIG_HIT,
    ROW_FORMAT,
    SMOKE,
    SPLASH,
    collect_effects,
    create_bow_waves,
)
from navalsim_view.render.effects.spindrift import MIN_WIND_KN, create_spindrift
from navalsim_view.render.gl import ResourceOwner, load_program
from navalsim_view.render.quad_batch import QuadBatch, sort_back_to_front
from navalsim_view.render.quality import Quality

_PARTICLE_COUNTS = (4, 5, 6)
"""Particles per event, by detail level."""
_SPLINTER_COUNTS = (20, 26, 30)
"""Splinters for the most damaging hit, by detail level."""
_GRAPNEL_SEGMENTS = 6
_CHAIN = SHOTS.index("chain")
_DRIFT = 0.3
"""The speed of smoke near the water, as a fraction of the wind speed."""
_TARGET_SMOKE_S = 2.5
"""Fade time of the target's own smoke, so that its broadsides remain visible."""
_CULL_MARGIN_M = 120.0
"""Maximum distance of smoke or its shadow from its wind-drifted origin."""


class EffectRenderer(ResourceOwner):
    """Draws the rows from `collect_instances`. Each draw method is for a different render target."""

    def __init__(self, ctx: moderngl.Context, quality: Quality) -> None:
        super().__init__()
        detail = self._detail = quality.detail
        self._ctx = ctx
        defines = {
            "DETAIL": detail,
            "PARTICLE_COUNT": _PARTICLE_COUNTS[detail],
            "SPLINTER_COUNT": _SPLINTER_COUNTS[detail],
            "SEGMENT_COUNT": _GRAPNEL_SEGMENTS,
            "DRIFT": _DRIFT,
            "SMOKE_TEXEL_PIXELS": 1 / quality.smoke_scale,
        }

        def create_batch(
            fragment: str, vertex: str, quads: int, row_format: str = ROW_FORMAT, reflected: bool = False
        ) -> QuadBatch:
            program = load_program(ctx, __package__, fragment, vertex=vertex, REFLECTED=reflected, **defines)
            return self.own(QuadBatch(ctx, program, quads, row_format))

        self._patches = create_batch("wake_patch", "wake_patch", quads=1)
        self._balls = create_batch("streak", "ball", quads=2, row_format="4f 4f")
        self._chains = create_batch("streak", "chain", quads=5, row_format="4f 4f")
        self._grapnels = create_batch("streak", "grapnel", quads=_GRAPNEL_SEGMENTS, row_format="4f 4f")
        self._splinters = create_batch("streak", "splinter", quads=_SPLINTER_COUNTS[detail])
        self._particles = create_batch("particle", "particle", quads=_PARTICLE_COUNTS[detail])
        self._cutout = create_batch("smoke_cutout", "smoke_cutout", quads=1, row_format="4f 4f")
        if quality.reflections:
            self._reflected_particles = create_batch(
                "particle", "particle", quads=_PARTICLE_COUNTS[detail], reflected=True
            )

    def collect_instances(self, state: InterpolatedState, camera: Camera, aspect: float) -> Floats:
        """Return the potentially visible effect rows, sorted back to front."""
        events = collect_effects(state, self._detail)
        if state.spar_falls:
            events = np.concatenate([events, create_dismasting_effects(state)])
        # These heights assume a flat sea, so add the swell.
        events[:, 2] += state.swell.get_height_m(events[:, :2], state.time_s - events[:, AGE])
        if self._detail > 0:
            events = np.concatenate([events, create_bow_waves(state)])
        if state.boardings:
            events = np.concatenate([events, create_small_arms_effects(state)])
        if state.snapshot.wind.speed_kn > MIN_WIND_KN:
            events = np.concatenate([events, create_spindrift(state, camera, self._detail)])
        positions = events[:, :3] - camera.position
        positions[:, :2] += _DRIFT * state.get_drift_m((events[:, KIND] == SMOKE) * events[:, AGE])
        return events.take(sort_back_to_front(camera, aspect, positions, _CULL_MARGIN_M), axis=0)

    def draw_wake_map(self, events: Floats) -> None:
        """Draw the splash foam and smoke shadows of `events` into the wake map."""
        self._patches.draw(events.compress(events[:, KIND] <= SPLASH, axis=0))

    def draw_particles(self, state: InterpolatedState, events: Floats, target_index: int | None) -> None:
        """Draw `events`, fading smoke in front of `target_index`. Flashes and hits are drawn on top."""
        flashing = events[:, KIND] == FLASH
        if target_index is None or not len(events):
            self._particles.draw(events[np.argsort(flashing, kind="stable")])
            return
        (_, bow_x, _, x), (_, bow_y, _, y), *_ = state.matrices[target_index].tolist()
        size_m, smoke = state.sizes_m[target_index].tolist(), events[:, KIND] == SMOKE
        near = (events[:, 0] - x) ** 2 + (events[:, 1] - y) ** 2 < size_m[0] ** 2
        self._particles.draw(events.compress(smoke | ~(near | flashing), axis=0))

        self._ctx.blend_func = moderngl.ZERO, moderngl.ONE_MINUS_SRC_ALPHA
        self._cutout.draw(np.array([(x, y, bow_x, bow_y, *size_m)]))
        self._ctx.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA

        on_top = events.compress(near & ~flashing & ~(smoke & (events[:, AGE] > _TARGET_SMOKE_S)), axis=0)
        on_top[on_top[:, KIND] == SMOKE, LIFE] = _TARGET_SMOKE_S
        self._particles.draw(np.concatenate([on_top, events.compress(flashing, axis=0)]))

    def draw_reflections(self, events: Floats) -> None:
        self._reflected_particles.draw(events)

    def draw_streaks(self, state: InterpolatedState, events: Floats) -> None:
        """Draw balls, splinters and grapnel lines."""
        if len(state.snapshot.balls.id):
            rows, chained = _pack_balls(state), state.snapshot.balls.shot_kind == _CHAIN
            outboard = rows[:, 7] > 0
            self._balls.draw(rows.compress(outboard & ~chained, axis=0))
            self._chains.draw(rows.compress(outboard & chained, axis=0))
        if state.boardings:
            self._grapnels.draw(create_grapnel_lines(state))
        self._splinters.draw(
            events.compress((events[:, KIND] == HULL_HIT) | (events[:, KIND] == RIG_HIT), axis=0)
        )


def _pack_balls(state: InterpolatedState) -> Floats:
    """Return (balls, 8) rows: position, diameter, velocity, and distance from the firing ship's side."""
    balls = state.snapshot.balls
    rows = np.array([balls.x_m, balls.y_m, balls.z_m, balls.diameter_m, balls.east_ms, balls.north_ms,
                     balls.up_ms, state.sizes_m[balls.ship, 1]]).T  # fmt: skip
    rows[:, :3] -= rows[:, 4:7] * (state.snapshot.time_s - state.time_s)
    east_m, north_m = rows[:, 0] - state.x_m[balls.ship], rows[:, 1] - state.y_m[balls.ship]
    speed_ms = np.hypot(balls.east_ms, balls.north_ms)
    rows[:, 7] = (east_m * balls.east_ms + north_m * balls.north_ms) / speed_ms - rows[:, 7] / 2
    return rows
