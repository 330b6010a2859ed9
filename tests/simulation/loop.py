"""An event loop whose clock jumps to the next timer instead of waiting for it."""

import asyncio
import selectors


class _Clock(selectors.SelectSelector):
    now = 0.0

    def select(self, timeout=None):
        if timeout is None:
            raise RuntimeError("Deadlock: every task waits, and no timer is set")
        self.now += timeout
        return []


class VirtualLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self._clock = _Clock()
        super().__init__(self._clock)

    def time(self):
        return self._clock.now


def run(main):
    """Like asyncio.run, on a clock that starts at 0."""
    loop = VirtualLoop()
    # A killed run leaves tasks whose end nobody reads. The model reports its own errors.
    loop.set_exception_handler(lambda _loop, _context: None)
    try:
        return loop.run_until_complete(main)
    finally:
        while strays := asyncio.all_tasks(loop):
            for task in strays:
                task.cancel()
            loop.run_until_complete(asyncio.wait(strays))
        loop.close()
