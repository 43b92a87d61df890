"""The reference battle has the same digest in every thread and process. A nox session adds Python 3.15."""

import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import reference_battle
from reference_battle import EXTENDED_SCENE_PATH, MISMATCH_ADVICE, load_pinned_digest, replay_record

from navalsim_core import Battle, Scene


@pytest.fixture(scope="module")
def battle():
    return replay_record()


def compute_subprocess_digest(**variables):
    command = [sys.executable, reference_battle.__file__]
    return subprocess.check_output(command, env=os.environ | variables, text=True).strip()


def test_reference_battle_matches_pinned_digest(battle):
    assert battle.digest() == load_pinned_digest(), MISMATCH_ADVICE


def test_record_and_live_captain_scenes_match_all_pins():
    reference_battle.check_pins()


def test_reference_battle_has_casualties_on_both_sides(battle):
    ships = battle.snapshot().ships
    assert (len(ships), battle.time_s) == (16, 600)
    assert {ship.side for ship in ships if ship.casualties} == {"crown", "cabal"}


def test_extended_scene_exercises_extended_features():
    scene = Scene.load(EXTENDED_SCENE_PATH)
    battle = Battle.replay(scene)
    battle.run(seconds=scene.duration_s)
    events = battle.history().events
    assert set(events["kind"]) >= {"mast-down", "grapple", "cut-free", "melee", "prize"}, "try another seed"
    assert set(events["shot_kind"]) >= {"round", "chain", "double"}, "try another seed"


def test_digest_matches_on_four_concurrent_threads(battle):
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: replay_record().digest(), range(4))) == {battle.digest()}


def test_digest_matches_in_subprocess(battle):
    assert compute_subprocess_digest(PYTHONHASHSEED="1") == battle.digest()


def test_digest_survives_repeated_pickling(battle, sample):
    interval_s = sample(10, 1)  # unpickling parses the rules again, which is slow
    restored = replay_record(
        lambda current: current if current.time_s % interval_s else pickle.loads(pickle.dumps(current))
    )
    assert restored.digest() == battle.digest()


@pytest.mark.long
def test_digest_matches_when_compiled_for_generic_cpu(battle):
    assert compute_subprocess_digest(NUMBA_CPU_NAME="generic") == battle.digest()
