"""Write docs/reference/controls.md from the game's own bindings."""

from _pages import REFERENCE, format_table, write_page

from navalsim_view.input.bindings import GROUPS

PATH = REFERENCE / "controls.md"

HEADER = """\
<!-- Made by scripts/docs/controls.py from the game's bindings. -->

# Controls

Letter keys go by their place on a US keyboard. Shift, Ctrl and Caps Lock change nothing. The
[player's manual](../playing.md) shows the keys in use.
"""


def generate_text() -> str:
    lines = [HEADER]
    for group in GROUPS:
        rows = [
            (" ".join(f"<kbd>{key}</kbd>" for key in row.keys) or row.gesture, row.label)
            for row in group.rows
        ]
        lines += [f"## {group.title}", "", format_table(("Keys", "What they do"), rows), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    write_page(PATH, generate_text())
