"""The `navalsim-studio` command line. Rendering is imported lazily, so `check` needs no studio extra."""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import click
from attrs import evolve

from navalsim_core import NavalsimError, Scene, __version__, load_rules
from navalsim_tools.cli_base import (
    ToolGroup,
    combine_options,
    format_example,
    make_data_option,
)
from navalsim_tools.console import compile_simulation, create_progress, print_line
from navalsim_tools.data_files import DataDirectories, list_data_files
from navalsim_tools.outputs import check_suffix, write_outputs
from navalsim_tools.studio import checkpoints
from navalsim_tools.studio.edit_list import EditList
from navalsim_tools.studio.render_settings import DRAFT, EDGE_PIXELS, MAX_PIXELS, RenderSettings, Size
from navalsim_tools.studio.timeline import build_timeline

SCREENS = ("hud", "signals", "pause", "controls", "builder")
QUALITIES = ("low", "medium", "high")

_IMAGE_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}
_LOSSY_QUALITY = 88
_MAX_VIDEO_S = 4 * 3600
_MIN_BITRATE = 20_000


def _parse_size(_context: click.Context, _option: click.Parameter, text: str | None) -> Size | None:
    if text is None:
        return None
    if not (match := re.fullmatch(r"\s*(\d{1,9})\s*[x×]\s*(\d{1,9})\s*", text.lower())):
        raise click.BadParameter(f"write a width and a height, such as 1280x720, not {text!r}")
    width, height = int(match[1]), int(match[2])
    if width not in EDGE_PIXELS or height not in EDGE_PIXELS or width * height > MAX_PIXELS:
        raise click.BadParameter(f"choose from 16x16 to 4096x2160, or the same in portrait, not {text!r}")
    return width, height


_version_option = click.version_option(__version__, prog_name="navalsim-studio")
_data_option = make_data_option(
    "Overlay the built-in rules with these directories in order, and use them in place of a record's own.",
    click.Path(path_type=Path),
)


_render_options = combine_options(
    click.argument("path", metavar="SCENE", type=Path),
    click.option("-o", "--output", required=True, type=Path, metavar="FILE", help="Where to write it."),
    click.option("--size", callback=_parse_size, metavar="WxH", help="Up to 4096x2160.  [default: 1280x720]"),
    click.option("--quality", type=click.Choice(QUALITIES, case_sensitive=False), help="[default: high]"),
    click.option(
        "--supersample",
        type=click.IntRange(1, 4),
        help="Draw this many times as large and average down.  [default: 2 for a bare still, else 1]",
    ),
    click.option(
        "--screen",
        type=click.Choice(SCREENS, case_sensitive=False),
        is_flag=False,
        flag_value="hud",
        help="Include the game's HUD, or the screen that you name.",
    ),
    _data_option,
    _version_option,
)


@click.group(
    cls=ToolGroup, epilog=format_example("navalsim-studio still scenes/rake.toml --at 60 -o rake.png")
)
@_version_option
def main() -> None:
    """Render a scene or a recorded battle, with the game's own simulation and renderer."""


@main.command(
    "still",
    epilog=format_example("navalsim-studio still scenes/rake.toml --at 60 --size 3840x2160 -o rake.jpg"),
)
@click.option("--at", "at_s", required=True, type=float, metavar="SECONDS", help="The battle's time.")
@_render_options
def render_still(at_s: float, path: Path, output: Path, data: DataDirectories, **options: Any) -> None:
    """Render one frame of SCENE as a PNG, a JPEG or a WebP."""
    scene = _load_scene(path, data)
    _validate_time(path, scene, "--at", at_s)
    image_format = _get_image_format(output)
    settings = RenderSettings(supersample=1 if options["screen"] else 2).with_options(options)
    with _require_studio_extra():
        from navalsim_tools.studio.frame_renderer import render_frames
    with write_outputs([output], [path, *list_data_files(data)]) as [temp_path]:
        _prepare_scene(path, scene, at_s)
        [image] = render_frames(scene, [at_s], settings)
        image.save(temp_path, image_format, quality=_LOSSY_QUALITY)


