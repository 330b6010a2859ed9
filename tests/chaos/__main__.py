"""Run every module that writes to the cloud on the sandbox, while one request in five goes wrong."""

import argparse
import functools
import os
import sys
import tempfile
import time
from pathlib import Path

from tests.chaos.run import KINDS, Chaos
from tools.sandbox import Sandbox
from tools.sandbox.environment import isolated_environment

parser = argparse.ArgumentParser(prog="python -m tests.chaos", description=__doc__)
parser.add_argument("--cycles", type=int, default=100)
parser.add_argument("--kinds", nargs="+", choices=KINDS, default=list(KINDS), help="the cycles take these in turn")
parser.add_argument("--at-once", type=int, default=18, help="how many cycles run side by side")
parser.add_argument("--seed", type=int, default=0)
arguments = parser.parse_args()

with tempfile.TemporaryDirectory(prefix="stowage-no-clouds-") as directory:
    environment = isolated_environment(Path(directory), clouds={})
    os.environ.clear()
    os.environ.update(environment)
    with Sandbox.start() as sandbox:
        began = time.monotonic()
        chaos = Chaos(sandbox, arguments.seed, show=functools.partial(print, flush=True))
        breaches = chaos.run(arguments.kinds, arguments.cycles, arguments.at_once)
print(f"Profile {sandbox.profile.name}, seed {arguments.seed}, {time.monotonic() - began:.0f} s")
sys.exit(bool(breaches))
