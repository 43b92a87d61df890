import pytest

from navalsim_core import GunOrder
from navalsim_core.testing.battles import (
    NEVER_STRIKES,
    create_extended_battle,
    get_ship,
    load_feature_rules,
    make_ship,
    run_until,
)
from navalsim_core.testing.damage import fell_masts

RULES = load_feature_rules("masts", "wreck")


def test_wreck_slows_ship_and_turns_it_toward_wreck():
    sides = set()
    for seed in range(6):
        wrecked, baseline = (
            create_extended_battle(rules, make_ship(heading_deg=180), seed=seed)
            for rules in (RULES, load_feature_rules("masts"))
        )
        for battle in (wrecked, baseline):
            fell_masts(battle, "main")
            battle.run(seconds=30)
        sides.add(side := get_ship(wrecked).masts[1].lower.fell_to)
        assert get_ship(wrecked).speed_kn < 0.9 * get_ship(baseline).speed_kn
        assert (get_ship(wrecked).heading_deg - get_ship(baseline).heading_deg) * (
            1 if side == "starboard" else -1
        ) > 3
    assert len(sides) == 2


def test_wreck_masks_guns_until_cleared():
    enemies = [make_ship(side="cabal", y_m=y_m, frozen=True, modifiers=NEVER_STRIKES) for y_m in (150, -150)]
    battle = create_extended_battle(
        load_feature_rules("masts", "wreck", wreck_span=1), make_ship(frozen=True), *enemies
    )
    fell_masts(battle, "main")
    side = get_ship(battle).masts[1].lower.fell_to
    battle.command(0, GunOrder(side, "fire-at-will"))
    battle.run(seconds=50)
    guns, battery = battle.snapshot().guns, getattr(get_ship(battle), side)
    assert battery.masked == guns.masked.sum() > 0.8 * battery.guns
    assert battery.status == "masked"
    assert (guns.fired_at_s[guns.masked == 1] < 0).all()

    run_until(battle, lambda snapshot: snapshot.ships[0].masts[1].lower.wreck == 0, interval_s=1)
    assert get_ship(battle).masts[1].lower.cleared_at_s == pytest.approx(1800 * 0.035, rel=0.05)
    battle.run(seconds=2)
    assert getattr(get_ship(battle), side).masked == 0
    assert get_ship(battle).tally.shots >= battery.guns


def test_topmast_wreck_masks_fewer_guns_and_clears_sooner():
    def measure_wreck(topmast):
        fell_masts(battle := create_extended_battle(RULES, make_ship()), "main", topmast=topmast)
        masked_count = battle.snapshot().guns.masked.sum()
        return masked_count, run_until(battle, lambda snapshot: not snapshot.guns.masked.any(), interval_s=1)

    assert all(
        0 < topmast_value < mast_value
        for topmast_value, mast_value in zip(*map(measure_wreck, (True, False)), strict=True)
    )
