import itertools
import subprocess
import sys
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

from navalsim_core import STEP_S, Battle, Scene
from navalsim_tools.studio import cli, frame_renderer
from navalsim_tools.studio.frame_renderer import sample_states
from navalsim_view.camera.chase import create_chase_camera
from navalsim_view.camera.free_look import FreeLookOffset
from navalsim_view.compositing.offscreen import SCREENS, OffscreenRenderer
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.quality import QUALITIES, Quality

SMALL_OPTIONS = "--size 160x90 --quality low"
GUNS_SCENE = """\
format = 1
duration_s = 103
ships = [
  { ship_class = "frigate", side = "crown", commander = "player", x_m = 0, y_m = 0, heading_deg = 0, frozen = true },
  { ship_class = "brig", side = "cabal", commander = "none", x_m = 100, y_m = 0, heading_deg = 0, frozen = true },
]
commands = [
  { at_s = 0, ship = 0, command = "gun-order", battery = "starboard", order = "load" },
  { at_s = 100, ship = 0, command = "gun-order", battery = "starboard", order = "fire-at-will" },
]
stretches = [{ from_s = 1, to_s = 99.5, skip = true }, { from_s = 99.5, to_s = 102, speed = 0.5 }]
"""  # noqa: E501


def read_pixels(path):
    with Image.open(path) as image:
        return np.asarray(image).astype(int)


def list_files():
    return sorted(path.name for path in Path().iterdir())


def test_option_choices_match_view_screens_and_qualities():
    assert (SCREENS, tuple(QUALITIES)) == (cli.SCREENS, cli.QUALITIES)


def test_time_between_steps_interpolates_adjacent_snapshots(studio):
    times_s = [0, 0, 0.01, 0.15, 0.16, 0.17, 0.2, 41.234]
    for time_s, state in sample_states(Scene.load("duel.toml"), times_s):
        assert state.time_s == pytest.approx(time_s)
        assert state.after.step - state.before.step == (time_s > 0)
        assert 0 < state.blend <= 1


@pytest.mark.needs_gl
def test_still_is_identical_across_processes(studio):
    command_line = f"still duel.toml --at 30.02 {SMALL_OPTIONS} -o"
    assert studio(f"{command_line} first.png").exit_code == 0
    script = "from navalsim_tools.studio.cli import main; main()"
    subprocess.run([sys.executable, "-c", script, *command_line.split(), "second.png"], check=True)
    assert read_pixels("first.png").shape == (90, 160, 3)
    assert np.array_equal(read_pixels("first.png"), read_pixels("second.png"))


@pytest.mark.needs_gl
def test_still_without_supersampling_equals_gameplay_frame(studio):
    battle = Battle.replay(Scene.load("duel.toml"))
    with OffscreenRenderer.open(Quality.from_name("low")) as capture:
        for step in range(round(30 / STEP_S)):
            before = battle.snapshot()
            battle.step()
            if step % 200 == 199:
                state = InterpolatedState(before, battle.snapshot(), 1.0)
                expected = capture.render(state, create_chase_camera(state, 0, FreeLookOffset()), (160, 90))
    studio(f"still duel.toml --at 30 {SMALL_OPTIONS} --supersample 1 -o bare.png")
    assert np.array_equal(read_pixels("bare.png"), np.asarray(expected))

    studio(f"still duel.toml --at 30 {SMALL_OPTIONS} -o smooth.png")
    studio(f"still duel.toml --at 30 {SMALL_OPTIONS} --screen -o hud.png")
    for other in ("smooth.png", "hud.png"):
        assert 0 < np.abs(read_pixels(other) - read_pixels("bare.png")).mean() < 30

    with Path("duel.toml").open("a") as scene:
        scene.write("[[camera]]\nat_s = 0\nchase = 0\nhud = true")
    studio(f"still duel.toml --at 30 {SMALL_OPTIONS} --supersample 1 -o keyed.png")
    assert np.array_equal(read_pixels("keyed.png"), read_pixels("hud.png"))


