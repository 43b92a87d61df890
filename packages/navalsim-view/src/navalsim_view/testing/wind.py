"""A `Wind` for tests that set only some of its fields."""

from navalsim_core import Wind


def create_wind(from_deg=0.0, speed_kn=0.0, sea_m=0.0, *, veered_deg=0.0, risen_kn=0.0, gust_share=0.0):
    return Wind(from_deg, speed_kn, sea_m, veered_deg, risen_kn, gust_share)
