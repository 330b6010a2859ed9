"""Runs the real `ansible-playbook` and `ansible` against a sandbox project, and reads back each task's result."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
# Any `environment` on a task sends it the way of an ordinary module.
AS_MODULE = {"STOWAGE_AS_MODULE": "1"}


@dataclass
class Finished:
    returncode: int
    output: str
    tasks: list
    """For each task that ran on a host: its `task` name, `host` and `result`."""
    artifacts: dict
    """What `set_stats` was given."""

    @property
    def changed(self):
        return [task for task in self.tasks if task["result"].get("changed")]

    @property
    def failed(self):
        return [task for task in self.tasks if task["result"].get("failed")]

    def results(self, name):
        return [task["result"] for task in self.tasks if task["task"] == name]

    def result(self, name):
        (result,) = self.results(name)
        return result


@dataclass
class Started:
    process: subprocess.Popen
    directory: Path

    def wait(self, ok=True):
        """`ok` is whether it must succeed or must fail. None takes either."""
        returncode = self.process.wait()
        output = (self.directory / "output").read_text()
        assert ok is None or (returncode == 0) == ok, output
        entries = [json.loads(line) for line in (self.directory / "record").read_text().splitlines()]
        artifacts = next((entry["artifacts"] for entry in entries if "artifacts" in entry), {})
        return Finished(returncode, output, [entry for entry in entries if "task" in entry], artifacts)


def play(*tasks, **keywords):
    """A playbook of one play, on localhost unless `hosts` says otherwise."""
    return [{"hosts": "localhost", "gather_facts": False, "tasks": list(tasks), **keywords}]


def run_playbook(project, playbook, *, ok=True, **options):
    with start_playbook(project, playbook, **options) as started:
        return started.wait(ok)


@contextmanager
def start_playbook(project, playbook, *, files=None, **options):
    """`playbook` is YAML text, a list of plays, a path, or a name such as stowage.openstack.provision.

    `files` maps names to the text of files beside it. For the other options, see `_start`.
    """
    with tempfile.TemporaryDirectory() as scratch:
        directory = Path(scratch)
        for name, text in (files or {}).items():
            (directory / name).write_text(text)
        if isinstance(playbook, list) or "\n" in str(playbook):
            (directory / "playbook.yml").write_text(playbook if isinstance(playbook, str) else json.dumps(playbook))
            playbook = directory / "playbook.yml"
        with _start(project, directory, ["ansible-playbook", str(playbook)], **options) as started:
            yield started


def run_ad_hoc(project, module, arguments, *, ok=True, **options):
    """`arguments` is what follows -a."""
    command = ["ansible", "localhost", "-m", module, "-a", arguments]
    with tempfile.TemporaryDirectory() as scratch, _start(project, Path(scratch), command, **options) as started:
        return started.wait(ok)


@contextmanager
def _start(
    project,
    directory,
    command,
    *,
    inventory=None,
    extra_vars=None,
    check=False,
    diff=False,
    args=(),
    env=None,
    cwd=None,
):
    """`inventory` is a dict as in a YAML inventory, or its text. `args` are more command-line arguments."""
    # STOWAGE_ANSIBLE_BIN names the bin directory of another installation of ansible-core.
    program = Path(os.environ.get("STOWAGE_ANSIBLE_BIN") or Path(sys.executable).parent, command[0])
    command = [str(program), *command[1:], *args, *["--check"] * check, *["--diff"] * diff]
    if inventory:
        (directory / "inventory.yml").write_text(inventory if isinstance(inventory, str) else json.dumps(inventory))
        command += ["-i", str(directory / "inventory.yml")]
    if extra_vars:
        command += ["-e", json.dumps(extra_vars)]
    (directory / "record").touch()
    (directory / "ansible.cfg").touch()
    environment = project.env | {
        "ANSIBLE_CONFIG": str(directory / "ansible.cfg"),
        "ANSIBLE_COLLECTIONS_PATH": str(ROOT / ".cache/collections"),
        "ANSIBLE_CALLBACK_PLUGINS": str(ROOT / "tools/callback_plugins"),
        "ANSIBLE_LOAD_CALLBACK_PLUGINS": "1",
        "ANSIBLE_LOCALHOST_WARNING": "0",
        "ANSIBLE_INVENTORY_UNPARSED_WARNING": "0",
        "ANSIBLE_NOCOLOR": "1",
        "STOWAGE_RECORD": str(directory / "record"),
    }
    with (directory / "output").open("w") as output:
        process = subprocess.Popen(
            command,
            env={name: value for name, value in (environment | (env or {})).items() if value is not None},
            cwd=cwd or directory,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    with process:
        try:
            yield Started(process, directory)
        finally:
            if process.poll() is None:
                os.killpg(process.pid, 9)
