"""The hardware and the versions that a run's figures belong to."""

import json
import os
import platform
import re
import subprocess
from importlib.metadata import version
from pathlib import Path

import psutil

from tools.ansible_run import ROOT
from tools.benchmarks import opentofu
from tools.sandbox.cloud import SHARED_VARIABLE


def describe(scale):
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}"
    peer = json.loads((ROOT / ".cache/collections/ansible_collections/openstack/cloud/MANIFEST.json").read_text())
    services = re.findall(r"^(\S+)==(\S+)", (ROOT / "tests/requirements/sandbox.txt").read_text(), re.MULTILINE)
    commit = subprocess.run(["git", "describe", "--always", "--dirty"], cwd=ROOT, capture_output=True, text=True)
    return {
        "Scale": scale,
        "Machine": f"{processor}, {psutil.virtual_memory().total / 2**30:.0f} GiB, Linux {platform.release()}",
        "Load average at the start": f"{os.getloadavg()[0]:.1f}",
        "Commit": commit.stdout.strip() or "unknown",
        "Controller": f"Python {platform.python_version()}, "
        + ", ".join(f"{name} {version(name)}" for name in ("ansible-core", "openstacksdk")),
        "Peers": f"openstack.cloud {peer['collection_info']['version']}, {opentofu.versions()}",
        "Sandbox": ("shared; " if os.environ.get(SHARED_VARIABLE) else "fresh; ") + ", ".join(map(" ".join, services)),
    }
