"""A project's delays and failures inside the cloud, in a file that the tests and the services share."""

import contextlib
import fcntl
import json
import time
from pathlib import Path

OPERATIONS = (
    *("create", "extend", "retype", "delete", "snapshot", "snapshot_delete", "upload"),
    *("backup", "restore", "backup_delete", "boot", "plug", "attach", "detach"),
)
NAMES = {f"{operation}_{effect}" for operation in OPERATIONS for effect in ("s", "fail")}
NAMES |= {"delete_busy", "snapshot_delete_busy", "extend_noroom", "round_size_to", "driver_metadata"}


class Knobs:
    def __init__(self, directory, project_id):
        self._path = directory / "knobs" / f"{project_id}.json"

    @classmethod
    def of(cls, resource):
        """Inside a service, which runs in the sandbox's directory: the knobs of this resource's project."""
        return cls(Path(), resource["project_id"])

    def turn(self, values):
        if unknown := values.keys() - NAMES:
            raise TypeError(f"Unknown knobs {sorted(unknown)}: choose from {sorted(NAMES)}")
        with self._edit() as knobs:
            knobs.update(values)

    def reset(self):
        with self._edit() as knobs:
            for name in NAMES:
                knobs.pop(name, None)

    def keep(self, **settings):
        """Store settings that `reset` leaves alone."""
        with self._edit() as knobs:
            knobs.update(settings)

    def get(self, name):
        if not self._path.exists():
            return None
        with self._edit() as knobs:
            return knobs.get(name)

    def take(self, name):
        """Count a knob down, and tell whether it had a turn left."""
        if not self._path.exists():
            return False
        with self._edit() as knobs:
            left = knobs.get(name, 0)
            if left > 0:
                knobs[name] = left - 1
            return left > 0

    def act(self, operation, error=RuntimeError):
        """Sleep for `<operation>_s` seconds, then raise if `<operation>_fail` had a turn left."""
        failing = self.take(f"{operation}_fail")
        time.sleep(self.get(f"{operation}_s") or 0)
        if failing:
            raise error(f"injected {operation} failure")

    @contextlib.contextmanager
    def _edit(self):
        with self._path.open("a+") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            file.seek(0)
            before = file.read() or "{}"
            knobs = json.loads(before)
            yield knobs
            if (after := json.dumps(knobs)) != before:
                file.truncate(0)
                file.write(after)
