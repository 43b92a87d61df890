import pytest
from click.testing import CliRunner

from navalsim_tools.studio.cli import main

DUEL_SCENE = """\
# Neither ship has a captain, so the tests do not depend on captain behaviour.
format = 1
duration_s = 60
ships = [
  { ship_class = "frigate", side = "crown", commander = "player", x_m = 0, y_m = 0, heading_deg = 90 },
  { ship_class = "brig", side = "cabal", commander = "none", x_m = 0, y_m = -100, heading_deg = 90 },
]

[[commands]]
at_s = 25
ship = 0
command = "helm"
position = 0.5  # bear away
"""


@pytest.fixture
def studio(tmp_path, monkeypatch):
    """A function that runs a Studio command line, in a temporary directory that contains duel.toml."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "duel.toml").write_text(DUEL_SCENE)
    return lambda command_line: CliRunner().invoke(main, command_line, catch_exceptions=False)
