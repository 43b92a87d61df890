"""The weather panel above the compass: mean wind, trend, gusts and staysails."""

from navalsim_core import Ship, Wind
from navalsim_view.input.bindings import Action
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import RIGHT, DrawContext, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.widgets import indicators, strings

WIDTH, HEIGHT = 168, 94
STAYSAILS_ROW = Rect(0, 68, WIDTH, HEIGHT - 68)
"""The panel's last row, relative to its top left corner."""

_LEFT, _RIGHT = 9, WIDTH - 9
_GAUGE = Rect(_LEFT, 36, _RIGHT - _LEFT, 5)
_GAUGE_MAX_KN = 45
_WARNING_MARGIN_KN = 2
"""A rising wind triggers a warning within this margin of `Ship.carry_kn`."""
_MIN_VEER_DEG, _MIN_RISE_KN = 2.0, 0.1
"""The minimum changes per minute that count as a trend."""
_MIN_GUST, _MIN_BLANKETING = 0.12, 0.08
"""The minimum deviations that are labelled, as fractions of the mean wind."""


def draw_weather(ui: DrawList, rect: Rect, wind: Wind, ship: Ship, local_kn: float, commanding: bool) -> None:
    """Draw the panel in `rect`. `local_kn` is the smoothed wind speed at `ship`."""
    x, y = rect[:2]
    hovered = commanding and ui.add_button((Action.STAYSAILS,), STAYSAILS_ROW.translate(x, y))
    ui.draw_cached(x, y, _draw_panel, commanding, hovered)
    ui.draw_cached(x, y, _draw_mean_wind, round(wind.speed_kn), strings.format_bearing(wind.from_deg))
    local, mean, limit = map(_to_gauge_fraction, (local_kn, wind.speed_kn, ship.carry_kn or 0))
    ui.draw_cached(x, y, _draw_gauge, local, mean, limit)
    labels = format_trend(wind), format_gust(wind, ship, local_kn), format_staysails(ship)
    ui.draw_cached(x, y, _draw_labels, *labels)
    if warning := get_warning(wind, ship):
        ui.draw_cached(rect.centre[0], y, indicators.draw_warning, warning, False)


def get_veer_direction(wind: Wind) -> int:
    """Return 1 if `wind` is veering (turning clockwise), -1 if it is backing, else 0."""
    return (wind.veered_deg > _MIN_VEER_DEG) - (wind.veered_deg < -_MIN_VEER_DEG)


def format_trend(wind: Wind) -> str:
    rise = "rising" if wind.risen_kn > _MIN_RISE_KN else "easing" if wind.risen_kn < -_MIN_RISE_KN else ""
    text = ", ".join(filter(None, (("", "veering", "backing")[get_veer_direction(wind)], rise)))
    return text.capitalize() or ("Holding" if wind.gust_share else "Steady")


def format_gust(wind: Wind, ship: Ship, local_kn: float) -> str:
    """Return "blanketed", "gust", "lull" or "", by how `local_kn` differs from the mean of `wind`."""
    if ship.blanketed > _MIN_BLANKETING:
        return "blanketed"
    deviation = local_kn / wind.speed_kn - 1 if wind.speed_kn else 0
    return "gust" if deviation > _MIN_GUST else "lull" if deviation < -_MIN_GUST else ""


def format_staysails(ship: Ship) -> str:
    if ship.staysails == ship.staysails_ordered:
        return "set" if ship.staysails else "furled"
    return "setting" if ship.staysails_ordered else "taking in"


def exceeds_sail_limit(wind: Wind, ship: Ship) -> bool:
    """Return True if `wind` would carry away a topmast of `ship` under more than topsails."""
    return ship.carry_kn is not None and wind.speed_kn > ship.carry_kn


def needs_attention(wind: Wind, ship: Ship) -> bool:
    """Return True if `ship` has a wind warning, is blanketed, or is setting or taking in its staysails."""
    is_blanketed = ship.blanketed > _MIN_BLANKETING
    return bool(get_warning(wind, ship)) or is_blanketed or ship.staysails != ship.staysails_ordered


def get_warning(wind: Wind, ship: Ship) -> str:
    if not ship.active or ship.carry_kn is None:
        return ""
    if exceeds_sail_limit(wind, ship):
        return "Too strong for full sail"
    near_limit = wind.speed_kn > ship.carry_kn - _WARNING_MARGIN_KN and wind.risen_kn > _MIN_RISE_KN
    return "Shorten sail soon" * (near_limit and ship.sail == "full")


def _to_gauge_fraction(speed_kn: float) -> float:
    return indicators.round_gauge(min(speed_kn / _GAUGE_MAX_KN, 1))


def _draw_panel(ctx: DrawContext, commanding: bool, hovered: bool) -> None:
    indicators.draw_panel(ctx, Rect(0, 0, WIDTH, HEIGHT))
    ctx.draw_text(_LEFT, 20, "Wind", theme.CAPTION, theme.BRASS)
    ctx.draw_rect(Rect(_LEFT, STAYSAILS_ROW.y - 1, _RIGHT - _LEFT, 1), theme.TRACK)
    y = STAYSAILS_ROW.centre[1]
    x = indicators.draw_keys(ctx, _LEFT, y, Action.STAYSAILS) + 2 if commanding else _LEFT
    ctx.draw_text(x, y, "Staysails", theme.SMALL, theme.IVORY if hovered else theme.GREY)


def _draw_mean_wind(ctx: DrawContext, speed_kn: int, direction: str) -> None:
    x = 53 + ctx.draw_text(53, 17, f"{speed_kn}", theme.LARGE, theme.IVORY) + 3
    ctx.draw_text(x, 20, "kn", theme.SMALL, theme.GREY)
    ctx.draw_text(_RIGHT, 19, direction, theme.STRONG, theme.IVORY, RIGHT)


def _draw_gauge(ctx: DrawContext, local: float, mean: float, limit: float) -> None:
    """Draw a bar to `local`, a tick at `mean`, and a line from the full-sail `limit` up. All are 0 to 1."""
    indicators.draw_gauge(ctx, _GAUGE, local)
    if limit:
        x = _GAUGE.x + limit * _GAUGE.width
        ctx.draw_rect(Rect(x, _GAUGE.bottom + 1, _GAUGE.right - x, 2), theme.WARNING)
    ctx.draw_rect(Rect(_GAUGE.x + mean * _GAUGE.width - 1, _GAUGE.y - 3, 2, _GAUGE.height + 6), theme.IVORY)


def _draw_labels(ctx: DrawContext, trend: str, gust: str, staysails: str) -> None:
    colour = theme.CAUTION if gust == "blanketed" else theme.GREY
    width = _RIGHT - _LEFT - ctx.draw_text(_RIGHT, 55, gust, theme.SMALL, colour, RIGHT) - 3
    ctx.draw_text(_LEFT, 55, ctx.truncate_text(trend, theme.SMALL, width), theme.SMALL, theme.IVORY)
    colour = theme.IVORY if staysails == "furled" else theme.BRASS
    ctx.draw_text(_RIGHT, STAYSAILS_ROW.centre[1], staysails, theme.SMALL, colour, RIGHT)
