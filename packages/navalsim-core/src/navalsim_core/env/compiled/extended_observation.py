"""Observation fields of the Extended rules: masts, shot, boarding and weather."""

from navalsim_core.env.compiled.structs import (
    ConditionObservation,
    MastObservation,
    ShotObservation,
    WeatherObservation,
)
from navalsim_core.sim import enums
from navalsim_core.sim.crew.stations import count_fit_men
from navalsim_core.sim.geometry import get_battery_sign
from navalsim_core.sim.gunnery.guns import to_gun_fraction
from navalsim_core.sim.rigging.masts import get_spar_strength
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.sailing.sails import get_lost_canvas
from navalsim_core.sim.state import Battery, Gun, Mast, Ship, World
from navalsim_core.units import KNOT_MS

# Each of these values is normalized to 1.
_MEN_SCALE = 1000.0
_WIND_SCALE_MS = 60 * KNOT_MS
_SEA_SCALE_M = 10.0
_HEEL_SCALE_DEG = 30.0


@jit
def observe_condition(world: World, ship: Ship, guns: Array[Gun], out: ConditionObservation) -> None:
    for mast_index in range(ship.stats.mast_count):
        observe_mast(ship.rig.masts[mast_index], out.mast[mast_index])
    out.canvas_standing = 1.0 - get_lost_canvas(ship)
    observe_shot(ship.batteries[enums.PORT], guns, out.port)
    observe_shot(ship.batteries[enums.STARBOARD], guns, out.starboard)
    boarding = ship.boarding
    out.board, out.grappled, out.gain = boarding.ordered, boarding.lashed, boarding.gain
    out.grapnels, out.men = world.step >= boarding.ready_step, count_fit_men(ship) / _MEN_SCALE


@jit
def observe_weather(world: World, ship: Ship, out: WeatherObservation) -> None:
    out.wind, out.gust = world.wind_ms / _WIND_SCALE_MS, ship.local_wind.speed_ms / world.wind_ms - 1.0
    out.sea, out.heel = world.weather.sea_m / _SEA_SCALE_M, ship.heel_deg / _HEEL_SCALE_DEG
    out.overpressed = ship.rig.overpressed
    out.staysails_ordered, out.staysails = ship.staysails_ordered, ship.staysails
    out.port_shut = ship.batteries[enums.PORT].ports_shut
    out.starboard_shut = ship.batteries[enums.STARBOARD].ports_shut


@jit
def observe_mast(mast: Mast, out: MastObservation) -> None:
    lower, topmast = mast.spars[enums.LOWER], mast.spars[enums.TOPMAST]
    out.lower = 0.0 if lower.fell_step else max(0.0, get_spar_strength(mast, enums.LOWER))
    out.topmast = 0.0 if topmast.fell_step else max(0.0, get_spar_strength(mast, enums.TOPMAST))
    fallen = lower if lower.wreck else topmast
    if fallen.wreck:
        out.wreck = fallen.wreck * get_battery_sign(fallen.side)


@jit
def observe_shot(battery: Battery, guns: Array[Gun], out: ShotObservation) -> None:
    chain_count = double_count = 0
    for gun in guns[battery.first_gun : battery.end_gun]:
        chain_count += gun.shot == enums.CHAIN
        double_count += gun.shot == enums.DOUBLE
    out.chain_ordered, out.double_ordered = battery.shot == enums.CHAIN, battery.shot == enums.DOUBLE
    out.chain, out.double = to_gun_fraction(battery, chain_count), to_gun_fraction(battery, double_count)
    out.masked = to_gun_fraction(battery, battery.masked_count)
