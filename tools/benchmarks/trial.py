"""One contender's turn at a row: a fresh project, a directory, and the commands that run there."""

import contextlib
import itertools
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

from tools.ansible_run import ROOT, play

BIN = Path(sys.executable).parent
HERE = Path(__file__).parent
LONGEST_COMMAND_S = 1800


class Failed(Exception):
    """The contender didn't do the work."""


class Skipped(Exception):
    """The contender isn't installed."""


class Trial:
    def __init__(self, project, directory, contender):
        self.project = project
        self.directory = directory
        self.contender = contender
        self.server_ids = {}
        self.calls = []  # those of the last command
        self._numbers = itertools.count()
        self._record = directory / "record"
        (directory / "ansible.cfg").touch()
        # The user's own settings would favour one contender or another.
        inherited = {name: value for name, value in project.env.items() if not name.startswith(("ANSIBLE_", "TF_"))}
        self.env = inherited | {
            "OS_CLOUD": "sandbox",
            "ANSIBLE_CONFIG": str(directory / "ansible.cfg"),
            "ANSIBLE_HOME": str(directory / "ansible"),
            "ANSIBLE_ASYNC_DIR": str(directory / "async"),
            "ANSIBLE_COLLECTIONS_PATH": str(ROOT / ".cache/collections"),
            "ANSIBLE_CALLBACK_PLUGINS": str(ROOT / "tools/callback_plugins"),
            "ANSIBLE_SSH_EXECUTABLE": "false",  # the servers have no guests, and their names must lead nowhere
            "STOWAGE_RECORD": str(self._record),
        }

    def write(self, content, suffix=".json"):
        path = self.directory / f"input-{next(self._numbers)}{suffix}"
        path.write_text(json.dumps(content))
        return str(path)

    def playbook(self, *tasks, hosts=None, **keywords):
        """One play on localhost or, given each host's variables, on those `hosts`."""
        plays = play(*tasks, hosts="all" if hosts else "localhost", **keywords)
        inventory = ["-i", self.write({"all": {"hosts": hosts}})] if hosts else []
        return [BIN / "ansible-playbook", self.write(plays, ".yml"), *inventory]

    def own_playbook(self, name, hosts, *arguments):
        inventory = self.write({"all": {"hosts": hosts}})
        return [BIN / "ansible-playbook", f"stowage.openstack.{name}", "-i", inventory, *arguments]

    def ad_hoc(self, module, arguments=""):
        return [BIN / "ansible", "localhost", "-m", module, "-a", arguments]

    def bare(self, job, *arguments):
        return [sys.executable, HERE / "bare.py", self.write(self.project.cloud["auth"]), job, *arguments]

    @property
    def output(self):
        return (self.directory / "output").read_text()

    @property
    def result(self):
        """That of the last playbook's last task."""
        entries = map(json.loads, self._record.read_text().splitlines())
        return [entry["result"] for entry in entries if "task" in entry][-1]

    def run(self, command):
        """Run a command to its end, and return its figures."""
        figures, earlier = self.directory / "figures", len(self.project.calls)
        self._record.write_text("")
        with (self.directory / "output").open("w") as output:
            process = subprocess.Popen(
                [sys.executable, "-IS", HERE / "meter.py", figures, *command],
                env=self.env,
                cwd=self.directory,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            returncode = process.wait(LONGEST_COMMAND_S)
        except subprocess.TimeoutExpired:
            raise Failed(f"it still ran after {LONGEST_COMMAND_S} s") from None
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        if returncode:
            raise Failed(f"it exited with {returncode}\n{self.output[-3000:]}")
        self.calls = self.project.calls[earlier:]
        return json.loads(figures.read_text()) | {"requests": len(self.calls)}
