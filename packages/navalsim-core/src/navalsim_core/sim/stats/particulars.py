"""Stats for a ship's dimensions, hitboxes and hit effects."""

from navalsim_core.sim.runtime.structs import Struct
from navalsim_core.sim.stats.declaration import stat


class Particulars(Struct):
    length_m: float = stat(20, 400, "Length on the gundeck.", name="length_ft")
    beam_m: float = stat(5, 100, "Maximum breadth.", name="beam_ft")
    draught_m: float = stat(1, 50, "Depth of the keel below the water.", name="draught_ft")
    burthen_kg: float = stat(5, 20_000, "Burthen, used as the ship's mass.", name="burthen_tons")
    side_height_m: float = stat(3, 80, "Height of the rail amidships above the water.", name="side_height_ft")
    side_thickness_m: float = stat(
        0.1, 200, "Oak thickness that a ball must penetrate.", name="side_thickness_in"
    )
    mast_height_m: float = stat(20, 400, "Height of the main truck above the water.", name="mast_height_ft")
    sail_area_m2: float = stat(10, 30_000, "Canvas area under full sail.", name="sail_area_sq_yd")

    bow_share: float = stat(0.01, 0.5, "Fraction of the hull hitbox's length that tapers to the stem.")
    stern_thickness_share: float = stat(0.01, 1, "Stern thickness, relative to the side's.")
    canvas_foot_m: float = stat(0, 30, "Gap between the rail and the canvas.", name="canvas_foot_ft")
    rig_beams: float = stat(0.1, 5, "Width of the rig hitbox, in beams.")
    oak_speed_ms: float = stat(
        10, 5000, "Speed normal to the side at which a ball penetrates one diameter.", name="oak_speed_ft_s"
    )
    swath_m: float = stat(
        0,
        3000,
        "Height of the splinter zone along a ball's path, which is one ball wide.",
        name="swath_ft",
        lever="hit_effect.casualties",
    )
    glance_path_m: float = stat(
        0, 30, "Maximum path length of a ball that does not penetrate.", name="glance_path_ft"
    )
    holed_area_m2: float = stat(
        0, 10_000, "Canvas area lost per rig hit.", name="holed_area_sq_yd", lever="hit_effect.rig_damage"
    )
