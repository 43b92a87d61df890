"""The HUD, drawn from a `FrameInput` and a `HudViewModel`. Only `HudState` persists between frames."""
