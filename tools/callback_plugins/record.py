"""Writes each task's result as a line of JSON, for tools/ansible_run.py to read."""

import json
import os
from pathlib import Path

from ansible.plugins.callback import CallbackBase


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "record"

    def _record(self, entry):
        with Path(os.environ["STOWAGE_RECORD"]).open("a") as file:
            print(
                json.dumps(entry, default=lambda value: getattr(getattr(value, "event", value), "msg", str(value))),
                file=file,
            )

    def _task(self, result, **flags):
        self._record({"task": result._task.name, "host": result._host.name, "result": dict(result._result) | flags})

    def v2_runner_on_ok(self, result):
        self._task(result)

    def v2_runner_on_failed(self, result, ignore_errors=False):
        self._task(result, failed=True)

    def v2_runner_on_unreachable(self, result):
        self._task(result, failed=True, unreachable=True)

    def v2_playbook_on_stats(self, stats):
        self._record({"artifacts": stats.custom.get("_run", {})})
