"""A worker process that is replaced whenever a fit ends it or runs out of time, and one such for each core."""

import pickle
import signal
import threading
from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from itertools import islice
from queue import SimpleQueue
from typing import Any

from joblib import effective_n_jobs

from mccstats.experiment.data.dataset import Dataset
from mccstats.experiment.fitting.evaluate import FitOptions
from mccstats.experiment.fitting.processes import Fork, can_fork, kill, one_thread, spawn
from mccstats.experiment.fitting.worker import FitRequest, WorkerStore, send
from mccstats.experiment.methods import Method
from mccstats.experiment.records import Record
from mccstats.experiment.splits import Split

_TASKS_AHEAD = 2  # for each sandbox, so that none waits for its next split


@dataclass(frozen=True)
class Task:
    """One split, and the methods to fit on it, by name."""

    dataset: Dataset
    split: Split
    methods: Mapping[str, Method | bytes]
    options: FitOptions

    def record(self, method: str, outcome: Record) -> Record:
        key = {"dataset": self.dataset.name, "method": method, "repeat": self.split.repeat, "fold": self.split.fold}
        return key | {"n_train": self.split.train.size, "n_test": self.split.test.size} | outcome


class Sandbox:
    """Runs fits in one worker process at a time. Only one thread may call `evaluate` at once.

    With `inherited`, each worker is a fork that starts with those datasets and methods. Otherwise it is a new
    interpreter, and they are sent to it.
    """

    def __init__(self, inherited: WorkerStore | None = None) -> None:
        self._inherited, self._lock, self._closed = inherited, threading.RLock(), False
        self._process: Any = None
        self._start()

    def _start(self) -> None:
        self._held, self._expired = WorkerStore(), False
        if self._inherited:
            self._held.add(self._inherited)
        self._process = Fork(self._held) if self._inherited else spawn()

    def evaluate(self, task: Task) -> Iterator[Record]:
        """Yield a record for each method of the task, even if the worker process dies or runs out of time."""
        due = list(task.methods)
        while due:
            with self._lock:
                if self._closed:
                    return
                if self._process is None:
                    self._start()
                requests, answers = self._process.stdin, self._process.stdout
            try:
                send(requests, self._request(task, due))
                while due and not self._expired:
                    outcome = pickle.load(answers) or self._within(task.options.timeout, answers)
                    yield task.record(due.pop(0), outcome)
            except (EOFError, OSError, ValueError, pickle.UnpicklingError):
                code = self._stop()
                if not self._closed:
                    why = f"Timeout: no result after {task.options.timeout:g} s" if self._expired else _cause(code)
                    yield task.record(due.pop(0), {"failure": why})
            if self._expired:  # also where the record came just in time
                self._stop()

    def _request(self, task: Task, due: list[str]) -> FitRequest:
        name = task.dataset.name
        new = WorkerStore(
            {} if name in self._held.datasets else {name: task.dataset},
            {method: task.methods[method] for method in due if method not in self._held.methods},
        )
        self._held.add(new)
        return FitRequest(name, task.split, due, task.options, new)

    def _within(self, seconds: Any, answers: Any) -> Any:
        timer = threading.Timer(seconds, self._expire)
        timer.start()
        try:
            return pickle.load(answers)
        finally:
            timer.cancel()
            timer.join()

    def _expire(self) -> None:
        with self._lock:
            self._expired = True
            if self._process:
                kill(self._process)

    def _stop(self) -> int:
        """End the process, and return its exit code."""
        with self._lock:
            process, self._process = self._process, None
            if process is None:
                return 0
            kill(process)
            code = int(process.wait())
        for pipe in (process.stdin, process.stdout):
            with suppress(OSError):
                pipe.close()
        return code

    def close(self) -> None:
        """End the worker process and any fit that is running. Any thread may call this."""
        with self._lock:
            self._closed = True
        self._stop()


def _cause(code: int) -> str:
    if code >= 0:
        return f"Crash: its process exited with code {code}"
    hint = ", as happens when memory runs out" if code == -signal.SIGKILL else ""
    return f"Crash: its process ended with the signal '{signal.strsignal(-code)}'{hint}"


def on_cores(
    tasks: Iterator[Task], datasets: Sequence[Dataset], methods: Sequence[Method], jobs: int
) -> Generator[Record, None, None]:
    """Run the tasks on local cores, and yield each fit's record as it arrives.

    A negative `jobs` counts back from all cores.
    """
    inherited = WorkerStore({d.name: d for d in datasets}, {m.name: m for m in methods}) if can_fork(methods) else None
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
