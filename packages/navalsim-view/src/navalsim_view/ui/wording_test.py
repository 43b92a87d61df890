"""Checks that the builder, officers' cards, conditions and shipyard show no developer's words."""

import re

import pytest

from navalsim_core import RULESETS, load_rules
from navalsim_view.testing.game_driver import GameDriver
from navalsim_view.ui.builder.conditions import CHOICES
from navalsim_view.ui.builder.stat_labels import STAT_LABELS
from navalsim_view.ui.shipyard import table
from navalsim_view.ui.shipyard.screen import ShipyardScreen

RULES = load_rules()
EXTENDED = RULES.under("extended")
SOURCE_KEYS = "|".join(EXTENDED.data()["sources"]["sources"])
JARGON = re.compile(
    rf"\w_\w|`|\b(?:{SOURCE_KEYS}|Launch)\b|\d{{4}}-\d\d-\d\d|"
    r"(?i:\b(?:swath|yaw|damping|frailty|multiplier|hitbox|lever|seed|stat|dispersion|tuning|base:)(?!\w))"
)


def find_jargon(texts):
    return sorted({text for text in texts if JARGON.search(text)})


def test_pattern_finds_jargon():
    texts = ["(lever time_scales.reload)", "Swath", "Yaw spin damping", "as in GRIFFITHS."]
    assert find_jargon([*texts, "Frigate"]) == texts


@pytest.mark.parametrize("ruleset", RULESETS)
def test_builder_shows_no_jargon_for_any_class(ruleset):
    driver = GameDriver()
    driver.click_button("rules", ruleset)
    for _ in RULES.under(ruleset).classes:
        driver.click_button("class", 0, 1)
        assert find_jargon(driver.texts) == []


def test_every_officer_is_described_in_full_without_jargon():
    driver = GameDriver()
    driver.click_button("rules", "extended")
    driver.click_button("officers", 0)
    for key, officer in EXTENDED.officers.items():
        driver.screen.focus = ("officer", key)
        texts = driver.texts
        assert {text for modifier in officer.modifiers for text in STAT_LABELS[modifier.stat]} <= set(texts)
        assert find_jargon(texts) == []
        assert [text for text in texts if text.endswith("…")] == []


def test_conditions_show_no_jargon():
    driver = GameDriver()
    driver.click_button("rules", "extended")
    driver.click_button("conditions")
    for name in ("weather", "start", "range_yd"):
        for _ in CHOICES[name]:
            driver.click_button("condition", name, 1)
            assert find_jargon(driver.texts) == []


@pytest.mark.parametrize("ruleset", RULESETS)
def test_shipyard_shows_no_jargon_for_any_class(ruleset):
    driver, rules, texts = GameDriver(), RULES.under(ruleset), []
    for key in rules.classes:
        driver.game.show_screen(ShipyardScreen(driver.game, driver.screen, key, rules))
        (summary,) = driver.screen.summaries
        stats = [stat for row in table.build_rows((summary,)) for stat in row.stats]
        sources = [summary.performance.polar_provenance, summary.performance.fire_provenance]
        sources += [stat.provenance for stat in stats]
        texts += [*driver.texts, summary.note, *(source.description for source in sources)]
    assert find_jargon(texts) == []
