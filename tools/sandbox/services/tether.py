"""Run a Python script, and end it and its children once standard input closes: tether.py SCRIPT [ARGUMENT...].

The starter holds the pipe's other end, which the kernel closes however the starter dies.
"""

import os
import runpy
import signal
import sys
import threading


def exit_with_starter():
    os.read(0, 1)
    os.killpg(os.getpid(), signal.SIGKILL)  # the starter made this process the leader of a group


threading.Thread(target=exit_with_starter, daemon=True).start()
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")
