"""Where the splits are evaluated: on this machine's cores, or on a Dask cluster."""

import warnings
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import closing
from functools import partial
from itertools import islice
from typing import Any
from uuid import uuid4

from joblib import Parallel, delayed, parallel_config

from mccstats.errors import InputError, OutputError
from mccstats.experiment.evaluate import Record, evaluate

Tasks = Iterator[tuple[Any, ...]]
Finished = Generator[list[Record], None, None]

_IDLE_SECONDS = 30  # after which a worker leaves, also where the run was killed
_WORKER_DIED = "A worker died, for want of memory or because it could not import a method. Finished fits are kept."


def finished_splits(tasks: Tasks, jobs: int, scheduler: str | None) -> closing[Finished]:
    """The results of `evaluate` for each tuple of arguments, as they arrive."""
    return closing(_on_cluster(tasks, scheduler) if scheduler else _on_cores(tasks, jobs))


def _on_cores(tasks: Tasks, jobs: int) -> Finished:
    with parallel_config("loky", inner_max_num_threads=1, idle_worker_timeout=_IDLE_SECONDS):
        pool = Parallel(n_jobs=jobs, return_as="generator_unordered", pre_dispatch="3*n_jobs")
    results = pool(delayed(evaluate)(*task) for task in tasks)
    try:
        for finished in results:  # noqa: UP028 - 'yield from' would close it outside the filter below
            yield finished
    except BrokenExecutor as error:
        raise OutputError(f"{_WORKER_DIED} Run again with --jobs 1.") from error
    finally:
        with warnings.catch_warnings(action="ignore"):  # of the tasks that an interrupt cancels
            results.close()


def _on_cluster(tasks: Tasks, address: str) -> Finished:
    """Not through joblib, which would run the work here if the cluster has a single core."""
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise InputError("--scheduler needs Dask. Install it with: pip install 'dask[distributed]'") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address} ({error}). Check the address.") from None
    with client:
        client.wait_for_workers(1)
        submitted = (client.submit(partial(evaluate, *task), key=f"mccstats-{uuid4().hex}") for task in tasks)
        running = as_completed(list(islice(submitted, 4 * sum(client.nthreads().values()))), loop=client.loop)
        for future in running:
            running.update(list(islice(submitted, 1)))
            try:
                yield future.result()
            except (KilledWorker, ImportError) as error:
                raise OutputError(f"{_WORKER_DIED} Install mccstats and your methods on each worker.") from error
