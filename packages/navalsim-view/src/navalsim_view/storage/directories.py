"""Where the game keeps the user's files."""

import os
from pathlib import Path

import platformdirs


def get_home_directory() -> Path:
    """Return `NAVALSIM_HOME` if it is set, and otherwise the platform's data directory for the user."""
    override = os.environ.get("NAVALSIM_HOME")
    return (
        Path(override).expanduser() if override else platformdirs.user_data_path("navalsim", appauthor=False)
    )
