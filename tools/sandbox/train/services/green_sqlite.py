"""Let green threads share an SQLite database."""

import sqlite3
import time

from sqlalchemy import engine, event

PATIENCE_S = 120


def yield_while_locked():
    """SQLite waits for a lock in C, which stops every green thread, and so also the one that holds the lock."""

    @event.listens_for(engine.Engine, "do_connect")
    def never_block(dialect, record, arguments, options):
        options["timeout"] = 0

    @event.listens_for(engine.Engine, "do_execute")
    def wait_in_python(cursor, statement, parameters, context):
        deadline = time.monotonic() + PATIENCE_S
        while True:
            try:
                cursor.execute(statement, parameters)
            except sqlite3.OperationalError as error:
                if "database is locked" not in str(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.005)
            else:
                return True
