"""Child processes that can't outlive the process that started them."""

import contextlib
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VENV = ROOT / ".cache/sandbox-venv"
SERVICES = Path(__file__).resolve().with_name("services")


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
            process.kill()


def failure(what, log):
    """Quote the end of the log, since its directory may be gone by the time that anyone reads the error."""
    return SandboxError(f"{what}. The end of {log.name}:\n{log.read_text()[-4000:]}")