@main.command(
    "video",
    epilog=format_example("navalsim-studio video fight.json --from 120 --to 150 --screen -o fight.mp4"),
)
@click.option("--draft", is_flag=True, help="Small and quick: 480x270, low quality, 10 frames a second.")
@click.option("--from", "from_s", default=0.0, metavar="SECONDS", help="Start at this time in the battle.")
@click.option("--to", "to_s", type=float, metavar="SECONDS", help="Stop at this time in the battle.")
@click.option("--fps", type=click.IntRange(1, 120), help="Frames a second.  [default: 30]")
@click.option("--megabytes", type=click.IntRange(1, 1000), help="Compress harder, to keep under this size.")
@click.option("--sound", is_flag=True, help="Add the game's sound.")
@_render_options
def render_video(
    draft: bool,
    from_s: float,
    to_s: float | None,
    fps: int | None,
    megabytes: int | None,
    sound: bool,
    path: Path,
    output: Path,
    data: DataDirectories,
    **options: Any,
) -> None:
    """Render SCENE as an H.264 MP4, which is silent without --sound."""
    scene = _load_scene(path, data)
    to_s, fps = scene.duration_s if to_s is None else to_s, fps or (10 if draft else 30)
    _validate_time(path, scene, "--from", from_s)
    _validate_time(path, scene, "--to", to_s)
    edit_list = EditList.from_scene(scene, from_s, to_s)
    settings = (DRAFT if draft else RenderSettings()).with_options(options)
    _check_video(path, output, edit_list, fps, settings.size)
    with _require_studio_extra():
        from navalsim_tools.studio.frame_renderer import render_frames
        from navalsim_tools.studio.mp4 import compute_max_bitrate, encode_video
        from navalsim_tools.studio.soundtrack import render_soundtrack
    max_bitrate = megabytes and compute_max_bitrate(megabytes, edit_list.length_s, sound)
    if max_bitrate is not None and max_bitrate < _MIN_BITRATE:
        raise NavalsimError(f"{output}: {edit_list.length_s:g} s will not fit in {megabytes} MB; allow more")
    with write_outputs([output], [path, *list_data_files(data)]) as [temp_path]:
        _prepare_scene(path, scene, to_s)
        # Closing the generator releases the graphics context, even after an error.
        with (
            closing(render_frames(scene, edit_list.iter_times_s(fps), settings)) as frames,
            create_progress(transient=False) as bar,
        ):
            tracked_frames = bar.track(frames, edit_list.count_frames(fps), description="Rendering")
            audio = render_soundtrack(scene, edit_list) if sound else None
            encode_video(temp_path, tracked_frames, settings.size, fps, max_bitrate, audio)


@main.command("plan", epilog=format_example("navalsim-studio plan scenes/trailer.toml -o plan.png"))
@click.argument("path", metavar="SCENE", type=Path)
@click.option("-o", "--output", required=True, type=Path, metavar="FILE", help="Where to write the image.")
@_data_option
@_version_option
def plan_scene(path: Path, output: Path, data: DataDirectories) -> None:
    """Print the timeline of SCENE, and plot its ship tracks and camera path beside a contact sheet."""
    scene, image_format = _load_scene(path, data), _get_image_format(output)
    edit_list = EditList.from_scene(scene, 0, scene.duration_s)
    with _require_studio_extra():
        from navalsim_tools.studio import camera_check, storyboard
    with write_outputs([output], [path, *list_data_files(data)]) as [temp_path]:
        _prepare_scene(path, scene, scene.duration_s)
        if not (samples := camera_check.sample_camera(scene)):
            raise NavalsimError(f"{path}: no frames are left to film; skip less, or lengthen duration_s")
        events = build_timeline(scene)
        storyboard.save_storyboard(temp_path, image_format, scene, events, samples)
    print_line(f"{'Battle':>9}  {'Film':>9}" if events else "No gun fires, and no ship strikes.")
    for event in events:
        video_s = edit_list.to_video_time_s(event.time_s)
        video_time = "skipped" if video_s is None else f"{video_s:.1f} s"
        print_line(f"{event.time_s:7.1f} s  {video_time:>9}  {event.text}")
    _print_warnings(path, camera_check.format_warnings(samples))


