"""The collection as someone else gets it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tools.ansible_run import ROOT

ANSIBLE_BIN = Path(os.environ.get("STOWAGE_ANSIBLE_BIN") or Path(sys.executable).parent)


def copy_checkout(target):
    """What a clone would have, if the work in progress were committed."""
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0")
    for name in names:
        if (ROOT / name).is_file():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, target / name)
    return target


def galaxy(*arguments, cwd, collections):
    return run(ANSIBLE_BIN / "ansible-galaxy", *arguments, cwd=cwd, ANSIBLE_COLLECTIONS_PATH=str(collections))


def run(*command, cwd, **env):
    done = subprocess.run(command, cwd=cwd, env=os.environ | env, input="", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
