"""Battles for audio tests, and measurements of the resulting waveforms."""

import numpy as np
from attrs import evolve, fields

from navalsim_core import EVENT_KINDS, STEP_S, Battle, EventColumns, GunOrder, Setup, ShipSetup
from navalsim_view.audio.synthesis import SAMPLE_RATE
from navalsim_view.camera.camera import Camera
from navalsim_view.camera.frame_input import FrameInput, Overlays
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.session.local import LocalSession
from navalsim_view.testing.posed_ships import FakeSnapshot, create_solo_battle
from navalsim_view.testing.wind import create_wind

FPS = 1 / STEP_S
NORTH_FACING_CAMERA = Camera((0, -150, 40), (0, 0, 0))


def generate_gunshot_frames(x_m, *, fired_s=0.5, seconds=4, camera=NORTH_FACING_CAMERA):
    """Yield frame inputs at `FPS` of a becalmed ship at the origin and one 32-pounder fired `x_m` east."""
    snapshot = create_solo_battle("seventy-four").snapshot()
    ship = snapshot.ships[0]
    gun_index = next(
        index for index, gun in enumerate(ship.particulars.guns) if (gun.pounds, gun.kind) == (32, "long")
    )
    shot = {"kind": EVENT_KINDS.index("shot"), "time_s": fired_s, "x_m": x_m, "gun": gun_index}
    for time_s in np.arange(seconds * FPS) / FPS:
        count = int(time_s >= fired_s)
        events = EventColumns(
            **{field.name: np.full(count, shot.get(field.name, 0)) for field in fields(EventColumns)}
        )
        overrides = {"wind": create_wind(0, 0), "ships": (evolve(ship, apparent_wind_kn=0),)}
        yield FrameInput(
            InterpolatedState.from_snapshot(
                FakeSnapshot(snapshot, time_s=time_s, event_columns=events, **overrides)
            ),
            camera,
            Overlays(0),
        )


def create_broadside_session(ship_class="frigate", ships_per_side=1, range_m=150):
    """Return a session of two northbound lines about to fire together. Ship 0 is at the origin."""
    ships = [
        ShipSetup(ship_class, side, commander="player", x_m=x_m, y_m=70 * slot, heading_deg=0, frozen=True)
        for side, x_m in (("crown", 0), ("cabal", range_m))
        for slot in range(ships_per_side)
    ]
    battle = Battle(Setup(ships=ships))
    for order, seconds in (("load", 240), ("fire-at-will", 0)):
        for index in range(len(ships)):
            battle.command(index, GunOrder("starboard" if index < ships_per_side else "port", order))
        battle.run(seconds=seconds)
    return LocalSession(battle)


def create_collision_session():
    ships = [
        ShipSetup("brig", "crown", commander="player", x_m=x_m, y_m=0, heading_deg=90) for x_m in (0, 20)
    ]
    return LocalSession(Battle(Setup(ships=ships)))


def get_frame_input(session, ship_index=0):
    return FrameInput(session.state, NORTH_FACING_CAMERA, Overlays(ship_index))


def generate_frames(session, seconds, time_scale=1, fps=FPS):
    for _ in range(round(seconds * fps)):
        session.advance(1 / fps, time_scale)
        yield get_frame_input(session)


def compute_rms(wave):
    return np.sqrt(np.mean(np.square(wave)))


def compute_centroid_hz(wave):
    """Return the power-weighted mean frequency of `wave`, on a logarithmic scale."""
    power = np.abs(np.fft.rfft(np.atleast_2d(wave))) ** 2
    octaves = np.log2(np.fft.rfftfreq(wave.shape[-1], 1 / SAMPLE_RATE)[1:])
    return 2 ** np.average(octaves, weights=power.sum(axis=0)[1:])


def compute_power_fraction_above(wave, cutoff_hz):
    """Return the fraction of the power of `wave` above `cutoff_hz`."""
    power = np.abs(np.fft.rfft(wave)) ** 2
    return power[..., np.fft.rfftfreq(wave.shape[-1], 1 / SAMPLE_RATE) > cutoff_hz].sum() / power.sum()
