"""Running tasks on this machine: a sandbox for each core, and a thread that waits on each."""

from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import islice
from queue import SimpleQueue

from joblib import effective_n_jobs

from mccstats.experiment.data.dataset import Dataset
from mccstats.experiment.fitting.processes import can_fork, one_thread
from mccstats.experiment.fitting.sandbox import Sandbox, Task
from mccstats.experiment.fitting.worker import Holdings
from mccstats.experiment.methods import Method
from mccstats.experiment.records import Record

_TASKS_AHEAD = 2  # for each sandbox, so that none waits for its next split


def on_cores(
    tasks: Iterator[Task], datasets: Sequence[Dataset], methods: Sequence[Method], jobs: int
) -> Generator[Record, None, None]:
    """Each fit's record, as it arrives. A negative `jobs` counts back from all cores."""
    inherited = Holdings({d.name: d for d in datasets}, {m.name: m for m in methods}) if can_fork(methods) else None
    if not inherited:
        pickled = {method.name: method.pickled for method in methods}
        tasks = (replace(task, methods={name: pickled[name] for name in task.methods}) for task in tasks)
    first = list(islice(tasks, _TASKS_AHEAD * effective_n_jobs(jobs)))
    size = max(min(effective_n_jobs(jobs), len(first)), 1)
    idle: SimpleQueue[Sandbox] = SimpleQueue()
    events: SimpleQueue[Record | Future[None]] = SimpleQueue()

    def work(task: Task) -> None:
        sandbox = idle.get()
        try:
            for record in sandbox.evaluate(task):
                events.put(record)
        finally:
            idle.put(sandbox)

    with one_thread(), ThreadPoolExecutor(size) as threads, ExitStack() as sandboxes:
        for _ in range(size):
            idle.put(sandboxes.enter_context(closing(Sandbox(inherited))))
        for task in first:
            threads.submit(work, task).add_done_callback(events.put)
        running = len(first)
        while running:
            if not isinstance(event := events.get(), Future):
                yield event
                continue
            event.result()
            running -= 1
            for task in islice(tasks, 1):
                threads.submit(work, task).add_done_callback(events.put)
                running += 1
