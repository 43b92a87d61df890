"""Decodes ship structs into snapshot objects. Parts that rarely change are cached by their bytes."""

import struct
from functools import lru_cache
from typing import Any

import numpy as np

from navalsim_core.sim import enums, state
from navalsim_core.sim.runtime.deterministic_math import compute_bearing
from navalsim_core.sim.runtime.structs import StructArray
from navalsim_core.snapshot.chasers import read_chasers
from navalsim_core.snapshot.masts import read_masts
from navalsim_core.snapshot.ship import Battery, Boarding, Ship, Station, Tally, Yards
from navalsim_core.snapshot.static_data import StaticBattleData
from navalsim_core.snapshot.struct_reader import make_unpacker
from navalsim_core.units import KNOT_MS

_STATS = ("rudder_limit_deg", "fore_limit_deg", "main_limit_deg", "irons_ms", "drive", "mast_strain")
_unpack_ships = make_unpacker(
    state.Ship,
    *("index", "side", "commander", "target", "struck", "struck_step", "shot_counts"),
    *("x_m", "y_m", "heading_deg", "ahead_ms", "across_ms", "turn_deg_s", "helm", "rudder_deg"),
    *("sail", "canvas", "aloft", "auto_trim", "wind_deg", "apparent_deg", "apparent_ms"),
    *("yards.0", "yards.1", "chase_order", "chasers"),
    *("off_station", "casualties", "morale", "sail_holes"),
    *("stations.0", "stations.1", "stations.2", "boarders", "batteries.0", "batteries.1", "boarding"),
    *("rig.masts", "rig.overpressed", "staysails_ordered", "staysails", "heel_deg"),
    *("local_wind.speed_ms", "local_wind.blanketed"),
    *("orders.signal", "orders.slot", "orders.answered"),
    *(f"stats.{name}" for name in (*_STATS, "grapple_m", "grapple_ms", "carry_ms")),
)
_unpack_tallies = make_unpacker(state.ShotCounts, "shots", "misses", "hull_hits", "rig_hits")
_unpack_stations = make_unpacker(state.Station, "present", "in_transit", "needed", "arrival_progress")
_unpack_batteries = make_unpacker(
    state.Battery,
    *("first_gun", "end_gun", "order", "manned", "loaded_count", "target_status", "bearing_count", "shot"),
    *("holding_count", "masked_count", "ports_shut"),
)
_unpack_boardings = make_unpacker(
    state.Boarding,
    *("ordered", "lashed", "prize", "partner", "lashed_step", "ready_step"),
    *("gain", "previous_gain", "men_away", "prize_crew", "taken_step"),
)
_YARDS = struct.Struct("<4d")
_ABACK_THRESHOLD = 0.02  # a smaller negative pressure is not reported as aback
_CACHE_SIZE = 512


def to_optional_index(index: int) -> int | None:
    return None if index == enums.NO_SHIP else index


def read_ships(
    static_data: StaticBattleData, world: StructArray, ships: StructArray, guns: StructArray
) -> tuple[Ship, ...]:
    if not len(ships):
        return ()
    flagships = world["signals"]["flagship"][0].tolist()
    # An empty last battery starts at len(guns), so pad by one row. The sum for an empty battery is unused.
    starts = np.append(ships["batteries"]["first_gun"], len(guns))
    loads = np.add.reduceat(np.append(guns["load"], 0.0), starts).tolist()
    return tuple([_decode_ship(static_data, row, flagships[row.side], loads) for row in _unpack_ships(ships)])


def _decode_ship(static_data: StaticBattleData, ship: Any, flagship_index: int, loads: list[float]) -> Ship:
    index, canvas = ship.index, ship.canvas
    particulars = static_data.particulars[index]
    port = _decode_battery(ship.batteries_0, ship.stations_0, loads[2 * index])
    starboard = _decode_battery(ship.batteries_1, ship.stations_1, loads[2 * index + 1])
    sail_crew = _decode_station(ship.stations_2, True)
    masts, canvas_standing = read_masts(particulars, ship.rig_masts, ship.stats_mast_strain)
    boarding, grappled_to = _decode_boarding(
        ship.boarding, ship.boarders, ship.stats_grapple_m, ship.stats_grapple_ms
    )
    bow_chasers, stern_chasers = read_chasers(ship.chasers)
    in_squadron = ship.commander == enums.NPC and flagship_index not in (enums.NO_SHIP, index)
    unattended = ship.commander == enums.NO_COMMANDER
    in_no_go = abs(ship.wind_deg) < particulars.no_go_deg
    result = object.__new__(Ship)  # calling __init__ with this many arguments would double the cost
    vars(result).update(
        index=index,
        name=static_data.names[index],
        ship_class=particulars.key,
        side=enums.SIDES[ship.side],
        commander=enums.COMMANDERS[ship.commander],
        status="unattended" if unattended else "in-squadron" if in_squadron else "under-command",
        particulars=particulars,
        x_m=ship.x_m,
        y_m=ship.y_m,
        heading_deg=ship.heading_deg,
        speed_kn=ship.ahead_ms / KNOT_MS,
        leeway_deg=compute_bearing(ship.across_ms, abs(ship.ahead_ms)),
        turn_deg_s=ship.turn_deg_s,
        helm=ship.helm,
        rudder_deg=ship.rudder_deg,
        rudder_limit_deg=ship.stats_rudder_limit_deg,
        wind_angle_deg=ship.wind_deg,
        apparent_wind_deg=ship.apparent_deg,
        apparent_wind_kn=ship.apparent_ms / KNOT_MS,
        no_go_deg=particulars.no_go_deg,
        in_irons=in_no_go and canvas * canvas_standing > 0 and ship.ahead_ms < ship.stats_irons_ms,
        sail=enums.SAIL_LEVELS[ship.sail],
        canvas=canvas,
        aloft=ship.aloft,
        auto_trim=bool(ship.auto_trim),
        fore=_decode_yards(ship.yards_0, ship.stats_fore_limit_deg, canvas),
        main=_decode_yards(ship.yards_1, ship.stats_main_limit_deg, canvas),
        sail_holes=ship.sail_holes,
        drive=ship.stats_drive,
        sail_crew=sail_crew,
        port=port,
        starboard=starboard,
        off_station=ship.off_station,
        men_moving=sail_crew.coming + port.crew.coming + starboard.crew.coming + boarding.party.coming,
        complement=particulars.complement,
        casualties=ship.casualties,
        morale=ship.morale,
        struck=bool(ship.struck),
        struck_at_s=ship.struck_step / enums.STEPS_PER_S if ship.struck else None,
        tally=_decode_tally(ship.shot_counts),
        target=None if ship.target == enums.NO_SHIP else ship.target,
        signal=enums.EXTENDED_SIGNALS[ship.orders_signal]
        if in_squadron and ship.orders_signal != enums.NO_SIGNAL
        else None,
        answered=in_squadron and bool(ship.orders_answered),
        place=ship.orders_slot if in_squadron else 0,
        grade=static_data.grades[index],
        officers=static_data.officers[index],
        officer_names=static_data.officer_names[index],
        masts=masts,
        canvas_standing=canvas_standing,
        grappled_to=grappled_to,
        prize_of=None if boarding.taken_at_s is None else enums.SIDES[1 - ship.side],
        boarding=boarding,
        staysails_ordered=bool(ship.staysails_ordered),
        staysails=ship.staysails,
        wind_kn=ship.local_wind_speed_ms / KNOT_MS,
        blanketed=ship.local_wind_blanketed,
        heel_deg=ship.heel_deg,
        carry_kn=ship.stats_carry_ms / KNOT_MS or None,
        overpressed=ship.rig_overpressed,
        chase_order=enums.CHASE_ORDERS[ship.chase_order],
        bow_chasers=bow_chasers,
        stern_chasers=stern_chasers,
    )
    return result


