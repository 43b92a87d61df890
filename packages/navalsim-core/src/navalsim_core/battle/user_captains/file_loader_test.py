import pickle
import sys
from pathlib import Path

import pytest

from navalsim_core import Battle, CaptainError, Helm, NavalsimError, Scene, Setup, load_captain
from navalsim_core.testing.battles import run_subprocess

RANDOM_CAPTAIN_SOURCE = """
import random
from navalsim_core import Helm

def captain(snapshot, ship):
    return [Helm(random.uniform(-1, 1))]
"""


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())


def load_from_source(source, name="captain"):
    Path("mine.py").write_text(source)
    return load_captain(f"mine.py:{name}")


def create_duel_with(captain):
    battle = Battle(Setup.from_link("navalsim://battle?crown=brig&cabal=brig"))
    battle.appoint(0, captain)
    return battle


def test_record_is_independent_of_captain_file():
    battle = create_duel_with(load_from_source(RANDOM_CAPTAIN_SOURCE))
    battle.run(seconds=200)
    Path("mine.py").unlink()
    battle.record().save("fight.json")
    replay = Battle.replay(Scene.load("fight.json"))
    replay.run(seconds=200)
    assert replay.digest() == battle.digest()
    assert "mine.py" not in Path("fight.json").read_text("utf-8")


def test_captain_unpickles_in_another_process_and_directory():
    pickled = pickle.dumps(load_from_source("captain = lambda snapshot, ship: [ship]"))
    script = f"import os, pickle; os.chdir(os.pardir); print(pickle.loads({pickled!r})(None, 7))"
    assert run_subprocess(script) == "[7]"


def test_file_runs_as_module_and_imports_siblings():
    Path("my_helm_angles.py").write_text("HARD = 1")
    captain = load_from_source(
        "import dataclasses, my_helm_angles, navalsim_core\n"
        "@dataclasses.dataclass\n"
        "class Steady:\n"
        "    helm: 'float'\n"
        "    def __call__(self, snapshot, ship): return [navalsim_core.Helm(self.helm)]\n"
        "captain = Steady(my_helm_angles.HARD)\n"
        "assert __name__ != '__main__'\n"
    )
    assert captain(None, 0) == [Helm(1)]


def test_drive_letter_colon_is_part_of_path():
    path = Path("mine.py").absolute() if sys.platform == "win32" else Path(r"C:\ships\mine.py")
    path.write_text(RANDOM_CAPTAIN_SOURCE)
    assert len(load_captain(f"{path}:captain")(None, 0)) == 1
    with pytest.raises(NavalsimError, match=r"FILE\.py:NAME"):
        load_captain(str(path))


def test_runtime_error_names_line_in_captain_file():
    captain = load_from_source(
        "from navalsim_core import Helm\ndef captain(snapshot, ship):\n    return [Helm(2)]"
    )
    with pytest.raises(CaptainError, match=r"position must .* \(mine.py, line 3\)$"):
        create_duel_with(captain).step()


@pytest.mark.parametrize(
    ("source", "name", "message"),
    [
        (RANDOM_CAPTAIN_SOURCE, "", "FILE.py:NAME"),
        (RANDOM_CAPTAIN_SOURCE, "captian", "mine.py: has no captian; did you mean captain?"),
        ("", "captain", "add def captain(snapshot, ship)"),
        ("captain = 3", "captain", "mine.py: captain must be a function"),
        ("def captain(a, b, c): ...", "captain", "mine.py: captain must take (snapshot, ship)"),
        ("\ndef captain(:", "captain", "(mine.py, line 2)"),
        ("\nimport no_such_thing", "captain", "'no_such_thing' (mine.py, line 2)"),
        ("raise SystemExit('two\\nlines')", "captain", "SystemExit: two lines"),
    ],
)
def test_invalid_file_gives_one_line_error(source, name, message):
    with pytest.raises(NavalsimError) as caught:
        load_from_source(source, name)
    assert message in str(caught.value)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("spec", ["missing.py:captain", "mine.txt:captain", None])
def test_missing_or_non_python_file_is_rejected(spec):
    with pytest.raises(NavalsimError, match=str(spec).partition(":")[0]):
        load_captain(spec)
