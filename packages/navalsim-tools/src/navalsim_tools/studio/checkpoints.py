"""Verification and regeneration of a scene's checkpoints (`pins`). Neither needs graphics."""

import math
from itertools import count
from pathlib import Path

import tomlkit

from navalsim_core import NavalsimError, Pin, Rules, Scene, write_atomically

_MIN_PIN_FORMAT = 2
"""The first scene format whose digests use the current algorithm."""
_TOML_PIN_COUNT = 3
"""The number of pins in a TOML scene, kept low because people edit those files."""


def verify_checkpoints(path: Path, scene: Scene) -> str:
    """Simulate `scene` and return a status message, raising `NavalsimError` if it differs from a pin."""
    if not scene.pins:
        scene.pinned([scene.duration_s])
        return f"{path}: runs, but has no pins to check; add them with --pin"
    current = scene.pinned(pin.at_s for pin in scene.pins)
    for expected, actual in zip(scene.pins, current.pins, strict=True):
        if expected.places != actual.places or not (expected.places_only or expected.digest == actual.digest):
            origins = []
            if scene.sim != current.sim:
                origins.append(f"pinned under sim {scene.sim}, and this is {current.sim}")
            if scene.release not in (None, current.release):
                origins.append(f"release {scene.release} replays it exactly")
            versions = f" ({'; '.join(origins)})" if origins else ""
            fix = "" if _is_foreign_record(scene, current) else "; if that is meant, pin it again with --pin"
            raise NavalsimError(
                f"{path}: differs at {expected.at_s:g} s{versions}: "
                f"{_describe_difference(expected, actual)}{fix}"
            )
    return f"{path}: meets its pins, to {scene.pins[-1].at_s:g} s"


def update_checkpoints(path: Path, scene: Scene, *, with_data: bool) -> str:
    """Rewrite the pins in `path`. TOML keeps its comments and layout; JSON is backed up if data is lost."""
    end_s = scene.duration_s
    if path.suffix.lower() == ".toml":
        times_s = {end_s * part // _TOML_PIN_COUNT for part in range(1, _TOML_PIN_COUNT)}
        _write_toml(path, scene.pinned({*times_s, end_s}))
        return f"{path}: pinned"
    pinned = scene.pinned({min(pin.at_s, end_s) for pin in scene.pins} | {end_s})
    if not with_data and _is_foreign_record(scene, pinned) and scene.first_difference_s() is not None:
        raise NavalsimError(
            f"{path}: not pinned, because this release simulates a different battle from the recorded one; "
            f"replay it with release {scene.release}"
        )
    rules_changed = with_data and _load_embedded_rules(path) != Scene.from_json(pinned.to_json()).rules
    backup_path = _write_backup(path) if rules_changed or not set(scene.pins) <= set(pinned.pins) else None
    pinned.save(path)
    rules_notice = ", and its rules are now those of --data" if rules_changed else ""
    return f"{path}: pinned{rules_notice}" + (f"; the previous file is {backup_path}" if backup_path else "")


def _is_foreign_record(scene: Scene, pinned: Scene) -> bool:
    """Return whether `scene` is a record from another `sim`, or from another release's live captains."""
    other_captains = scene.release != pinned.release and not scene.captain_commands.until_s
    is_record = scene.rules is not None and scene.release is not None
    return is_record and (scene.sim != pinned.sim or other_captains)


def _load_embedded_rules(path: Path) -> Rules | None:
    try:
        return Scene.load(path).rules
    except NavalsimError:  # the file loads only with --data
        return None


def _write_backup(path: Path) -> Path:
    candidates = (path.with_stem(f"{path.stem}-old{number if number > 1 else ''}") for number in count(1))
    backup_path = next(candidate for candidate in candidates if not candidate.exists())
    with write_atomically(backup_path) as temp_path:
        temp_path.write_bytes(path.read_bytes())
    return backup_path


def _describe_difference(expected: Pin, actual: Pin) -> str:
    if len(expected.places) != len(actual.places):
        return f"the count of ships was {len(expected.places)} and is {len(actual.places)}"
    pairs = list(enumerate(zip(expected.places, actual.places, strict=True)))
    offsets = [
        (math.dist(old[:2], new[:2]), new[2] - old[2], ship) for ship, (old, new) in pairs if old != new
    ]
    if not offsets:
        return "the ships are in their places, but the digest has changed"
    metres, degrees, ship = max(offsets)
    return f"ship {ship} is {metres:.2f} m and {abs(math.remainder(degrees, 360)):.2f} degrees from its place"


def _write_toml(path: Path, scene: Scene) -> None:
    with write_atomically(path) as temp_path:
        document = tomlkit.parse(path.read_text(encoding="utf-8-sig"))
        document["format"] = max(document["format"], _MIN_PIN_FORMAT)
        document["sim"], document["release"] = scene.sim, scene.release
        document["pins"] = [
            {"at_s": pin.at_s, "digest": pin.digest, "places": pin.places} for pin in scene.pins
        ]
        temp_path.write_text(tomlkit.dumps(document), encoding="utf-8")
