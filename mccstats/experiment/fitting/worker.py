"""The process in which fits run, so that a crash, an exit or a hang ends nothing else.

It answers each `FitRequest` with a record for each method. Where fits are timed, it sends None as each one starts.
"""

import os
import pickle
import signal
import sys
import threading
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import IO, NoReturn

from mccstats.experiment.data.dataset import Dataset
from mccstats.experiment.fitting.evaluate import Features, FitOptions, attempt, one_line
from mccstats.experiment.methods import Method
from mccstats.experiment.splits import Split


@dataclass
class WorkerStore:
    """What a worker has, by name. A method that came through a pipe stays pickled until it is first fitted."""

    datasets: dict[str, Dataset] = field(default_factory=dict)
    methods: dict[str, Method | bytes] = field(default_factory=dict)

    def add(self, other: "WorkerStore") -> None:
        self.datasets |= other.datasets
        self.methods |= other.methods


@dataclass(frozen=True)
class FitRequest:
    """Asks a worker to fit these methods on one split. `new` has the datasets and methods that it lacks."""

    dataset: str
    split: Split
    methods: list[str]
    options: FitOptions
    new: WorkerStore


def send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def serve(requests: IO[bytes], answers: IO[bytes], held: WorkerStore) -> NoReturn:
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer
        waiting: SimpleQueue[FitRequest] = SimpleQueue()
        threading.Thread(target=_listen, args=[requests, waiting], daemon=True).start()
        if sys.platform != "win32":  # a fit's own processes must not hold the pipe open after a crash
            os.register_at_fork(after_in_child=lambda: os.dup2(os.open(os.devnull, os.O_WRONLY), answers.fileno()))
        while True:
            _answer(waiting.get(), answers, held)
    except BrokenPipeError:
        os._exit(0)
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(1)


def _listen(requests: IO[bytes], waiting: SimpleQueue[FitRequest]) -> NoReturn:
    """Queue the requests as they come, and end the process when the pipe closes.

    It closes when the run dies, on every system, so that ends even a fit under way.
    """
    try:
        while True:
            waiting.put(pickle.load(requests))
    except EOFError:
        pass
    except BaseException:
        sys.excepthook(*sys.exc_info())
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(1)


def _answer(request: FitRequest, answers: IO[bytes], held: WorkerStore) -> None:
    held.add(request.new)
    dataset = held.datasets[request.dataset]
    features = Features(dataset, request.split, request.options, uses=len(request.methods))
    for name in request.methods:
        try:
            if isinstance(method := held.methods[name], bytes):
                method = held.methods[name] = Method(name, pickle.loads(method))
            if request.options.timeout:
                features.ready()
                send(answers, None)
            record = attempt(dataset, request.split, method, features, request.options)
        except BaseException as error:  # whatever one fit raises, sys.exit too, the others go on
            record = {"failure": one_line(error)}
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        send(answers, record)


def main() -> NoReturn:
    """Serve fits in a new interpreter, over its standard input and output. What a method prints goes to stderr."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    serve(requests, answers, WorkerStore())
