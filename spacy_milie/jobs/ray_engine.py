"""The same batches on Ray Data, with one pipeline in each actor."""

import logging
import os
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest import mock

import pyarrow as pa

from .engines import Results, Tasks
from .extractor import Extractor

try:
    import ray.data
except ImportError as error:
    raise ImportError("The Ray engine needs Ray: pip install 'spacy-milie[ray]'") from error


class _Actor:
    def __init__(self, extractor: Extractor) -> None:
        self._extractor = extractor

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        return {"key": row["key"], "result": self._extractor(pickle.loads(row["batch"]))}


def run_on_ray(extractor: Extractor, tasks: Tasks, jobs: int) -> Results:
    """Files are read here, so that the cluster needs no access to them."""
    with _connected():
        # The object store spills to disk, so the driver's memory stays level.
        blocks: list[Any] = [
            ray.put(pa.table({"key": [key], "batch": [pickle.dumps(batch)]}))
            for key, batch in tasks
        ]
        if not blocks:
            return
        dataset = ray.data.from_arrow_refs(blocks)
        dataset.context.execution_options.preserve_order = True
        dataset.context.enable_progress_bars = False
        results = dataset.map(
            _Actor,
            fn_constructor_args=(extractor,),
            compute=ray.data.ActorPoolStrategy(min_size=1, max_size=jobs, initial_size=jobs),
            num_cpus=1,
        )
        for row in results.iter_rows():
            yield row["key"], row["result"]


@contextmanager
def _connected() -> Iterator[None]:
    """To the caller's Ray, to the cluster at `RAY_ADDRESS`, or else to a private instance."""
    if ray.is_initialized():
        yield
        return
    quiet: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    # For the whole run: Ray Data reads this again when it starts its own usage collection.
    with mock.patch.dict(os.environ, RAY_USAGE_STATS_ENABLED="0"):
        try:
            if os.environ.get("RAY_ADDRESS", "local") != "local":
                ray.init(**quiet)
                yield
            else:
                with _on_loopback_only():
                    ray.init("local", include_dashboard=False, **quiet)
                    yield
        finally:
            ray.shutdown()


@contextmanager
def _on_loopback_only() -> Iterator[None]:
    with (
        # Despite its name, this is what keeps Ray on loopback on every system.
        mock.patch.dict(os.environ, RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0"),
        mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # Even with reporting and the dashboard off, this server asks the clouds' metadata
        # addresses where it runs, and Ray has no setting against that.
        mock.patch("ray._private.node.Node.start_api_server"),
    ):
        yield
