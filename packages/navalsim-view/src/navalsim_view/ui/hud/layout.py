"""Computes the rectangle of each HUD element for a window size."""

from functools import lru_cache
from typing import NamedTuple

from navalsim_core import Features
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.hud.instruments import (
    chasers,
    compass,
    masts,
    orders,
    readouts,
    ship_status,
    stations,
    weather,
)

TALLY = Rect(-132, 0, 264, 44)
"""The hit tally's rectangle, relative to the middle of its top edge."""
TAB_HEIGHT = 24
"""The space reserved above or below a panel for its warning tab."""
KEY_HINT_HEIGHT = 26

_NO_FEATURES = Features()


class HudLayout(NamedTuple):
    content: Rect
    compass: Rect
    readouts: Rect
    stations: Rect
    minimap: Rect
    ship_status: Rect
    tally: Rect
    orders: Rect
    """The shot and boarding row, below `stations`. Its height is 0 if neither feature is enabled."""
    masts: Rect
    weather: Rect
    chasers: Rect
    """The chase guns' row, below `orders`. Its height is 0 if there are none."""


@lru_cache(maxsize=4)
def compute_layout(bounds: Rect, features: Features = _NO_FEATURES) -> HudLayout:
    content, diameter = bounds.inset(theme.MARGIN), 2 * compass.RADIUS
    compass_rect = Rect(content.x, content.bottom - diameter, diameter, diameter)
    panel = Rect(compass_rect.right + 4, content.bottom - readouts.HEIGHT, readouts.WIDTH, readouts.HEIGHT)
    orders_height = (orders.HEIGHT + 4) * (features.special_shot or features.boarding)
    orders_bottom = content.bottom - (chasers.HEIGHT + 4) * features.chase_guns
    bar = content.centre_rect(stations.WIDTH, stations.HEIGHT)._replace(
        y=orders_bottom - stations.HEIGHT - orders_height
    )
    return HudLayout(
        content,
        compass_rect,
        panel,
        bar,
        compass_rect._replace(x=content.right - diameter),
        Rect(content.x, content.y, ship_status.WIDTH, ship_status.HEIGHT),
        TALLY.translate(content.centre[0], content.y),
        bar._replace(y=orders_bottom - orders.HEIGHT, height=orders.HEIGHT * bool(orders_height)),
        panel._replace(y=panel.y - 4 - masts.HEIGHT, height=masts.HEIGHT),
        Rect(compass_rect.x, compass_rect.y - TAB_HEIGHT - 4 - weather.HEIGHT, weather.WIDTH, weather.HEIGHT),
        bar._replace(y=content.bottom - chasers.HEIGHT, height=chasers.HEIGHT * features.chase_guns),
    )