@pytest.mark.needs_gl
def test_video_of_record_is_browser_compatible_h264(studio):
    battle = Battle.replay(Scene.load("duel.toml"))
    battle.run(seconds=40)
    battle.record().save("fight.json")
    result = studio(f"video fight.json --from 37 --fps 4 {SMALL_OPTIONS} -o fight.mp4")
    assert (result.exit_code, "12/12" in result.stderr) == (0, True)

    with av.open("fight.mp4") as video:
        [stream] = video.streams
        codec = stream.cctx
        assert (codec.name, codec.pix_fmt, stream.average_rate) == ("h264", "yuv420p", 4)
        frames = np.array([frame.to_ndarray(format="rgb24") for frame in video.decode(stream)], int)
    assert frames.shape == (12, 90, 160, 3)
    assert all(np.abs(after - before).mean() > 0.5 for before, after in itertools.pairwise(frames))
    content = Path("fight.mp4").read_bytes()
    assert content.index(b"moov") < content.index(b"mdat")

    studio(f"still fight.json --at 37 {SMALL_OPTIONS} --supersample 1 -o first.png")
    assert frames[0].mean(axis=(0, 1)) == pytest.approx(read_pixels("first.png").mean(axis=(0, 1)), abs=2.5)


@pytest.fixture
def noise_renderer(monkeypatch):
    """A function that replaces rendered frames with noise, which is fast to generate and hard to compress."""

    def patch_renderer(error=None):
        def render_noise(scene, times_s, settings):
            rng = np.random.default_rng(0)
            for _ in times_s:
                yield Image.fromarray(rng.integers(256, size=(*settings.size[::-1], 3), dtype=np.uint8))
            if error:
                raise error

        monkeypatch.setattr(frame_renderer, "render_frames", render_noise)

    return patch_renderer


def test_video_respects_size_limit(studio, noise_renderer):
    noise_renderer()
    studio("video duel.toml --to 4 --draft -o free.mp4")
    studio("video duel.toml --to 4 --draft --megabytes 1 -o small.mp4")
    assert Path("small.mp4").stat().st_size < 1e6 < Path("free.mp4").stat().st_size


def test_audio_counts_toward_size_limit(studio, noise_renderer):
    noise_renderer()
    studio("video duel.toml --to 12 --draft --size 240x136 --megabytes 1 --sound -o small.mp4")
    assert 0.7e6 < Path("small.mp4").stat().st_size < 1e6
    result = studio("video duel.toml --draft --megabytes 1 --sound -o long.mp4")
    assert (result.exit_code, "will not fit" in result.stderr) == (1, True)


def test_audio_stays_in_sync_across_skips_and_slow_motion(studio, noise_renderer):
    noise_renderer()
    Path("guns.toml").write_text(GUNS_SCENE)
    battle = Battle.replay(Scene.load("guns.toml"))
    battle.run(seconds=103)
    fired_s = next(event.time_s for event in battle.snapshot().events if event.kind == "shot")
    assert studio("video guns.toml --draft --size 32x18 --sound -o guns.mp4").exit_code == 0

    with av.open("guns.mp4") as video:
        [stream] = video.streams.audio
        assert (stream.cctx.name, stream.cctx.layout.name) == ("aac", "stereo")
        frames = list(video.decode(stream))
    left, right = sound = np.hstack([frame.to_ndarray() for frame in frames])
    onset_s = frames[0].time + np.argmax(np.abs(right) > 0.3) / stream.cctx.rate
    assert onset_s == pytest.approx(1 + 2 * (fired_s - 99.5), abs=0.2)
    assert len(right) / stream.cctx.rate == pytest.approx(7, abs=0.1)
    assert left.std() < right.std()
    assert np.abs(sound).max() < 1
    assert np.abs(sound[:, -100:]).max() < 0.01


