import json
from dataclasses import dataclass

import pytest
from attrs import frozen

from navalsim_core import Decoder, NavalsimError, read_document

WIRE_DECODER = Decoder(exact=True, max_number=100, max_tuple_length=2)


@dataclass
class Message:
    count: int
    name: str = ""
    ranges_m: tuple[float, ...] = ()


@frozen
class Profile:
    name: str
    score: int


def test_only_file_decoder_normalizes_values():
    assert Decoder().decode({"count": 3.0, "name": " Ann "}, Message, "file") == Message(3, "Ann")
    assert WIRE_DECODER.decode({"count": 3, "name": " Ann "}, Message, "wire") == Message(3, " Ann ")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({}, "count is missing"),
        ({"count": 1, "nme": ""}, "unknown key 'nme'; did you mean name"),
        *(
            ({"count": value}, "count: must be a whole number from 0 to 100")
            for value in (3.0, True, -1, 101)
        ),
        ({"count": 1, "ranges_m": [1, float("nan")]}, r"ranges_m\[1\]: must be a number"),
        ({"count": 1, "ranges_m": [1, 2, 3]}, "ranges_m: must have at most 2 entries"),
    ],
)
def test_exact_decoder_error_names_key_path(data, message):
    with pytest.raises(NavalsimError, match=f"^wire: {message}"):
        WIRE_DECODER.decode(data, Message, "wire")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_migrations_may_return_content_or_work_in_place(tmp_path, encoding):
    path = tmp_path / "profile.json"
    path.write_text(json.dumps({"format": 1, "title": "Zoë"}, ensure_ascii=False), encoding)
    migrations = [lambda content: {"name": content["title"]}, lambda content: content.update(score=0)]
    assert read_document(path, Profile, migrations) == Profile("Zoë", 0)
