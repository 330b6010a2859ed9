"""Usage: meter.py FILE COMMAND... Runs the command, and writes its wall time and peak memory to the file.

Linux counts the starter's memory towards a command's peak, so this small process stands between the two.
"""

import json
import resource
import subprocess
import sys
import time
from pathlib import Path

began = time.perf_counter()
returncode = subprocess.call(sys.argv[2:])
seconds = time.perf_counter() - began
peak_mb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 10**6
Path(sys.argv[1]).write_text(json.dumps({"seconds": seconds, "peak_mb": peak_mb}))
sys.exit(returncode)
