"""The signal list, and below it the active signal and the ships that have answered."""

from navalsim_core import Snapshot, list_signals
from navalsim_view.input.bindings import Action
from navalsim_view.render.ship.flags import signal_flags
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import RIGHT, DrawContext, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.hud.view_model import RoomStatus
from navalsim_view.ui.widgets import indicators, strings

WIDTH = 264

_PAD = 10
_HEADER_HEIGHT, _ROW_HEIGHT, _FOOTER_HEIGHT = 28, 36, 30
_ANSWER_HEIGHT = 19
_FLAG_HEIGHT = 14


def draw_signals(
    ui: DrawList,
    x: float,
    y: float,
    snapshot: Snapshot,
    side: str,
    cursor: int | None,
    room: RoomStatus | None = None,
) -> Rect:
    """Draw the list unless `cursor` is None, and the answers to any active signal. Return their bounds."""
    squadron, top = snapshot.squadron(side), y
    names = room.names if room else {}
    recipients = [
        index for index in names if index != squadron.flagship and snapshot.ships[index].side == side
    ]
    if cursor is not None:
        signals = list_signals(snapshot)
        rows = [
            Rect(x, y + _HEADER_HEIGHT + _ROW_HEIGHT * row, WIDTH, _ROW_HEIGHT) for row in range(len(signals))
        ]
        hovered = [ui.add_button(("signal", row), rect) for row, rect in enumerate(rows)]
        ui.draw_cached(
            x,
            y,
            _draw_list,
            signals,
            cursor,
            tuple(hovered),
            squadron.signal,
            bool(squadron.ships or recipients),
        )
        y = rows[-1].bottom + _FOOTER_HEIGHT + 4
    if squadron.signal and (squadron.ships or recipients) and squadron.flagship is not None:
        answers = tuple(
            (strings.format_name(snapshot.ships[index]), index in squadron.answered)
            for index in squadron.ships
        )
        if cursor is None and answers and squadron.answered == squadron.ships:
            answers = (("All answered", True),)
        flagship = snapshot.ships[squadron.flagship]
        title = ui.truncate_text(strings.format_signal(snapshot, squadron), theme.CAPTION, WIDTH - 4 * _PAD)
        byline = ""
        if flagship.commander != "player":
            admiral = indicators.truncate_name(ui, strings.format_name(flagship), theme.SMALL, WIDTH / 2)
            byline = f"Signalled by {admiral}"
        elif recipients and flagship.index in names:
            byline = f"Requested by {ui.truncate_text(names[flagship.index], theme.SMALL, WIDTH / 2)}"
        ui.draw_cached(x, y, _draw_answers, squadron.signal, title, byline, answers)
        y += _measure_answers(byline, answers)
    return Rect(x, top, WIDTH, y - top)


def _draw_list(
    ctx: DrawContext,
    signals: tuple[str, ...],
    cursor: int,
    hovered: tuple[bool, ...],
    active_signal: str | None,
    has_squadron: bool,
) -> None:
    indicators.draw_panel(
        ctx, Rect(0, 0, WIDTH, _HEADER_HEIGHT + _ROW_HEIGHT * len(signals) + _FOOTER_HEIGHT)
    )
    ctx.draw_text(_PAD, 15, "Signals", theme.CAPTION, theme.BRASS)
    if not has_squadron:
        ctx.draw_text(WIDTH - _PAD, 15, "No ships to answer", theme.SMALL, theme.GREY, RIGHT)
    for row, signal in enumerate(signals):
        rect = Rect(4, _HEADER_HEIGHT + _ROW_HEIGHT * row, WIDTH - 8, _ROW_HEIGHT)
        selected, y = row == cursor, rect.centre[1]
        if selected or hovered[row]:
            ctx.draw_rect(rect, theme.PAPER if selected else theme.TRACK, theme.CORNER)
        _draw_hoist(ctx, _PAD, y, signal_flags.HOISTS[signal])
        ctx.draw_text(
            _PAD + 26, y, strings.SIGNALS[signal], theme.BODY, theme.INK if selected else theme.IVORY
        )
        if signal == active_signal:
            ctx.draw_text(
                WIDTH - _PAD, y, "flying", theme.SMALL, theme.SEPIA if selected else theme.BRASS, RIGHT
            )

    x, y = float(_PAD), _HEADER_HEIGHT + _ROW_HEIGHT * len(signals) + _FOOTER_HEIGHT / 2
    for label, actions in (
        ("Choose", (Action.UP, Action.DOWN)),
        ("Make", (Action.CHOOSE,)),
        ("Close", (Action.SIGNALS,)),
    ):
        x = indicators.draw_keys(ctx, x, y, *actions) + 1
        x += ctx.draw_text(x, y, label, theme.SMALL, theme.GREY) + 10


def _draw_hoist(
    ctx: DrawContext, x: float, centre_y: float, flags: tuple[str, ...], size: float = _FLAG_HEIGHT
) -> None:
    """Draw `flags` in a vertical stack centred on `centre_y`, each `size` points high."""
    width, top = round(signal_flags.ASPECT_RATIO * size), centre_y - len(flags) * (size + 1) / 2
    for index, flag in enumerate(flags):
        y = top + index * (size + 1)
        ctx.draw_rect(Rect(x - 1, y - 1, width + 2, size + 2), theme.SEPIA)
        for colour, corners in signal_flags.DESIGNS[flag]:
            ctx.draw_polygon(x, y, tuple((width * u, size * v) for u, v in corners), (*colour, 1))


def _measure_answers(byline: str, answers: tuple[tuple[str, bool], ...]) -> float:
    return _HEADER_HEIGHT + _ANSWER_HEIGHT * (bool(byline) + (len(answers) + 1) // 2) + 4


def _draw_answers(
    ctx: DrawContext, signal: str, title: str, byline: str, answers: tuple[tuple[str, bool], ...]
) -> None:
    """Draw `signal`, with its `title` and `answers`. `byline` names the sender if that is not the player."""
    indicators.draw_panel(ctx, Rect(0, 0, WIDTH, _measure_answers(byline, answers)))
    ctx.draw_text(_PAD, 15, title, theme.CAPTION, theme.BRASS)
    _draw_hoist(ctx, WIDTH - _PAD - 14, 16, signal_flags.HOISTS[signal], size=11)
    if byline:
        ctx.draw_text(_PAD, _HEADER_HEIGHT + 8, byline, theme.SMALL, theme.GREY)
    for index, (name, answered) in enumerate(answers):
        x = _PAD + index % 2 * (WIDTH / 2 - _PAD)
        y = _HEADER_HEIGHT + _ANSWER_HEIGHT * (bool(byline) + index // 2) + 8
        if answered:
            _draw_hoist(ctx, x, y, (signal_flags.ASSENT,), size=9)
        else:
            ctx.draw_arc(x + 5, y, 4, theme.GREY, width=1)
        label = indicators.truncate_name(ctx, name, theme.SMALL, WIDTH / 2 - _PAD - 20)
        ctx.draw_text(x + 16, y, label, theme.SMALL, theme.IVORY if answered else theme.GREY)
