"""Starting a worker: as a fork of this process, which takes milliseconds, or as a new interpreter."""

import gc
import os
import signal
import subprocess
import sys
import threading
import warnings
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any, TextIO

from threadpoolctl import ThreadpoolController

from mccstats.experiment.fitting.worker import WorkerStore, serve
from mccstats.experiment.methods import Method

# Their thread pools survive a fork or are turned off after it. Those of PyTorch, JAX and the like may hang.
_SAFE_TO_FORK = {"mccstats", "numpy", "scipy", "sklearn", "pandas", "imblearn", "joblib", "threadpoolctl"}
_ONE_THREAD = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
_START = "import sys; sys.path[:] = sys.argv[1:]; from mccstats.experiment.fitting.worker import main; main()"
_starting = threading.Lock()  # so that no worker inherits the end of a pipe that must close with another


@lru_cache(maxsize=1)
def _thread_pools(n_modules: int) -> Any:
    """The libraries' thread pools. Finding them is slow, so it is done again only when a module was imported."""
    return ThreadpoolController()


def one_thread() -> Any:
    """Forks made within this context fit on one thread, so that sums do not depend on the number of cores."""
    return _thread_pools(len(sys.modules)).limit(limits=1)


def can_fork(methods: Iterable[Method]) -> bool:
    return sys.platform == "linux" and all(method.identity.libraries <= _SAFE_TO_FORK for method in methods)


class Fork:
    """A worker that inherits what it holds, with as much of `Popen`'s interface as a sandbox uses.

    Python warns of a fork beside other threads, since the child may need a lock that one of them held. This child uses
    only the libraries that are safe to fork, and opens its own pipes and output streams.
    """

    def __init__(self, held: WorkerStore) -> None:
        self._code: int | None = None
        openmp = _thread_pools(len(sys.modules)).select(user_api="openmp")
        with _starting:
            requests, answers = os.pipe(), os.pipe()
            for stream in filter(None, (sys.__stdout__, sys.__stderr__)):
                stream.flush()
            warnings.filterwarnings("ignore", ".* is multi-threaded", DeprecationWarning, module=__name__)
            self.pid = os.fork()
            if not self.pid:
                os.setsid()
                os.close(requests[1])
                gc.freeze()
                openmp.limit(limits=1)  # each thread has its own limit, and any may fork
                sys.stdout, sys.stderr = map(_own_stream, (sys.__stdout__, sys.__stderr__))
                serve(os.fdopen(requests[0], "rb"), os.fdopen(answers[1], "wb"), held)
            os.close(requests[0])
            os.close(answers[1])
        self.stdin, self.stdout = os.fdopen(requests[1], "wb"), os.fdopen(answers[0], "rb")

    def kill(self) -> None:
        if self._code is None:
            os.kill(self.pid, signal.SIGKILL)

    def wait(self) -> int:
        if self._code is None:
            self._code = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        return self._code


def _own_stream(inherited: TextIO | None) -> TextIO | None:
    if inherited is None:
        return None
    return os.fdopen(inherited.fileno(), "w", 1, inherited.encoding, inherited.errors, closefd=False)


def spawn() -> "subprocess.Popen[bytes]":
    environment = os.environ | dict.fromkeys(_ONE_THREAD, "1")
    with _starting:
        command = [sys.executable, "-c", _START, *map(str, sys.path)]
        return subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, start_new_session=True
        )


def kill(worker: Any) -> None:
    """Kill a worker, and any processes that its fit has started."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(worker.pid, signal.SIGKILL)
    worker.kill()
