"""Run any program, so that tether.py can hold it: daemon.py PROGRAM [ARGUMENT...]."""

import subprocess
import sys

sys.exit(subprocess.call(sys.argv[1:], stdin=subprocess.DEVNULL))
