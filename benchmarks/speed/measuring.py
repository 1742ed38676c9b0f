"""Time a job in a fresh process, and note its peak memory. Linux only."""

import os
import re
import resource
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr, redirect_stdout
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from typing import NamedTuple

from threadpoolctl import threadpool_limits

# Takes an input and a scratch folder, gets ready, and returns what is to be timed.
Job = Callable[[Path, Path], Callable[[], object]]
GUSPEE = [sys.executable, "-m", "spacy_guspee"]


class Cost(NamedTuple):
    seconds: float
    megabytes: int
    status: int = 0


def measure(job: Job, source: Path) -> Cost:
    """Return CPU seconds. The memory includes that of getting ready."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_measure_here, job, source).result()


def _measure_here(job: Job, source: Path) -> Cost:
    with (
        TemporaryDirectory() as scratch,
        open(os.devnull, "w") as quiet,
        redirect_stderr(quiet),
        redirect_stdout(quiet),
        threadpool_limits(1),
    ):
        work = job(source, Path(scratch))
        start = process_time()
        work()
        seconds = process_time() - start
    peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return Cost(seconds, int(peak) >> 10)


def measure_command(
    *command: object,
    caps: tuple[int, int] | None = None,
    is_cpu: bool = False,
    env: dict[str, str] | None = None,
) -> Cost:
    """Return wall-clock or CPU seconds. caps: On CPU seconds, and on bytes of memory."""

    def set_caps() -> None:
        for kind, cap in zip(
            (resource.RLIMIT_CPU, resource.RLIMIT_DATA), caps or (), strict=False
        ):
            resource.setrlimit(kind, (cap, cap))

    start, quiet = perf_counter(), subprocess.DEVNULL
    child = subprocess.Popen(
        list(map(str, command)),
        stdout=quiet,
        stderr=quiet,
        preexec_fn=set_caps,
        env=env,
    )
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    seconds = usage.ru_utime + usage.ru_stime if is_cpu else perf_counter() - start
    return Cost(seconds, usage.ru_maxrss >> 10, child.returncode)
