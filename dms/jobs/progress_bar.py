"""A job's progress as a bar on standard error."""

from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from dms.jobs.kinds import Progress


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Draws only on a terminal."""
    with tqdm(total=1, disable=None, leave=False, bar_format="{desc} {percentage:3.0f}% {bar} {elapsed}") as bar:

        def show(share: float, step: str) -> None:
            bar.set_description_str(str(step), refresh=False)
            bar.update(share - bar.n)

        yield show
