"""Messages from the event collector to the mixer. They are plain data, pickled between processes."""

from typing import Literal, NamedTuple

Voice = Literal[
    "long",
    "carronade",
    "passing",
    "splash",
    "pierced",
    "glanced",
    "canvas",
    "contact",
    "chain",
    "mast",
    "wreck",
    "creak",
    "axes",
    "grapnels",
    "melee",
    "cheer",
]


class Cue(NamedTuple):
    """One sound, with its parameters at the listener's position."""

    voice: Voice
    seed: int
    pounds: float
    """Weight of the ball, or of both balls for double shot."""
    distance_m: float = 0.0
    pan: float = 0.0
    """From -1 on the left to 1 on the right."""
    delay_s: float = 0.0
    """Real time from its `AudioFrame` to the start of the sound."""
    crack_s: float = 0.0
    """Duration of a passing ball's shock wave, or 0 if the ball is subsonic."""


class AmbienceLevels(NamedTuple):
    """Levels of the continuous sounds: 0 is silent, and 1 is a fresh breeze or the reference speed."""

    sea: float = 0.0
    wind: float = 0.0
    wash: float = 0.0
    """Water along the hull."""
    shiver: float = 0.0
    wind_pan: float = 0.0
    gusty: bool = False
    """True if `wind` already includes simulated gusts, so that less modulation is added."""


class AudioFrame(NamedTuple):
    """One frame's update for the mixer. The default value pauses playback."""

    volume: float = 0.0
    ambience: AmbienceLevels = AmbienceLevels()
    cues: tuple[Cue, ...] = ()
    cut: bool = False
    """True after a time discontinuity. The mixer then discards all active sounds."""
