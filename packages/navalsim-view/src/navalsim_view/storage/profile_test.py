import ntpath

import pytest
from attrs import Factory, define

from navalsim_core import NavalsimError
from navalsim_view.storage.profile import DEFAULT_NAME, Profile, list_profile_names


@define
class Options:
    volume: int = 80
    muted: bool = False
    keys: dict[str, str] = Factory(dict)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("NAVALSIM_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def open_options():
    return Profile().open_document("options.json", Options)


def test_unchanged_profile_writes_nothing(home):
    Profile().save()
    assert not home.exists()


def test_selected_profile_is_the_next_default():
    assert Profile().name == DEFAULT_NAME
    Profile("Anne").select()
    Profile("Guest").save()
    assert Profile().name == "Anne"


def test_profiles_are_separate_and_names_ignore_case():
    profile = Profile("Anne")
    profile.progress.completed_lessons.append("rake")
    profile.save()
    assert (Profile(" aNNE ").name, Profile("anne").progress.completed_lessons) == ("Anne", ["rake"])
    assert Profile("Mary").progress.completed_lessons == []


@pytest.mark.parametrize(
    "name", ["..", "../up", "a\\b", "CON", "nul.txt", "100%", "%41", "Zoë", "船長", "A: B?"]
)
def test_any_name_is_one_portable_directory(home, name):
    (profile := Profile(name)).select()
    assert profile.directory.resolve().parent == home.resolve() / "profiles"
    assert not ntpath.isreserved(profile.directory.name)
    assert (list_profile_names(), Profile().name) == ([name], name)


@pytest.mark.parametrize("name", ["", "  ", "x" * 200, "a\0b"])
def test_invalid_name_is_rejected(name):
    with pytest.raises(NavalsimError, match="printable characters"):
        Profile(name)


def test_two_copies_keep_each_others_progress():
    copies = {"rake": Profile(), "tack": Profile()}
    for lesson_name, profile in copies.items():
        profile.progress.completed_lessons.append(lesson_name)
        profile.save()
    assert Profile().progress.completed_lessons == ["rake", "tack"]


def test_two_copies_keep_each_others_fields():
    initial = open_options()
    initial.value.keys = {"removed": "A"}
    initial.save()
    first, second = open_options(), open_options()
    first.value.volume, first.value.keys = 0, {"first": "B"}
    second.value.muted, second.value.keys["second"] = True, "C"
    first.save()
    second.save()
    assert open_options().value == Options(0, True, {"first": "B", "second": "C"})


def test_override_is_saved_only_if_edited():
    document = open_options()
    document.override(volume=10, muted=True)
    document.value.volume = 20
    document.save()
    assert open_options().value == Options(volume=20)


def test_unwritable_home_gives_one_notice_and_saves_when_repaired(home):
    home.write_text("a file where the directory should be")
    profile = Profile()
    profile.progress.shown_hints.append("irons")
    profile.save()
    profile.save()
    (notice,) = profile.notices
    assert "not being saved" in notice
    assert str(home) in notice
    home.unlink()
    profile.save()
    assert (profile.save_error, Profile().progress.shown_hints) == ("", ["irons"])
