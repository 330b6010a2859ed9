"""Changes to Cinder's database that no API makes, or makes quickly enough."""

import contextlib
import sqlite3
import uuid
from datetime import datetime, timedelta, timezone

from tools.sandbox.seed import MAIN

BULK_MARK = "sandbox-bulk"  # in provider_id, which members can't see
TIMESTAMPS = {
    "volumes": ("created_at", "updated_at"),
    "snapshots": ("created_at", "updated_at"),
    "backups": ("created_at", "updated_at", "data_timestamp"),
}


class Sqlite:
    placeholder = "?"

    def __init__(self, path):
        self._path = path

    @contextlib.contextmanager
    def transaction(self):
        with contextlib.closing(sqlite3.connect(self._path, timeout=120)) as connection, connection:
            yield connection.execute("BEGIN IMMEDIATE")


def _stored(moment):
    return moment.strftime("%Y-%m-%d %H:%M:%S.%f")


def age(database, project_id, resource_id, span):
    mark = database.placeholder
    where, keys = f"WHERE id = {mark} AND project_id = {mark}", (resource_id, project_id)
    with database.transaction() as cursor:
        for table, columns in TIMESTAMPS.items():
            cursor.execute(f"SELECT {', '.join(columns)} FROM {table} {where}", keys)
            if row := cursor.fetchone():
                earlier = [moment and _stored(datetime.fromisoformat(str(moment)) - span) for moment in row]
                shifts = ", ".join(f"{column} = {mark}" for column in columns)
                cursor.execute(f"UPDATE {table} SET {shifts} {where}", (*earlier, *keys))
                return
    raise LookupError(f"The project has no volume, snapshot or backup {resource_id}")


def insert_volumes(database, project_id, user_id, count, prefix):
    start = datetime.now(timezone.utc) - timedelta(days=30, seconds=count / 1000)
    ids = [str(uuid.uuid4()) for _ in range(count)]
    with database.transaction() as cursor:
        cursor.execute("SELECT id FROM volume_types WHERE name = '__DEFAULT__'")
        alike = {
            "volume_type_id": cursor.fetchone()[0],
            "project_id": project_id,
            "user_id": user_id,
            "provider_id": BULK_MARK,
            "host": f"sandbox@{MAIN}#{MAIN}",
            "size": 1,
            "status": "available",
            "attach_status": "detached",
            "availability_zone": "nova",
            **dict.fromkeys(("deleted", "bootable", "multiattach", "shared_targets"), 0),
        }
        columns = ("id", "display_name", "created_at", "updated_at", *alike)
        rows = []
        for index, volume_id in enumerate(ids):
            moment = _stored(start + timedelta(milliseconds=index))
            rows.append((volume_id, f"{prefix}-{index}", moment, moment, *alike.values()))
        marks = ", ".join([database.placeholder] * len(columns))
        cursor.executemany(f"INSERT INTO volumes ({', '.join(columns)}) VALUES ({marks})", rows)
    return ids


def remove_inserted_volumes(database, project_id):
    mark = database.placeholder
    with database.transaction() as cursor:
        cursor.execute(
            f"DELETE FROM volumes WHERE project_id = {mark} AND provider_id = {mark}", (project_id, BULK_MARK)
        )
