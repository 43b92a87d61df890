import re

import pytest

from navalsim_core import NavalsimError, Setup

PREFIX = "navalsim://battle?"
EXTENDED_LINK = f"{PREFIX}crown=brig&cabal=brig&rules=extended"
LINKS = [
    f"{PREFIX}crown=frigate:player,brig&cabal=seventy-four&seed=7",
    f"{PREFIX}crown=brig&cabal=frigate:hard,seventy-four",
    f"{PREFIX}rules=extended&crown=brig&cabal=brigantine:master-at-arms",
    f"{EXTENDED_LINK}&hour=18:30",
    f"{EXTENDED_LINK}&start=crown-windward",
]


@pytest.mark.parametrize(
    "template",
    [
        "Try {} tonight, and tell me.",
        "Try {}, please",
        "{} is a hard one",
        "Did you see {}? It's close (really).",
        "This one ({}) is hard & fast",
        "Try {}\N{EM DASH}it is good",
        "Hello,\r\n\r\n> {}\r\n> See you there\r\n",
        "{}\n\n2 of us are coming",
        "See {} and https://example.org/?a=1&b=2",
        "Try [this fight]({}) or **none**",
        'Try [this fight]({} "a title").',
        "[navalsim://battle?crown=fri…]({})",
        "Try `{}` now",
        "| duel | {} | good |",
        "[url]{}[/url]",
        "[url={}]this fight[/url] is good",
        '[URL="{0}"]{0}[/URL]',
        "[code]{}[/code]",
        '<p>Try <a href="{html}" rel="nofollow">this</a>.</p>',
        "<a href='{html}'>{html}</a>",
        "&lt;{html}&gt;",
        "Try <{}>, then rest",
        "He wrote “{}” and left",
        "Try '{}'; it's good",
        "{0} again: {0}",
    ],
)
def test_link_is_extracted_from_surrounding_text(template):
    for link in LINKS:
        text = template.format(link, html=link.replace("&", "&amp;"))
        assert Setup.from_link(text) == Setup.from_link(link), text


@pytest.mark.parametrize("link", LINKS)
def test_link_may_wrap_at_any_column(link):
    for column in range(len(link)):
        assert Setup.from_link(f"Try {link[:column]}\n> {link[column:]}") == Setup.from_link(link), column


def test_last_value_may_contain_spaces_inside_sentence():
    text = f"Try {PREFIX}crown=brig&cabal=first rate, seventy four : hard if you dare"
    assert Setup.from_link(text) == Setup.from_link(f"{PREFIX}crown=brig&cabal=first-rate,seventy-four:hard")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{LINKS[0]} or {LINKS[1]}", "2 different battle links"),
        (f"{PREFIX}crown=brig&cabal=brig, sloop", "'sloop'"),
        (f"{PREFIX}crown=brig&cabal=brig frigate", "'brig frigate'"),
        (f"Try {PREFIX}crown=brig&cabal=brig;frigate now", "'brig;frigate'"),
        (f"{LINKS[0]} 000", "seed must be"),
        (f"{EXTENDED_LINK}&hour=6:30 pm", "hour must be"),
        (f"{EXTENDED_LINK}&hour=18:60", "hour must be"),
        (f"{EXTENDED_LINK}&wind=10 m/s", "wind must be"),
        (f"{LINKS[0]}&rules=launch&wind=12", "change rules to extended"),
    ],
)
def test_ambiguous_text_is_rejected(text, message):
    with pytest.raises(NavalsimError, match=message):
        Setup.from_link(text)


def test_clock_time_and_thousands_separator_are_accepted():
    conditions = Setup.from_link(f"{EXTENDED_LINK}&hour=18:30&range=1,500").conditions
    assert (conditions.hour, conditions.range_yd) == (18.5, 1500)


@pytest.mark.parametrize("key", ["wind", "from", "range", "hour", "seed"])
def test_every_number_in_error_advice_is_valid(key):
    with pytest.raises(NavalsimError) as error:
        Setup.from_link(f"{EXTENDED_LINK}&{key}=many")
    values = re.findall(r"\d[\d.:]*", str(error.value))
    assert len(values) >= 2
    for value in values:
        Setup.from_link(f"{EXTENDED_LINK}&{key}={value}")


@pytest.mark.parametrize("query", ["crown=brigantine", "crown=brig:master-at-arms", "crown=brig&wind=12"])
@pytest.mark.parametrize(
    ("suffix", "advice"), [("", "add &rules=extended"), ("&rules=launch", "change rules to extended")]
)
def test_ruleset_advice_gives_valid_link(query, suffix, advice):
    link = f"{PREFIX}{query}&cabal=brig"
    with pytest.raises(NavalsimError, match=f"; {advice}$"):
        Setup.from_link(link + suffix)
    assert Setup.from_link(f"{link}&rules=extended").ruleset == "extended"
