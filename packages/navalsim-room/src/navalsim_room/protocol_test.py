import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from navalsim_core import NavalsimError
from navalsim_room import Invitation, Limits, Lobby, Player
from navalsim_room.protocol import (
    EXTENSION_REQUESTS,
    GREETINGS,
    REQUESTS,
    SERVER_MESSAGES,
    DisconnectError,
    decode_message,
    encode_message,
)

KEY = "0123456789abcdef" * 2
MESSAGE_TYPES = GREETINGS | REQUESTS | EXTENSION_REQUESTS | SERVER_MESSAGES
MANUAL = (Path(__file__).parents[4] / "docs" / "rooms.md").read_text("utf-8")
JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["id", "x"]), inner),
    max_leaves=3,
)


def test_message_round_trips():
    lobby = Lobby(KEY, 1, True, False, 8, 1, (Player(1, "<b>{x}</b> é", None, True),))
    assert decode_message(encode_message(lobby), SERVER_MESSAGES) == lobby


@given(st.sampled_from([*MESSAGE_TYPES]), st.data())
def test_arbitrary_fields_are_rejected_or_decoded_exactly(wire_type, data):
    fields = data.draw(
        st.fixed_dictionaries(dict.fromkeys(MESSAGE_TYPES[wire_type].__annotations__, JSON_VALUES))
    )
    try:
        message = decode_message(json.dumps({"type": wire_type, **fields}), MESSAGE_TYPES)
    except DisconnectError as error:
        message = error.end.reason
    assert message == "malformed" or encode_message(message) == encode_message(
        MESSAGE_TYPES[wire_type](**fields)
    )


def test_manual_lists_every_message_field_and_limit():
    rows = {line.split("`")[1]: line for line in MANUAL.splitlines() if line.startswith("| `")}
    assert [
        (name, field_name)
        for name, cls in MESSAGE_TYPES.items()
        for field_name in cls.__annotations__
        if f"`{field_name}`" not in rows[name]
    ] == []
    assert [name for name, value in vars(Limits()).items() if f"| {value:,} |" not in rows[name]] == []


@pytest.mark.parametrize(
    "template", ["{}", ' "{}"\r\n', "\ufeff<{}>", "Join at `{}`, and be quick.", 'navalsim "{}"']
)
def test_invitation_parses_with_surrounding_text(template):
    text = template.format(f"wss://localhost/Rooms#{KEY.upper()}")
    assert Invitation.resembles(text)
    assert str(Invitation.read(text)) == f"wss://localhost/Rooms#{KEY}"


@pytest.mark.parametrize("text", ["ws://localhost", f"ws://localhost#{KEY[1:]}", f"ws://#{KEY}", f"x#{KEY}"])
def test_incomplete_invitation_is_rejected(text):
    with pytest.raises(NavalsimError):
        Invitation.read(text)


@pytest.mark.parametrize("separator", ["\r\n> ", "\n>> ", "\u200b", "\xad"])
def test_invitation_parses_with_line_breaks_and_reply_prefixes(separator):
    pasted = f"> wss://localhost/{separator}my%20rooms#{KEY[:9]}{separator}{KEY[9:]}"
    assert Invitation.read(pasted) == Invitation("wss://localhost/my%20rooms", KEY)
