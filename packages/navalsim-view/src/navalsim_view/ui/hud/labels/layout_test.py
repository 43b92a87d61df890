import itertools

from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.hud.labels.layout import LabelLayout, LabelRequest

BOUNDS = Rect(0, 0, 1280, 720)


def generate_layouts(gaps, get_obstacles=lambda _: []):
    """Yield (requests, labels) at 20 Hz for two distant ships, separated by each of `gaps` in turn."""
    layout = LabelLayout()
    for frame, gap in enumerate(gaps):
        requests = {
            index: LabelRequest(Rect(400 + index * gap, 200, 20, 30), "", (160, 20)) for index in (0, 1)
        }
        yield requests, layout.arrange(frame / 20, BOUNDS, requests, [], get_obstacles(frame))


def test_displaced_label_does_not_oscillate():
    offsets = set()
    for requests, labels in generate_layouts([150, 170] * 100):
        assert not labels[0].rect.overlaps(labels[1].rect)
        offsets.add((labels[1].rect.x - requests[1].anchor.x, labels[1].rect.y))
    assert len(offsets) == 1


def test_obstructed_label_fades_out_then_in_at_new_slot():
    history = [labels.get(1) for _, labels in generate_layouts(200 - frame / 4 for frame in range(300))]
    opacities = [label.opacity if label else 0 for label in history]
    assert opacities[0] == opacities[-1] == 1
    assert min(opacities) < 0.01
    assert max(abs(after - before) for before, after in itertools.pairwise(opacities)) < 0.21


def test_label_returns_to_preferred_slot_when_free():
    *_, (requests, labels) = generate_layouts([50] + [300] * 200)
    assert labels[1].rect.centre[0] == requests[1].anchor.centre[0]
    assert labels[1].rect.y == labels[0].rect.y


def test_label_moves_off_overlapping_ship():
    ship_rect = Rect(630, 120, 160, 70)
    (_, first), *_, (_, last) = generate_layouts([300] * 40, lambda frame: [ship_rect] * (frame > 0))
    assert first[1].rect.overlaps(ship_rect)
    assert not last[1].rect.overlaps(ship_rect)


def test_labels_of_line_seen_from_astern_keep_order_of_ships():
    ship_rects = [
        Rect(660 - 18 * index, 300 + 42 * index, 24 + 8 * index, 60 + 14 * index) for index in range(4)
    ]
    requests = {
        index: LabelRequest(rect, "", (140 if index == 1 else 45, 20))
        for index, rect in enumerate(ship_rects)
    }
    labels = LabelLayout().arrange(0, BOUNDS, requests, ship_rects[:1], ship_rects[1:])
    assert sorted(labels, key=lambda index: labels[index].rect.y) == [0, 1, 2, 3]
