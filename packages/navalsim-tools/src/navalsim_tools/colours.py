"""The palette that the tools' plots and HTML pages share."""

COLOURS = {
    "ink": "#1d2733",
    "faint": "#66717d",
    "divider": "#ddd6c6",
    "paper": "#fbf8f1",
    "sea": "#e9f0f1",
    "crown": "#b21e24",
    "cabal": "#22496b",
    "gold": "#c8921c",
    "good": "#2e7049",
}