@main.command("check", epilog=format_example("navalsim-studio check scenes/*.toml"))
@click.argument("paths", metavar="SCENE...", nargs=-1, required=True, type=Path)
@click.option("--pin", is_flag=True, help="Write new pins into each scene, from the current simulation.")
@_data_option
@_version_option
def check_scenes(paths: tuple[Path, ...], pin: bool, data: DataDirectories) -> None:
    """Simulate scenes without graphics, and compare them with their pinned positions and digests.

    Exits with 1 if any scene differs or cannot be read. A camera that is inside rigging, or has its subject
    out of frame, causes only a warning.
    """
    rules, failed = load_rules(data) if data else None, False
    for path in paths:
        try:
            scene = Scene.load(path, rules)
            compile_simulation()
            if pin:
                print_line(checkpoints.update_checkpoints(path, scene, with_data=bool(data)))
            else:
                print_line(checkpoints.verify_checkpoints(path, scene))
            _print_warnings(path, _find_camera_warnings(scene))
        except NavalsimError as error:
            print_line(f"Error: {error}", err=True)
            failed = True
    raise SystemExit(int(failed))


def _find_camera_warnings(scene: Scene) -> Iterable[str]:
    """Return the camera warnings for `scene`; none without keys, since it then uses the game's camera."""
    if not scene.camera:
        return []
    try:
        from navalsim_tools.studio import camera_check
    except ModuleNotFoundError:
        return ["its camera is not checked without the studio extra"]
    return camera_check.format_warnings(camera_check.sample_camera(scene))


def _print_warnings(path: Path, messages: Iterable[str]) -> None:
    for message in messages:
        print_line(f"Warning: {path}: {message}", err=True)


def _load_scene(path: Path, data: DataDirectories) -> Scene:
    scene = Scene.load(path, load_rules(data) if data else None)
    if not scene.setup.ships:
        raise NavalsimError(f"{path}: ships: there is nothing to film; add a ship")
    return scene


def _get_image_format(output: Path) -> str:
    return _IMAGE_FORMATS[check_suffix(output, _IMAGE_FORMATS)]


def _validate_time(path: Path, scene: Scene, option: str, time_s: float) -> None:
    if not 0 <= time_s <= scene.duration_s:
        raise NavalsimError(
            f"{path}: {option} {time_s:g} is outside the scene; choose from 0 to {scene.duration_s:g}"
        )


def _check_video(path: Path, output: Path, edit_list: EditList, fps: int, size: Size) -> None:
    check_suffix(output, [".mp4"])
    if size[0] % 2 or size[1] % 2:
        raise NavalsimError(f"--size {size[0]}x{size[1]}: browsers need an even width and height")
    if not edit_list.count_frames(fps):
        raise NavalsimError(f"{path}: no frames are left to film; skip less, or widen --from and --to")
    if edit_list.length_s > _MAX_VIDEO_S:
        hours = f"{edit_list.length_s / 3600:.1f} hours, and the limit is {_MAX_VIDEO_S // 3600}"
        raise NavalsimError(f"{path}: the video would last {hours}; choose a part with --from and --to")


@contextmanager
def _require_studio_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise NavalsimError(
            f"drawing needs {error.name}, from the studio extra; in a checkout of navalsim, run: "
            'pip install ./packages/navalsim-view "./packages/navalsim-tools[studio]"'
        ) from None


def _prepare_scene(path: Path, scene: Scene, until_s: float) -> None:
    """Compile the simulation, and warn if `scene` diverges from its pins up to `until_s`."""
    compile_simulation()
    pin_count = sum(pin.at_s < until_s for pin in scene.pins)
    if (differs_s := evolve(scene, pins=scene.pins[: pin_count + 1]).first_difference_s()) is not None:
        release_note = f" under release {scene.release}" if scene.release else ""
        _print_warnings(path, [f"by {differs_s:g} s this is not the fight that was pinned{release_note}"])
