import pytest

from navalsim_core import GunOrder, Helm, SetSail, Setup, load_rules
from navalsim_view.session.local import MAX_FRAME_S, LocalSession
from navalsim_view.testing.game_driver import GameDriver

LINK = "navalsim://battle?crown=frigate:player,brig&cabal=frigate&seed=5"
SCRIPT = {0: GunOrder("port", "fire-at-will"), 8: SetSail("full"), 16: Helm(1), 24: Helm(0)}


def start_session():
    return LocalSession.start(Setup.from_link(LINK), load_rules())


def compute_script_digest(time_scale, frame_s):
    session = start_session()
    for until_s in range(8, 121, 8):
        while session.battle.time_s < until_s:
            session.advance(
                frame_s,
                time_scale,
                lambda snapshot: [(0, SCRIPT[snapshot.time_s])] if snapshot.time_s in SCRIPT else [],
                until_s,
            )
    return session.battle.digest()


def test_digest_is_independent_of_time_scale():
    assert compute_script_digest(1, 0.13) == compute_script_digest(8, 1 / 60)


@pytest.mark.parametrize("time_scale", [1, 2, 4, 8])
def test_interpolated_time_advances_at_time_scale(time_scale):
    session = start_session()
    for frame_number in range(1, 50):
        session.advance(1 / 144, time_scale)
        assert session.state.time_s == pytest.approx(frame_number / 144 * time_scale)


def test_long_frame_is_clamped_without_catch_up():
    session = start_session()
    session.advance(30, 8)
    session.advance(0.01, 8)
    assert session.state.time_s == pytest.approx((MAX_FRAME_S + 0.01) * 8)


def test_keys_are_processed_at_low_frame_rate():
    driver = GameDriver("crown=frigate:player&cabal=brig")
    driver.tap_keys("W", "J")
    driver.advance_time(5, frame_s=5)
    assert (driver.ship.sail, driver.ship.port.order) == ("full", "load")