def _decode_yards(yard_bytes: bytes, limit_deg: float, canvas: float) -> Yards:
    ordered_deg, _, actual_deg, pressure = _YARDS.unpack(yard_bytes)
    return Yards(actual_deg, ordered_deg, limit_deg, pressure, canvas > 0 and pressure < -_ABACK_THRESHOLD)


@lru_cache(maxsize=_CACHE_SIZE)
def _decode_tally(tally_bytes: bytes) -> Tally:
    return Tally(*next(_unpack_tallies(tally_bytes)))


@lru_cache(maxsize=_CACHE_SIZE)
def _decode_station(station_bytes: bytes, manned: bool) -> Station:
    present, coming, needed, arrival = next(_unpack_stations(station_bytes))
    return Station(present, coming, needed, manned and present + coming < needed, arrival)


def _decode_battery(battery_bytes: bytes, station_bytes: bytes, total_load: float) -> Battery:
    result = object.__new__(Battery)
    vars(result).update(
        fields := _decode_battery_fields(battery_bytes, station_bytes),
        load=total_load / fields["guns"] if fields["guns"] else 0.0,
    )
    return result


@lru_cache(maxsize=_CACHE_SIZE)
def _decode_battery_fields(battery_bytes: bytes, station_bytes: bytes) -> dict[str, Any]:
    """Return the fields of a `Battery` with `load` set to 0, since that changes too often to cache."""
    row = next(_unpack_batteries(battery_bytes))
    crew = _decode_station(station_bytes, bool(row.manned))
    return vars(
        Battery(
            order=enums.GUN_ORDERS[row.order],
            status=_get_battery_status(row, crew),
            manned=bool(row.manned),
            crew=crew,
            guns=row.end_gun - row.first_gun,
            loaded=row.loaded_count,
            bearing=row.bearing_count,
            load=0.0,
            shot=enums.SHOTS[row.shot],
            masked=row.masked_count,
            ports_shut=bool(row.ports_shut),
        )
    )


def _get_battery_status(battery: Any, crew: Station) -> str:
    if battery.order == enums.STAND_DOWN:
        return "stood-down"
    if not battery.loaded_count:
        return "clearing" if not battery.manned or crew.coming > crew.present else "loading"
    if battery.holding_count and not battery.bearing_count:
        return "poor-shot"
    if battery.masked_count >= battery.loaded_count and battery.target_status == enums.NOT_BEARING:
        return "masked"
    return enums.SIGHTS[int(battery.target_status)]


@lru_cache(maxsize=_CACHE_SIZE)
def _decode_boarding(
    boarding_bytes: bytes, station_bytes: bytes, grapple_m: float, grapple_ms: float
) -> tuple[Boarding, int | None]:
    """Return the `Boarding`, and the index of the ship that this one is lashed to, or None."""
    row = next(_unpack_boardings(boarding_bytes))
    return Boarding(
        ordered=bool(row.ordered),
        party=_decode_station(station_bytes, False),
        gain=row.gain + 0.0,
        grappled_at_s=row.lashed_step / enums.STEPS_PER_S if row.lashed_step else None,
        ready_at_s=row.ready_step / enums.STEPS_PER_S,
        grapple_m=grapple_m,
        grapple_kn=grapple_ms / KNOT_MS,
        gain_before=row.previous_gain + 0.0,
        men_away=row.men_away,
        prize_crew=row.prize_crew,
        taken_at_s=row.taken_step / enums.STEPS_PER_S if row.prize else None,
    ), row.partner if row.lashed else None
