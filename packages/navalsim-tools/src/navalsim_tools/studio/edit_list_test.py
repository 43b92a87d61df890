import pytest

from navalsim_core import Scene, Setup, Stretch
from navalsim_tools.studio.edit_list import EditList

SCENE = Scene(
    setup=Setup([]),
    duration_s=30,
    stretches=[Stretch(2, 10, skip=True), Stretch(10, 11, speed=0.25), Stretch(12, 28, speed=8)],
)


def test_stretches_are_skipped_slowed_and_sped_up():
    edit_list = EditList.from_scene(SCENE, 0, 30)
    assert list(edit_list.iter_times_s(fps=1)) == [0, 1, 10, 10.25, 10.5, 10.75, 11, 12, 20, 28, 29]
    assert (edit_list.length_s, edit_list.count_frames(fps=30)) == (11, 330)


def test_time_range_preserves_stretches():
    assert list(EditList.from_scene(SCENE, 10.5, 20).iter_times_s(fps=1)) == [10.5, 10.75, 11, 12]
    assert EditList.from_scene(SCENE, 3, 9).count_frames(fps=30) == 0


@pytest.mark.parametrize("fps", [24, 30, 60])
def test_no_frame_falls_in_a_skipped_stretch(fps):
    skips = [Stretch(start + 0.1 * start, start * 1.1 + 0.7, skip=True) for start in range(20)]
    for time_s in EditList.from_scene(
        Scene(setup=Setup([]), duration_s=30, stretches=skips), 0, 30
    ).iter_times_s(fps):
        assert not any(skip.from_s <= time_s < skip.to_s for skip in skips)
