import numpy as np
import pytest

from navalsim_core import Battle, Setup, ShipSetup, load_rules, polar_speed_kn, units
from navalsim_view.testing.shipyard import (
    create_brig_variant,
    create_deck,
    get_source_text,
    mark_as_guess,
    open_shipyard,
)
from navalsim_view.ui.shipyard import stat_values

CLASSES = list(load_rules().classes)


def override_brig_stats(**stats):
    return {"ships": {"brig": {"stats": stats}}}


def read_table_row(driver, label):
    """Return the provenance mark and the value that follow `label` in the table."""
    texts = driver.texts
    return tuple(texts[texts.index(label) + 1 :][:2])


def test_value_and_source_come_from_data():
    cited = {"base": 104.5, "source": "plans", "confidence": "l", "note": "From the sheer plan."}
    data = override_brig_stats(length_ft=cited) | {
        "sources": {"sources": {"Plans": {"title": "A book of plans"}}}
    }
    assert read_table_row(open_shipyard("brig"), "Length on the gundeck") == ("M", "100 ft")
    driver = open_shipyard("brig", data=data)
    assert read_table_row(driver, "Length on the gundeck") == ("L", "104.5 ft")
    source_text = get_source_text(driver, "figure", "Length on the gundeck")
    assert source_text == "A book of plans. Confidence low. From the sheer plan."


def test_variant_shows_inherited_values_and_sources():
    long_brig = {"extend": "Brig", "stats": {"length_ft": mark_as_guess(111)}}
    data = {
        "ships": {
            "long-brig": long_brig,
            "gunboat": {"extend": "long-brig", "decks": {"upper": create_deck((24, "long"))}},
        }
    }
    brig, variant, gunboat = (open_shipyard(key, data=data) for key in ("brig", "long-brig", "gunboat"))
    assert (
        read_table_row(variant, "Length on the gundeck")
        == read_table_row(gunboat, "Length on the gundeck")
        == ("G", "111 ft")
    )
    assert get_source_text(gunboat, "figure", "Beam") == get_source_text(brig, "figure", "Beam")
    armaments = [
        stat_values.count_guns(driver.game.rules, driver.game.rules.classes[driver.screen.classes[0]])
        for driver in (brig, variant, gunboat)
    ]
    assert armaments[0] == armaments[1]
    assert [armament.pounds for armament in armaments[2]] == [24]


@pytest.mark.parametrize(
    ("value", "mark", "source_text"),
    [
        (mark_as_guess(33, note="By eye."), "G", "The game’s own guess. By eye."),
        ({"base": 33, "mark": "citation needed"}, "?", "No source found."),
        (
            {"base": 30, "source": "DANA", "confidence": "H", "game": 33, "why": "Stiffer.", "when": "0.1"},
            "G",
            "Changed for play from 30: Stiffer. Originally: R. H. Dana",
        ),
    ],
)
def test_uncited_value_is_marked(value, mark, source_text):
    driver = open_shipyard("brig", data=override_brig_stats(beam_ft=value))
    assert read_table_row(driver, "Beam") == (mark, "33 ft")
    assert get_source_text(driver, "figure", "Beam").startswith(source_text)


def test_missing_class_stat_falls_back_to_rig():
    ship = create_brig_variant(name="the Snow")
    del ship["stats"]["no_go_deg"]
    data = {"ships": {"snow": ship}, "rigs": {"square": {"stats": {"no_go_deg": mark_as_guess(61)}}}}
    assert read_table_row(open_shipyard("snow", data=data), "Closest to the wind") == ("G", "61°")
    assert read_table_row(open_shipyard("frigate", data=data), "Closest to the wind") == ("G", "77°")


@pytest.mark.parametrize("key", CLASSES)
def test_gun_counts_by_deck_match_class(key):
    (summary,) = open_shipyard(key).screen.summaries
    mounts = [(gun.deck, gun.pounds, gun.kind) for gun in load_rules().classes[key].guns]
    actual = {
        (gun.deck.split()[0].lower(), gun.pounds, gun.kind): int(count.text)
        for gun, count in summary.guns.items()
    }
    assert actual == {mount: mounts.count(mount) for mount in mounts}


def test_repeated_calibre_on_deck_is_summed_in_one_row():
    upper = create_deck((6, "long"), (32, "Carronade"), (6, "LONG"))
    upper["guns"][2]["count"] = {"base": 4, "mark": "citation needed"}
    driver = open_shipyard("snow", data={"ships": {"snow": create_brig_variant(decks={"upper": upper})}})
    assert read_table_row(driver, "6 lb long") == ("D", "6")
    source_text = get_source_text(driver, "figure", "Upper deck: 6 lb long")
    assert source_text == "Derived: the sum of 2 (The game’s own guess.) and 4 (No source found.)."


def test_derived_value_applies_lever_and_shows_derivation():
    driver = open_shipyard("frigate", data={"levers": {"time_scales": {"reload": mark_as_guess(0.5)}}})
    assert read_table_row(driver, "Reload, slowest gun") == ("D", "75 s")
    assert get_source_text(driver, "figure", "Reload, slowest gun").startswith("Derived: 150 s × 0.5 for")


def test_polar_ignores_preview_speed_limit():
    driver = open_shipyard(
        "brig",
        "first-rate",
        data=override_brig_stats(best_speed_kn=mark_as_guess(17), no_go_deg=mark_as_guess(50)),
    )
    angles_deg, speeds_kn = np.transpose(driver.screen.summaries[0].performance.polar)
    assert (angles_deg[0], speeds_kn.max()) == pytest.approx((50, 17), abs=0.05)
    assert speeds_kn == pytest.approx(polar_speed_kn("brig", angles_deg, driver.game.rules))
    assert read_table_row(driver, "Best speed") == ("G", "17 kn")


@pytest.mark.parametrize("key", CLASSES)
def test_fire_curve_starts_at_full_broadside_and_bounds_hit_curve(key):
    (summary,) = open_shipyard(key).screen.summaries
    total_lb, gun_range = (
        summary.ship.broadside_lb,
        Battle(Setup([ShipSetup(key, "crown")])).snapshot().reach(0),
    )
    in_range, hits = (
        np.transpose(summary.performance.in_range_curve),
        np.transpose(summary.performance.hit_curve),
    )
    assert summary.performance.in_range_curve[0] == (0, total_lb)
    assert summary.performance.in_range_curve[-1] == pytest.approx((gun_range.greatest_m / units.YARD_M, 0))
    assert np.interp(gun_range.close_m / units.YARD_M, *hits) == pytest.approx(total_lb / 2)
    ranges_yd = np.arange(0.5, 2500, 10)
    assert (np.interp(ranges_yd, *hits) <= np.interp(ranges_yd, *in_range)).all()


def test_dispersion_lowers_hit_curve_only():
    baseline, dispersed = (
        open_shipyard("frigate", data=data).screen.summaries[0].performance
        for data in (None, {"levers": {"accuracy": {"dispersion": mark_as_guess(6)}}})
    )
    assert dispersed.in_range_curve == baseline.in_range_curve
    assert (
        np.interp(300, *np.transpose(dispersed.hit_curve))
        < np.interp(300, *np.transpose(baseline.hit_curve)) / 2
    )
