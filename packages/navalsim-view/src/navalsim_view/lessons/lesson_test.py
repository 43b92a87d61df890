import re

import pytest

from navalsim_core import NavalsimError, load_rules
from navalsim_view.input.bindings import Action
from navalsim_view.lessons import lesson
from navalsim_view.testing.lessons import CUSTOM_LESSON_TOML, LESSONS


def load_from_text(tmp_path, text, encoding="utf-8"):
    (tmp_path / "mine.toml").write_text(text, encoding=encoding, newline="")
    return lesson.load_lesson(tmp_path / "mine.toml", load_rules())


def test_lessons_are_ordered_and_squadron_leads_to_easy_duel():
    assert list(LESSONS) == [
        "helm",
        "sail",
        "tacking",
        "guns",
        "rake",
        "squadron",
        "shot",
        "masts",
        "boarding",
        "weather",
    ]
    assert [(ship.commander, ship.grade) for ship in LESSONS["squadron"].next_battle.ships][1:] == [
        ("npc", "easy")
    ]


def test_every_step_has_highlight():
    assert all(
        step.instruction.highlight for builtin_lesson in LESSONS.values() for step in builtin_lesson.steps
    )


def test_instruction_shows_bound_keys(tmp_path):
    instruction = load_from_text(tmp_path, CUSTOM_LESSON_TOML).steps[0].instruction
    assert "".join(instruction.format_segments()) == "Press W, and steer with A."
    assert instruction.key_actions == (("tap", Action.MORE_SAIL),)


def test_loading_ignores_case_whitespace_bom_and_crlf(tmp_path):
    modified_text = CUSTOM_LESSON_TOML.replace("sail = full", " Sail=FULL ").replace(
        "tap more-sail", " Tap  More-Sail "
    )
    step = load_from_text(
        tmp_path, modified_text.replace("\n", " \r\n").replace('"sail"', '"Sail "'), "utf-8-sig"
    ).steps[0]
    assert (step.instruction.key_actions, step.instruction.highlight) == (
        (("tap", Action.MORE_SAIL),),
        "sail",
    )


@pytest.mark.parametrize(
    ("valid_text", "invalid_text", "message"),
    [
        (
            "speed_kn > 5",
            "sped_kn > 5",
            r"steps\[1\]: until: unknown variable 'sped_kn'; did you mean speed_kn\?",
        ),
        ("speed_kn > 5", "speed_kn > fast", r"steps\[1\]: until: invalid value '.*' for speed_kn"),
        ("speed_kn > 5", "speed_kn > nan", r"steps\[1\]: until: invalid value '.*' for speed_kn"),
        ("speed_kn > 5", "speed_kn > 5 or helm = 1", r"steps\[1\]: until: invalid comparison"),
        ("speed_kn > 5", "__import__('os').getcwd()", r"steps\[1\]: until: invalid comparison"),
        ("speed_kn > 5", "mark.to_go_yd < 5", r"steps\[1\]: mark is missing"),
        (
            "sail = full",
            "sail = ful",
            r"steps\[0\]: until: invalid value 'ful' for sail; choose from none, topsails, full",
        ),
        ("sail = full", "sail >= full", r"steps\[0\]: until: sail is not a number"),
        ("sail = none", "in_irons = 1", r"steps\[0\]: mistakes\[0\]: when: invalid value '1' for in_irons"),
        (
            "{helm-port}",
            "{helm-prot}",
            r"steps\[0\]: say: unknown action 'helm-prot'; did you mean helm-port",
        ),
        ("{helm-port}", "{helm-port", r"steps\[0\]: say: unmatched brace"),
        ("{helm-port}", "{press helm-port}", r"steps\[0\]: say: invalid placeholder"),
        ("Wait.", "Wait. " * 60, r"steps\[1\]: say: has 359 characters"),
        ('point = "sail"', 'point = "mast"', r"steps\[0\]: point: unknown element 'mast'"),
        ('say = "Wait."', 'sya = "Wait."', r"steps\[1\]: unknown key 'sya'; did you mean say"),
        ('"brig"', '"barge"', r"scene: ships\[0\]: .*barge"),
        ('"player"', '"npc"', r"scene: ships: expected exactly one"),
        ('"Full sail"', '" "', "title: is empty"),
        ("format = 1", "format = 9", "format"),
        ("[scene]", "[scene", "line 4"),
    ],
)
def test_invalid_lesson_error_names_file_and_step(tmp_path, valid_text, invalid_text, message):
    with pytest.raises(NavalsimError, match=rf"^{re.escape(str(tmp_path))}.mine\.toml: .*{message}.*$"):
        load_from_text(tmp_path, CUSTOM_LESSON_TOML.replace(valid_text, invalid_text))


def test_lesson_is_found_by_case_insensitive_name_or_path():
    assert lesson.find_lesson_file(" Rake ").name == "5-rake.toml"
    assert lesson.find_lesson_file("mine.toml").name == "mine.toml"
    with pytest.raises(NavalsimError, match="unknown lesson 'raek'; choose from helm, sail"):
        lesson.find_lesson_file("raek")


def test_lesson_data_overrides_user_data():
    def create_stat(base):
        return {"base": base, "mark": "tuning guess"}

    rules = load_rules({"crew": {"stats": {"grapple_ft": create_stat(1), "regrapple_s": create_stat(7)}}})
    stats = lesson.load_lesson(lesson.find_lesson_file("boarding"), rules).rules.data()["crew"]["stats"]
    assert (stats["grapple_ft"], stats["regrapple_s"]) == (create_stat(75), create_stat(7))
