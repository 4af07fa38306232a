"""Running tasks on a Dask cluster. Each of a worker's threads fits in a sandbox, and so shares no random state."""

import logging
import threading
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any
from uuid import uuid4

from mccstats.errors import InputError, OutputError
from mccstats.experiment.fitting.sandbox import Sandbox, Task
from mccstats.experiment.methods import Method
from mccstats.experiment.records import Record

_PATIENCE = 10  # seconds
_TASKS_AHEAD = 4  # for each thread
_KEPT = "Finished fits are kept"

_idle: list[tuple[str, Sandbox]] = []  # on a Dask worker: each with the run whose data and code it holds
_idle_lock = threading.Lock()


def on_cluster(tasks: Iterator[Task], methods: Sequence[Method], address: str) -> Generator[Record, None, None]:
    """Run the tasks on a Dask cluster, and yield each fit's record as it arrives."""
    try:
        from distributed import KilledWorker, as_completed
    except ImportError:
        raise InputError("--scheduler needs Dask. Install it with: pip install 'dask[distributed]'") from None
    run, pickled = uuid4().hex, {method.name: method.pickled for method in methods}
    tasks = (replace(task, methods={name: pickled[name] for name in task.methods}) for task in tasks)
    with _connected(address) as client:
        try:
            client.wait_for_workers(1)
            submitted = (client.submit(partial(_evaluate, run, task), key=f"mccstats-{uuid4().hex}") for task in tasks)
            first = islice(submitted, _TASKS_AHEAD * sum(client.nthreads().values()))
            running = as_completed(list(first), loop=client.loop)
            for future in running:
                yield from future.result()
                running.update(list(islice(submitted, 1)))
        except (KilledWorker, ImportError) as error:
            raise OutputError(
                f"A Dask worker died or could not import mccstats. {_KEPT}. Install this release on each worker."
            ) from error
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError | OSError):
                raise
            raise OutputError(
                f"The Dask scheduler at {address} was lost. {_KEPT}: run the same command to go on."
            ) from error
        finally:
            if client.status == "running":
                with suppress(OSError, CancelledError):
                    client.run(_close_idle, run, on_error="ignore")


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    """A client that does not log the tracebacks of a lost connection."""
    from distributed import Client

    try:
        client = Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address} ({error}). Check the address.") from None
    log = logging.getLogger("distributed.client")
    level = log.level
    log.setLevel(logging.CRITICAL)
    try:
        yield client
    finally:
        with suppress(OSError, CancelledError):
            client.close()
        log.setLevel(level)


def _evaluate(run: str, task: Task) -> list[Record]:
    with _idle_lock:
        _idle.sort(key=lambda entry: entry[0] == run)
        owner, sandbox = _idle.pop() if _idle else (run, None)
    if sandbox and owner != run:
        sandbox.close()
    if not sandbox or owner != run:
        sandbox = Sandbox()
    records = list(sandbox.evaluate(task))
    with _idle_lock:
        _idle.append((run, sandbox))
    return records


def _close_idle(run: str) -> None:
    with _idle_lock:
        for entry in [entry for entry in _idle if entry[0] == run]:
            _idle.remove(entry)
            entry[1].close()
