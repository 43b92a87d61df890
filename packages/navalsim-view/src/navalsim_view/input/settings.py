"""The player's settings, which are the content of a profile's `settings.json`."""

from attrs import Factory, define

from navalsim_core import NavalsimError
from navalsim_view.input.key_bindings import KeyBindings

MAX_VOLUME = 100
UI_SCALES_PERCENT = range(75, 201, 25)
QUALITY_NAMES = ("low", "medium", "high")


@define
class Settings:
    quality: str = ""
    """One of `QUALITY_NAMES`, or empty for the default of the window's renderer."""
    volume: int = 80
    """From 0 to `MAX_VOLUME`."""
    muted: bool = False
    shake: bool = True
    """True if hits shake the camera."""
    hints: bool = True
    rings: bool = True
    minimap: bool = True
    collision_warning: bool = True
    full_screen: bool = False
    ui_scale_percent: int = 100
    keys: dict[str, tuple[str, ...]] = Factory(dict)
    """The keys of each action that the player has rebound, by the action's name."""

    def __attrs_post_init__(self) -> None:
        self.quality = self.quality.lower()
        if self.quality not in ("", *QUALITY_NAMES):
            raise NavalsimError(f"quality is {self.quality!r}; expected one of {', '.join(QUALITY_NAMES)}")
        self.keys = KeyBindings.from_settings(self.keys).to_settings()
        limits = {
            "volume": (0, MAX_VOLUME),
            "ui_scale_percent": (UI_SCALES_PERCENT[0], UI_SCALES_PERCENT[-1]),
        }
        for name, (minimum, maximum) in limits.items():
            if not minimum <= getattr(self, name) <= maximum:
                raise NavalsimError(f"{name} is {getattr(self, name)}; expected {minimum} to {maximum}")
