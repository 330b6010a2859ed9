"""Run a sandbox in the foreground, with one project ready for use."""

import argparse
import contextlib
import shlex
import signal
import sys
from pathlib import Path

from tools.sandbox.cloud import SHARED_VARIABLE, Sandbox
from tools.sandbox.processes import SandboxError

USAGE = """\
The sandbox is up. Ctrl-C stops it. In another terminal:

  # Reach its project `sandbox`, which has the servers db1 and db2, from Ansible or any OpenStack client
  unset $(env | grep -o '^OS_[A-Za-z0-9_]*')
  export OS_CLIENT_CONFIG_FILE={config} OS_CLIENT_SECURE_FILE={secure} OS_CLOUD=sandbox

  # Let the tests use it instead of starting their own
  export {variable}={directory}
"""


def main():
    parser = argparse.ArgumentParser(prog="python -m tools.sandbox", description=__doc__)
    parser.add_argument("directory", nargs="?", type=Path, help="for its data and logs (default: a temporary one)")
    directory = parser.parse_args().directory
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), Sandbox.new(directory) as sandbox, sandbox.project() as project:
        project.servers("db1", "db2")
        usage = USAGE.format(
            config=shlex.quote(project.env["OS_CLIENT_CONFIG_FILE"]),
            secure=shlex.quote(project.env["OS_CLIENT_SECURE_FILE"]),
            variable=SHARED_VARIABLE,
            directory=shlex.quote(str(sandbox.directory)),
        )
        print(usage, flush=True)
        signal.pause()


try:
    main()
except SandboxError as error:
    sys.exit(str(error))
