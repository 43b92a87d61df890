"""The ships are frozen at fixed positions, so that the results do not depend on a captain."""

import pytest
from attrs import evolve

from navalsim_core import Battle, Setup, ShipSetup, load_rules, units
from navalsim_tools.data_files import get_effective_value
from navalsim_tools.pace.captains import get_stat_values
from navalsim_tools.pace.matches import intercept_time, squadron_bots

INTERVAL_M = get_effective_value(get_stat_values(load_rules(), "normal")["interval_yd"]) * units.YARD_M


def make_frozen_ship(x_m, y_m=0, side="crown", commander="npc"):
    return ShipSetup("frigate", side, commander=commander, x_m=x_m, y_m=y_m, heading_deg=90, frozen=True)


FLAGSHIP, FAR_ENEMY = (
    make_frozen_ship(0, commander="player"),
    make_frozen_ship(9000, side="cabal", commander="none"),
)


def run_drill(bot_class, ships, seconds, **options):
    battle = Battle(Setup(ships))
    bot = bot_class(battle, 0, **options)
    while battle.time_s < seconds:
        bot.update(battle.snapshot())
        if bot.finished:
            break
        battle.run(2)
    return bot.findings


@pytest.mark.parametrize(
    ("offset_m", "enemy_m", "line_at_m"), [(20, 900, 900), (80, 900, 0), (20, 390, 0)], ids=str
)
def test_line_at_m_is_zero_unless_line_forms_before_enemy_is_near(offset_m, enemy_m, line_at_m):
    ships = [
        FLAGSHIP,
        make_frozen_ship(-INTERVAL_M, offset_m),
        make_frozen_ship(enemy_m, side="cabal", commander="none"),
    ]
    assert run_drill(squadron_bots.EarlyFormationBot, ships, 90) == {"line_at_m": line_at_m}


def test_form_line_bot_ignores_enemy_squadron():
    enemies = [make_frozen_ship(9000, y_m, "cabal") for y_m in (0, 2000)]
    findings = run_drill(
        squadron_bots.FormLineBot, [FLAGSHIP, make_frozen_ship(INTERVAL_M), *enemies], 400, line="line-ahead"
    )
    assert findings["formed_s"] < findings["allowed_s"] == 60


def test_signal_bot_ignores_enemy_answers():
    crown_ships, cabal_ships = (
        [FLAGSHIP, make_frozen_ship(0, 3000)],
        [make_frozen_ship(9000, 0, "cabal", "player"), make_frozen_ship(9000, 200, "cabal")],
    )
    battle = Battle(Setup([*crown_ships, *cabal_ships]))
    crown_bot, cabal_bot = squadron_bots.SignalBot(battle, 0), squadron_bots.SignalBot(battle, 2)
    while not crown_bot.finished:
        crown_bot.update(battle.snapshot())
        battle.run(2)
    for _ in range(30):
        cabal_bot.update(battle.snapshot())
        battle.run(2)
    assert crown_bot.findings == cabal_bot.findings == {"answered": True}


def test_allowed_time_scales_with_slowest_ship_intercept_time():
    running = {"heading_deg": Battle(Setup([])).snapshot().wind.from_deg + 180, "frozen": False}
    flagship = evolve(FLAGSHIP, **running)
    velocity_ms = intercept_time.get_velocity_ms(Battle(Setup([flagship])).snapshot().ships[0])
    speed_ms = abs(complex(*velocity_ms))
    ahead = [
        evolve(make_frozen_ship(*(velocity_ms / speed_ms * distance_m).tolist()), **running)
        for distance_m in (200, 500)
    ]
    findings = run_drill(squadron_bots.FormLineBot, [flagship, *ahead, FAR_ENEMY], 60, line="line-astern")
    assert findings["allowed_s"] == pytest.approx(1.5 * (500 + 2 * INTERVAL_M) / speed_ms + 60, rel=0.01)


def test_heave_to_bot_requires_one_minute_below_one_knot():
    ships = [FLAGSHIP, make_frozen_ship(0, 300), FAR_ENEMY]
    assert run_drill(squadron_bots.HeaveToBot, ships, 58) == {}
    assert run_drill(squadron_bots.HeaveToBot, ships, 70) == {"stopped_s": 0}
    under_way = evolve(make_frozen_ship(0, -300), frozen=False, speed_kn=10)
    assert run_drill(squadron_bots.HeaveToBot, [FLAGSHIP, under_way, FAR_ENEMY], 64) == {}
