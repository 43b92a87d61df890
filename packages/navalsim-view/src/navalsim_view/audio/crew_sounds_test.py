"""Sounds specific to the Extended rules, collected by playing its lessons."""

from collections import Counter

import numpy as np
import pytest

from navalsim_view.audio.event_collector import SoundEventCollector
from navalsim_view.audio.messages import Cue
from navalsim_view.audio.sound_effects import synthesize_cue
from navalsim_view.audio.synthesis import SAMPLE_RATE
from navalsim_view.testing.lessons import LessonDriver, play_lesson, start_lesson


def collect_lesson_sounds(lesson_name):
    """Play `lesson_name`, and return its cues, its events and its last snapshot."""
    driver, collector, cues, events = start_lesson(lesson_name), SoundEventCollector(max_time_scale=8), [], {}
    for tick, _ in enumerate(play_lesson(driver, LessonDriver(lesson_name))):
        cues += collector.collect_sounds(driver.screen.get_frame_input(), 0.2).cues
        events |= {} if tick % 5 else {event.id: event for event in driver.battle.snapshot().events}
    return cues, list(events.values()), driver.battle.snapshot()


def test_double_shot_has_one_heavier_cue_and_chain_has_own_cue():
    cues, events, snapshot = collect_lesson_sounds("shot")
    gun_cues = {cue.seed: cue for cue in cues if cue.voice in ("long", "carronade")}
    doubles, chains = (
        [event for event in events if (event.kind, event.shot_kind) == ("shot", kind)]
        for kind in ("double", "chain")
    )
    assert doubles
    assert [gun_cues[event.id].pounds for event in doubles[::2]] == [
        2 * snapshot.guns.pounds[event.gun] for event in doubles[::2]
    ]
    assert not gun_cues.keys() & {event.id for event in doubles[1::2]}
    assert {cue.seed for cue in cues if cue.voice == "chain"} == {event.id for event in chains} != set()


def test_fallen_mast_emits_break_splash_and_axe_cues_in_order():
    cues, events, _ = collect_lesson_sounds("masts")
    voices, fall_count = [cue.voice for cue in cues], sum(event.kind == "mast-down" for event in events)
    assert voices.count("mast") == voices.count("wreck") == fall_count > 0
    assert voices.index("mast") < voices.index("wreck") < voices.index("axes")


def test_boarding_emits_one_melee_cue_per_second():
    cues, events, _ = collect_lesson_sounds("boarding")
    voices, seconds = (
        Counter(cue.voice for cue in cues),
        {event.time_s for event in events if event.kind == "melee"},
    )
    assert (voices["grapnels"], voices["melee"], voices["cheer"]) == (1, len(seconds), 1)


def test_chain_shot_is_modulated_near_25_hz():
    power = synthesize_cue(Cue("chain", 1, 18))[:SAMPLE_RATE] ** 2
    assert 10 + np.abs(np.fft.rfft(power))[10:100].argmax() == pytest.approx(25, abs=8)
