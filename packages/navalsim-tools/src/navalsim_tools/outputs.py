"""Atomic writing of a command's output files, which must not overwrite its input files."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from navalsim_core import NavalsimError, write_atomically

PLOT_SUFFIXES = (".png", ".svg", ".pdf")


def check_suffix(path: Path, suffixes: Collection[str]) -> str:
    """Return the lower-case suffix of `path`, raising `NavalsimError` unless it is one of `suffixes`."""
    if (suffix := path.suffix.lower()) not in suffixes:
        raise NavalsimError(f"{path}: unsupported file type; end its name with {' or '.join(suffixes)}")
    return suffix


def check_no_overwrite(outputs: Iterable[Path], inputs: Sequence[Path]) -> None:
    """Raise `NavalsimError` if any of `outputs` is the same file as one of `inputs`, even through a link."""
    for output in filter(os.path.exists, outputs):
        if any(output.samefile(path) for path in inputs if path.exists()):
            raise NavalsimError(f"{output}: is one of this command's inputs; name another file to write")


@contextmanager
def write_outputs(outputs: Sequence[Path], inputs: Sequence[Path]) -> Iterator[list[Path]]:
    """Yield a temporary path for each of `outputs`, then commit each. One locked file blocks no other."""
    check_no_overwrite(outputs, inputs)
    with ExitStack() as stack:
        writers = {output: stack.enter_context(ExitStack()) for output in outputs}
        yield [writer.enter_context(write_atomically(output)) for output, writer in writers.items()]
        errors = []
        for writer in writers.values():
            try:
                writer.close()
            except NavalsimError as error:
                errors.append(str(error))
    if errors:
        raise NavalsimError(". ".join(errors))


def make_directory(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise NavalsimError(f"{path}: cannot be created: {error.strerror}; name another directory") from None


def to_shareable_path(path: Path) -> str:
    """Return `path` relative to the working directory, or only its name if it is outside.

    Paths from above the home directory also count as outside, since they can contain the user's name.
    """
    path, working_directory = Path(os.path.abspath(path)), Path.cwd()  # noqa: PTH100
    if path.is_relative_to(working_directory) and working_directory not in Path.home().parents:
        return path.relative_to(working_directory).as_posix()
    return path.name
