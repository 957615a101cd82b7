"""Running a command in a process of its own, where it meets with an accident."""

import multiprocessing
import os
import resource
import signal
import sys
from importlib import import_module
from itertools import count

from scripts.main import main


def kill_after(module, name, nth):
    """SIGKILL, as the `nth` call of that function returns."""
    module = import_module(module)
    function, calls = getattr(module, name), count(1)

    def fatal(*arguments):
        outcome = function(*arguments)
        if next(calls) == nth:
            os.kill(os.getpid(), signal.SIGKILL)
        return outcome

    setattr(module, name, fatal)


def fill_disk(size):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def run(accident, environment, arguments, log):
    """The exit status. Errors go to the file `log`."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["scripts.fetch", "scripts.import"])  # so that they are loaded only once
    process = context.Process(target=_command, args=(accident, environment, arguments, log))
    process.start()
    process.join()
    return process.exitcode


def _command(accident, environment, arguments, log):
    os.environ.clear()
    os.environ.update(environment)
    sys.stderr = log.open("w", buffering=1)
    accident()
    sys.exit(main(arguments))
