"""Changes to Cinder's database that no API makes, or makes quickly enough."""

import contextlib
import sqlite3
import uuid
from datetime import datetime, timedelta, timezone

from tests.sandbox.seed import MAIN

BULK_MARK = "sandbox-bulk"  # in provider_id, which members can't see
TIMESTAMPS = {
    "volumes": ("created_at", "updated_at"),
    "snapshots": ("created_at", "updated_at"),
    "backups": ("created_at", "updated_at", "data_timestamp"),
}


@contextlib.contextmanager
def _transaction(directory):
    with contextlib.closing(sqlite3.connect(directory / "cinder.db", timeout=120)) as connection, connection:
        connection.execute("BEGIN IMMEDIATE")
        yield connection


def _stored(moment):
    return moment.strftime("%Y-%m-%d %H:%M:%S.%f")


def age(directory, project_id, resource_id, span):
    with _transaction(directory) as connection:
        connection.create_function("earlier", 1, lambda text: text and _stored(datetime.fromisoformat(text) - span))
        for table, columns in TIMESTAMPS.items():
            shifts = ", ".join(f"{column} = earlier({column})" for column in columns)
            update = f"UPDATE {table} SET {shifts} WHERE id = ? AND project_id = ?"
            if connection.execute(update, (resource_id, project_id)).rowcount:
                return
    raise LookupError(f"The project has no volume, snapshot or backup {resource_id}")


def insert_volumes(directory, project_id, user_id, count, prefix):
    start = datetime.now(timezone.utc) - timedelta(days=30, seconds=count / 1000)
    rows = [
        {
            "id": str(uuid.uuid4()),
            "name": f"{prefix}-{index}",
            "at": _stored(start + timedelta(milliseconds=index)),
            "project": project_id,
            "user": user_id,
        }
        for index in range(count)
    ]
    with _transaction(directory) as connection:
        connection.executemany(
            f"""
            INSERT INTO volumes (
                id, display_name, created_at, updated_at, project_id, user_id, provider_id, host, volume_type_id,
                size, status, attach_status, availability_zone, deleted, bootable, multiattach, shared_targets
            ) VALUES (
                :id, :name, :at, :at, :project, :user, '{BULK_MARK}', 'sandbox@{MAIN}#{MAIN}',
                (SELECT id FROM volume_types WHERE name = '__DEFAULT__'),
                1, 'available', 'detached', 'nova', 0, 0, 0, 0
            )
            """,
            rows,
        )
    return [row["id"] for row in rows]


def remove_inserted_volumes(directory, project_id):
    with _transaction(directory) as connection:
        connection.execute("DELETE FROM volumes WHERE project_id = ? AND provider_id = ?", (project_id, BULK_MARK))
