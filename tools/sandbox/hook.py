"""The test process's end of the hypervisor's callback."""

import json
import traceback

from tools.sandbox.loopback import Handler, LoopbackServer


class HypervisorHook(LoopbackServer):
    def __init__(self, callback):
        self.callback = callback
        super().__init__(_Event)


class _Event(Handler):
    def do_POST(self):
        event = json.loads(self.read_body())
        try:
            self.server.callback(*event["arguments"], **event["keywords"])
        except Exception:
            self.answer(500, traceback.format_exc().encode())
        else:
            self.answer(204)
