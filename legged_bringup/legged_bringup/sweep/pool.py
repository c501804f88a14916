"""Runs tasks on several cores, each in a forked process of its own.

A fork starts with the kernels loaded, and a crash takes only its own task with it.
"""

import itertools
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterable
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from legged_model.errors import InputError

Item = TypeVar("Item")
Answer = TypeVar("Answer")


def in_parallel(
    task: Callable[[Item], Answer], items: Iterable[Item], jobs: int
) -> Generator[tuple[Item, Answer | str], None, None]:
    """Each item as it ends, with its answer or why it has none. Closing this ends them all."""
    context, waiting = multiprocessing.get_context("fork"), iter(items)
    running: dict[Any, tuple[Item, Any]] = {}
    try:
        while True:
            for item in itertools.islice(waiting, jobs - len(running)):
                reader, writer = context.Pipe(duplex=False)
                process = context.Process(target=_work, args=(task, item, writer))
                # Ctrl-C reaches every process, and is ours alone to act on.
                before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
                try:
                    process.start()
                    running[reader] = (item, process)
                finally:
                    writer.close()
                    signal.pthread_sigmask(signal.SIG_SETMASK, before)
            if not running:
                return
            for ready in wait(list(running)):
                answer = _answer(ready, running[ready][1])
                yield running.pop(ready)[0], answer
    finally:
        for _, process in running.values():
            process.kill()
            process.join()


def _answer(reader: Any, process: Any) -> Any:
    try:
        with reader:
            return reader.recv()
    except EOFError:
        process.join()
        code = process.exitcode
        return f"its process ended: {signal.strsignal(-code) if code < 0 else f'status {code}'}"
    finally:
        process.join()


def _work(task: Callable[[Item], object], item: Item, writer: Connection) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        answer = task(item)
    except InputError as error:
        answer = str(error)
    except Exception as error:  # a fault in one run is no reason to lose the others
        answer = f"{type(error).__name__}: {error}"
    writer.send(answer)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
