"""Append operations and capacity checks for the ball, event, track sample and command buffers.

Compiled code never allocates. It steps only while a step's worst-case output fits; Python grows the buffers.
"""

from typing import Any, NamedTuple

import numpy as np

from navalsim_core.sim.enums import STEPS_PER_S
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.runtime.structs import Array, StructArray, allocate_structs, get_dtype
from navalsim_core.sim.state import (
    Ball,
    Event,
    Gun,
    OutputBuffers,
    PackedCommand,
    Ship,
    State,
    TargetCandidate,
    TrackSample,
    World,
)
from navalsim_core.sim.stats.gun import GunStats

MAX_COMMANDS_PER_STEP = 16
"""Per-captain limit: one command of each type for each yard group or battery."""
_SPARE_EVENTS = 1024


class Workspace(NamedTuple):
    """The read-only data and scratch arrays that one thread shares between its battles of one set-up."""

    gun_stats: Array[GunStats]
    candidates: Array[TargetCandidate]
    output: OutputBuffers


@jit
def build_state(
    workspace: Workspace, worlds: Array[World], ships: Array[Ship], guns: Array[Gun], balls: Array[Ball]
) -> State:
    """Combine `workspace` with one battle's arrays. Both Python and compiled code get a `State` only here."""
    return State(worlds, ships, guns, workspace.gun_stats, balls, workspace.candidates)


@jit
def get_next_row[T](rows: Array[T], used_count: int) -> T:
    """Return `rows[used_count]`, or raise IndexError. This is the only bounds check in compiled code."""
    if used_count >= len(rows):
        raise IndexError("a buffer is full; get_max_events or has_capacity has miscounted")
    return rows[used_count]


@jit
def get_max_events(ship_count: int, salvo_size: int, ball_count: int) -> int:
    """Return the worst-case event count of one step: a full salvo, an impact for every ball, and 10 per ship.

    Those 10 cover contact, strike, answer, three fallen masts, melee, grapple and cut-free.
    """
    return 2 * salvo_size + ball_count + 10 * ship_count


@jit
def get_max_salvo_size(gun_count: int, gun_stats_count: int) -> int:
    """Return the most balls fired in one step. `gun_stats_count` exceeds `gun_count` only for double shot."""
    return min(2 * gun_count, gun_stats_count)


@jit
def has_ball_capacity(state: State) -> bool:
    salvo_size = get_max_salvo_size(len(state.guns), len(state.gun_stats))
    return state.worlds[0].ball_count + salvo_size <= len(state.balls)


@jit
def has_capacity(state: State, output: OutputBuffers) -> bool:
    """Return True if the buffers can hold one more step's worst-case output."""
    world, ship_count = state.worlds[0], len(state.ships)
    salvo_size = get_max_salvo_size(len(state.guns), len(state.gun_stats))
    return (
        has_ball_capacity(state)
        and world.event_count + get_max_events(ship_count, salvo_size, world.ball_count) <= len(output.events)
        and world.sample_count + ship_count <= len(output.track_samples)
    )


def grow_balls(balls: StructArray, ball_count: int, gun_count: int, gun_stats: StructArray) -> StructArray:
    """Return a buffer for twice `ball_count` balls and a salvo, holding the first `ball_count` of `balls`.

    Any leading axis of `balls` is the battle index.
    """
    capacity = 2 * (ball_count + get_max_salvo_size(gun_count, len(gun_stats)))
    grown = allocate_structs(Ball, (*balls.shape[:-1], capacity))
    grown[..., :ball_count] = balls[..., :ball_count]
    return grown


def allocate_workspace(
    ship_count: int, gun_count: int, gun_stats: StructArray, ball_capacity: int, step_count: int
) -> Workspace:
    """Allocate scratch, and output for the worst step and `step_count` steps' samples and commands."""
    salvo_size = get_max_salvo_size(gun_count, len(gun_stats))
    sizes = {
        Event: get_max_events(ship_count, salvo_size, ball_capacity) + _SPARE_EVENTS,
        TrackSample: step_count * ship_count,
        PackedCommand: (MAX_COMMANDS_PER_STEP + step_count) * ship_count,
    }
    output = OutputBuffers(*(np.empty(row_count, get_dtype(cls)) for cls, row_count in sizes.items()))
    arrays: Any = gun_stats, allocate_structs(TargetCandidate, ship_count), output
    return Workspace(*arrays)


@jit
def append_ball(world: World, balls: Array[Ball]) -> Ball:
    ball = get_next_row(balls, world.ball_count)
    ball.id = world.next_ball_id
    world.ball_count += 1
    world.next_ball_id += 1
    return ball


@jit
def append_track_sample(world: World, samples: Array[TrackSample], ship: Ship) -> None:
    """Append the position, heading and speed of `ship` to `samples`."""
    sample = get_next_row(samples, world.sample_count)
    sample.x_m, sample.y_m = ship.x_m, ship.y_m
    sample.heading_deg, sample.ahead_ms = ship.heading_deg, ship.ahead_ms
    world.sample_count += 1


@jit
def append_event(
    world: World, events: Array[Event], kind: int, ship_index: int, other_index: int, x_m: float, y_m: float
) -> Event:
    """Append an event timed at the end of the current step, and return it so the caller can set details."""
    event = get_next_row(events, world.event_count)
    event.id = world.next_event_id
    event.kind = kind
    event.time_s = (world.step + 1) / STEPS_PER_S
    event.ship, event.other, event.gun = ship_index, other_index, -1
    event.x_m, event.y_m, event.z_m = x_m, y_m, 0.0
    event.range_m = event.bearing_deg = event.along_m = event.across_m = 0.0
    event.casualties, event.penetrated, event.raking = 0, False, False
    event.shot = event.broadside = event.shot_kind = event.mast = -1
    world.event_count += 1
    world.next_event_id += 1
    return event
