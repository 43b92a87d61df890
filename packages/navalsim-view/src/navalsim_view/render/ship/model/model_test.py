import numpy as np
import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from navalsim_core import load_rules
from navalsim_view.render.ship import guns
from navalsim_view.render.ship.geometry.hull_surface import HullSurface, compute_outline
from navalsim_view.render.ship.livery import texture_layout
from navalsim_view.render.ship.livery.texture_generator import generate_liveries
from navalsim_view.render.ship.model.model import Model
from navalsim_view.testing.posed_ships import create_ship_file, mark_as_guess

CLASSES = load_rules().under("extended").classes
parametrize_classes = pytest.mark.parametrize("particulars", CLASSES.values(), ids=CLASSES)


@parametrize_classes
def test_side_texture_has_one_port_per_gun(particulars):
    side = np.asarray(generate_liveries(HullSurface.from_class(particulars))[0])[
        : texture_layout.OUTSIDE.height
    ]
    _, port_count = ndimage.label(side[..., :3].max(axis=-1) <= 255 * max(texture_layout.SHADE))
    assert port_count == particulars.gun_count // 2


@parametrize_classes
def test_gun_mount_positions_match_class_data(particulars):
    hull = HullSurface.from_class(particulars)
    x, y, z, _ = guns.pack_mounts(hull)["port"].T
    assert y == pytest.approx([gun.along_m for gun in particulars.guns], abs=0.05)
    assert z - hull.get_sheer_m(y) == pytest.approx([gun.height_m for gun in particulars.guns], abs=0.05)
    assert (x > 0).tolist() == [gun.battery == "starboard" for gun in particulars.guns]
    assert np.all(np.abs(x) > 0.25 * particulars.beam_m)


@parametrize_classes
def test_outline_matches_class_length_and_beam(particulars):
    assert np.ptp(compute_outline(particulars), axis=0) == pytest.approx(
        [particulars.beam_m, particulars.length_m]
    )


@parametrize_classes
def test_far_lod_has_fewer_triangles_and_same_extent(particulars):
    model = Model.from_class(particulars)
    for part in ("solid", "sail", "staysail", "rope"):
        near, far = (getattr(meshes, part) for meshes in (model.near, model.far))
        assert 0 < len(far.triangles) < 0.8 * len(near.triangles), part
    near_m, far_m = (np.ptp(meshes.solid.vertices["position"], axis=0) for meshes in (model.near, model.far))
    assert far_m == pytest.approx(near_m, rel=0.1)


@pytest.mark.parametrize("name", ["frigate", "cutter"])
def test_rig_without_proportions_uses_defaults(name):
    model = Model.from_class(evolve(CLASSES[name], rig="new", spars={}))
    assert np.array_equal(model.far.solid.vertices, Model.from_class(CLASSES[name]).far.solid.vertices)


@settings(max_examples=30)
@given(
    rig=st.sampled_from(["square", "cutter"]),
    masts=st.integers(1, 3),
    decks=st.dictionaries(
        st.sampled_from(["lower", "middle", "upper", "quarterdeck", "forecastle"]),
        st.tuples(st.integers(1, 80), st.sampled_from([2, 30])),
        min_size=1,
    ),
    length_ft=st.integers(20, 400),
    beam_ft=st.integers(5, 100),
    draught_ft=st.integers(1, 50),
    mast_height_ft=st.integers(20, 400),
)
def test_any_valid_class_builds_finite_meshes(**dimensions):
    particulars = load_rules({"ships": {"stranger": create_ship_file(**dimensions)}}).classes["stranger"]
    model = Model.from_class(particulars)
    generate_liveries(model.hull)
    for rows in (
        model.near.solid.vertices,
        model.near.sail.vertices,
        model.near.staysail.vertices,
        model.near.rope.vertices,
        guns.pack_mounts(model.hull),
    ):
        assert np.isfinite(rows.view("f4")).all()


SPAR_LIMITS = {"masthead": (0, 1), "mast_abaft_stem": (0, 1), "gaff_peak_deg": (0, 90)}


def assert_finite(model):
    for mesh in (model.near.solid, model.near.sail, model.near.staysail, model.near.rope):
        assert np.isfinite(mesh.vertices.view("f4")).all()


@pytest.mark.parametrize(
    ("name", "spar"), [(name, spar) for name in ("cutter", "brig", "frigate") for spar in CLASSES[name].spars]
)
def test_model_is_finite_with_one_proportion_at_its_limit(name, spar):
    for value in SPAR_LIMITS.get(spar, (0.01, 10)):
        rules = load_rules({"spars": {"rigs": {CLASSES[name].rig: {spar: mark_as_guess(value)}}}})
        assert_finite(Model.from_class(rules.classes[name]))


@settings(max_examples=20)
@given(name=st.sampled_from(["cutter", "brig", "frigate"]), data=st.data())
def test_model_is_finite_with_all_proportions_at_their_limits(name, data):
    limits = {spar: st.sampled_from(SPAR_LIMITS.get(spar, (0.01, 10))) for spar in CLASSES[name].spars}
    assert_finite(Model.from_class(evolve(CLASSES[name], spars=data.draw(st.fixed_dictionaries(limits)))))
