from types import SimpleNamespace

import numpy as np
import pytest
from attrs import evolve

from navalsim_core import SIGNALS, SetCommander, Signal
from navalsim_view.compositing.offscreen import OffscreenRenderer
from navalsim_view.input.bindings import Action
from navalsim_view.render.quality import Quality
from navalsim_view.render.ship.flags import signal_flags
from navalsim_view.testing.game_driver import GameDriver
from navalsim_view.ui.draw.draw_list import UiContext
from navalsim_view.ui.hud.overview import signals

SQUADRON = "crown=frigate:player,brig,cutter&cabal=frigate"


def get_panel_texts(commander):
    """Return the panel's strings with a signal forced on a flagship whose commander is `commander`."""
    driver = GameDriver(SQUADRON if commander == "player" else SQUADRON.replace(":player", ""))
    snapshot, ui = driver.battle.snapshot(), driver.game.build_draw_list()
    squadron = evolve(snapshot.squadron("crown"), signal="heave-to", answered=(1,))
    initial_count = len(ui.texts)
    signals.draw_signals(
        ui, 0, 0, SimpleNamespace(ships=snapshot.ships, squadron=lambda _: squadron), "crown", None
    )
    return ui.texts[initial_count:]


def test_only_npc_signal_names_flagship():
    assert get_panel_texts("npc") == ["Heave to", "Signalled by Frigate 1", "Brig 2", "Cutter 3"]
    assert get_panel_texts("player") == ["Heave to", "Brig 2", "Cutter 3"]


@pytest.mark.needs_gl
def test_list_flags_match_ship_flag_textures():
    snapshot, display = GameDriver(SQUADRON).battle.snapshot(), UiContext((2800, 1600))
    ui = display.build_draw_list(lambda ui: signals.draw_signals(ui, 0, 0, snapshot, "crown", 0))
    with OffscreenRenderer.open(Quality.from_name("low")) as renderer:
        image = renderer.render_frame(None, ui)
    for row, signal in enumerate(SIGNALS):
        centre_y = ui.buttons["signal", row].centre[1]
        for flag, top in zip(signal_flags.HOISTS[signal], (centre_y - 15, centre_y), strict=True):
            actual = image.crop([display.scale * edge for edge in (10, top, 28, top + 14)]).resize((14, 14))
            differences = {
                design: np.abs(
                    np.subtract(actual, signal_flags.draw_flag(design, 14).convert("RGB"), dtype=int)
                ).mean()
                for design in signal_flags.DESIGNS
            }
            assert min(differences, key=differences.get) == flag


def test_spectator_cannot_signal():
    driver = GameDriver(SQUADRON.replace(":player", ""))
    driver.tap_keys("K", "Enter")
    driver.advance_time()
    assert not any(
        button[0] in ("signal", Action.SIGNALS) for button in driver.game.build_draw_list().buttons
    )
    assert driver.battle.record().commands == ()


def test_player_signal_clears_when_flagship_changes_to_npc():
    driver = GameDriver(SQUADRON)
    driver.battle.command(0, Signal("heave-to"))
    driver.advance_time(1)
    assert "Heave to" in driver.texts
    driver.battle.command(0, SetCommander("none"))
    driver.advance_time()
    assert driver.battle.snapshot().squadron("crown").flagship == 1
    assert "Heave to" not in driver.texts