@pytest.mark.parametrize(
    "command_line", ["still duel.toml --at 1 -o old.png", "video duel.toml --to 1 -o old.mp4"]
)
class TestExistingOutputIsPreserved:
    @pytest.fixture(autouse=True)
    def old_output(self, studio, command_line):
        old = Path(command_line.split()[-1])
        old.write_text("old")
        yield
        assert (old.read_text(), list_files()) == ("old", ["duel.toml", old.name])

    def test_on_interrupt(self, studio, noise_renderer, command_line):
        noise_renderer(error=KeyboardInterrupt)
        assert studio(f"{command_line} {SMALL_OPTIONS}").exit_code == 130

    def test_on_full_disk(self, studio, noise_renderer, command_line):
        resource = pytest.importorskip("resource")
        noise_renderer()
        studio("check duel.toml")  # compile first, so that no cache file is written under the limit
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
        try:
            result = studio(f"{command_line} {SMALL_OPTIONS}")
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert result.exit_code == 1
        assert result.stderr.splitlines()[-1].startswith(
            f"Error: {command_line.split()[-1]}: cannot be written"
        )


@pytest.mark.parametrize(
    ("command_line", "message"),
    [
        ("still duel.toml --at 61 -o a.png", "duel.toml: --at 61 is outside the scene; choose from 0 to 60"),
        ("still duel.toml --at nan -o a.png", "duel.toml: --at nan is outside"),
        ("still duel.toml --at 1 -o duel.toml", "duel.toml: unsupported file type; end its name with .png"),
        ("still duel.toml --at 1 -o no/a.png", "no/a.png: cannot be written"),
        ("still duel.toml --at 1 -o a.png --size 3840x2160 --supersample 3", "3840x2160 is too large"),
        ("still other.toml --at 1 -o a.png", "other.toml: cannot be read"),
        ("still duel.toml --at 1 -o a.png --data no", "no: is not a directory"),
        ("video duel.toml -o a.avi", "a.avi: unsupported file type; end its name with .mp4"),
        ("video duel.toml -o a.mp4 --size 641x360", "--size 641x360: browsers need an even width"),
        ("video duel.toml -o a.mp4 --from 9 --to 5", "duel.toml: no frames are left"),
    ],
)
def test_invalid_arguments_print_one_line_before_rendering(studio, noise_renderer, command_line, message):
    noise_renderer(error=AssertionError("it drew"))
    result = studio(command_line)
    assert result.exit_code == 1
    assert result.output.startswith(f"Error: {message}")
    assert (result.output.count("\n"), list_files()) == (1, ["duel.toml"])


@pytest.mark.parametrize("size", ["720p", "8000x100", "4096x4096", "0x0"])
def test_out_of_range_size_is_usage_error(studio, size):
    assert studio(f"still duel.toml --at 1 -o a.png --size {size}").exit_code == 2


def test_rendering_diverged_scene_warns_with_divergence_time(studio, noise_renderer):
    noise_renderer()
    studio("check --pin duel.toml")
    Path("duel.toml").write_text(Path("duel.toml").read_text().replace("position = 0.5", "position = 1"))
    assert not studio(f"still duel.toml --at 10 {SMALL_OPTIONS} -o a.png").stderr
    result = studio(f"still duel.toml --at 30 {SMALL_OPTIONS} -o a.png")
    assert (result.exit_code, "by 40 s this is not the fight" in result.stderr) == (0, True)


def test_video_is_saved_under_new_name_if_output_is_locked(studio, noise_renderer, monkeypatch):
    def raise_permission_error(_source, _target):
        raise PermissionError(13, "Access is denied")

    noise_renderer()
    Path("duel.mp4").write_text("old")
    monkeypatch.setattr(Path, "replace", raise_permission_error)
    result = studio("video duel.toml --to 1 --draft -o duel.mp4")
    assert (result.exit_code, list_files()) == (1, ["duel-new.mp4", "duel.mp4", "duel.toml"])
    assert "duel-new.mp4" in result.stderr
    with av.open("duel-new.mp4") as video:
        assert video.streams[0].frames == 10


@pytest.mark.parametrize(
    "command_line", ["still fight.png --at 1 -o fight.png", "video fight.mp4 --to 1 -o ./fight.mp4"]
)
def test_output_cannot_overwrite_scene_file(studio, noise_renderer, command_line):
    noise_renderer()
    path, scene = command_line.split()[1], Scene.load("duel.toml")
    scene.save(path)
    assert studio(f"{command_line} {SMALL_OPTIONS}").exit_code == 1
    assert Scene.load(path) == scene
