"""How far a long command has got: a bar on a terminal, and elsewhere a line now and then."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress

BAR_PERIOD, LINE_PERIOD = 0.1, 5.0  # s


@contextmanager
def progress(doing: str) -> Iterator[Callable[[float], None]]:
    """Gives a function that takes the share done. It has no thread, so a caller may fork."""
    console = Console(stderr=True)
    is_bar = console.is_terminal
    with Progress(console=console, auto_refresh=False, transient=True, disable=not is_bar) as bar:
        task, shown_at = bar.add_task(doing.capitalize(), total=1.0), bar.get_time()

        def show(share: float) -> None:
            nonlocal shown_at
            if bar.get_time() > shown_at + (BAR_PERIOD if is_bar else LINE_PERIOD):
                shown_at = bar.get_time()
                if is_bar:
                    bar.update(task, completed=share, refresh=True)
                else:
                    print(f"{doing}: {share:.0%}", file=sys.stderr)

        yield show
