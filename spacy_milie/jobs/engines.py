"""Engines take batches with keys, and give each batch's result with its key, in order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from ..reading.parts import Part
from .extractor import Extractor

ENGINES = ("local", "ray")

Tasks = Iterable[tuple[bytes, list[Part]]]
Results = Generator[tuple[bytes, bytes], None, None]

_extractor: Extractor  # of this worker process


def run_tasks(extractor: Extractor, tasks: Tasks, engine: str, jobs: int) -> Results:
    if engine == "ray":
        from .ray_engine import run_on_ray

        return run_on_ray(extractor, tasks, jobs)
    if jobs > 1:
        return _run_in_processes(extractor, tasks, jobs)
    return ((key, extractor(batch)) for key, batch in tasks)


def _run_in_processes(extractor: Extractor, tasks: Tasks, jobs: int) -> Results:
    """`nlp.pipe(n_process=…)` would send whole `Doc`s back, and waits for ever on a dead worker."""
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(extractor,))
    running: deque[Future] = deque()
    try:
        for task in tasks:
            running.append(pool.submit(_work, *task))
            while running and (len(running) > 2 * jobs or running[0].done()):
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except BrokenProcessPool as error:
        raise OSError("A worker was killed, perhaps for lack of memory. Run it again.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(extractor: Extractor) -> None:
    import torch

    global _extractor
    _extractor = extractor
    torch.set_num_threads(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _work(key: bytes, batch: list[Part]) -> tuple[bytes, bytes]:
    return key, _extractor(batch)
