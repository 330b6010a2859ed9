"""Child processes that can't outlive the process that started them."""

import contextlib
import os
import signal
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VENV = ROOT / ".cache/sandbox-venv"
SERVICES = Path(__file__).resolve().with_name("services")
START_TIMEOUT = 600


class SandboxError(Exception):
    """The sandbox can't be started or reached."""


class Unsupported(SandboxError):
    """This sandbox's profile can't do that. A test that meets this is skipped."""


@contextlib.contextmanager
def tethered(script, *arguments, log, pass_fds=(), python=VENV / "bin/python", environment=()):
    """Run a Python script in the directory of its `log` until the block, or this process, ends."""
    directory = log.parent
    variables = {
        "PATH": os.defpath,
        "HOME": str(directory),
        "TMPDIR": str(directory),
        "PYTHONUTF8": "1",
        "OS_NOVA_DISABLE_EVENTLET_PATCHING": "1",
        "OS_CINDER_DISABLE_EVENTLET_PATCHING": "1",
        "OS_NEUTRON_CONFIG_FILES": "neutron.conf",
        **{
            f"OS_{name}_CONFIG_DIR": str(directory)
            for name in ("KEYSTONE", "PLACEMENT", "GLANCE", "NEUTRON", "CINDER", "NOVA")
        },
        **dict(environment),
    }
    with log.open("a") as output:
        process = subprocess.Popen(
            [python, SERVICES / "tether.py", script, *map(str, arguments)],
            cwd=directory,
            env=variables,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            pass_fds=pass_fds,
            start_new_session=True,  # Ctrl-C is for the starter, which then stops its children
        )
    with process:
        try:
            yield process
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)


def daemon(*command, log):
    """Like `tethered`, for any program. The process that is yielded is the program's parent, and ends with it."""
    return tethered(SERVICES / "daemon.py", *command, log=log)


def run_to_end(*command, log):
    with daemon(*command, log=log) as process:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(START_TIMEOUT)
        if process.returncode != 0:
            raise failure(f"`{' '.join(map(str, command))}` failed", log)


def await_daemon(process, is_ready, log):
    deadline = time.monotonic() + START_TIMEOUT
    while not is_ready():
        if process.poll() is not None or time.monotonic() > deadline:
            raise failure(f"{log.stem} did not start", log)
        time.sleep(0.05)


def failure(what, log):
    """Quote the end of the log, since its directory may be gone by the time that anyone reads the error."""
    return SandboxError(f"{what}. The end of {log.name}:\n{log.read_text()[-4000:]}")
