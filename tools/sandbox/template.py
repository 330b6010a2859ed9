"""Migrated, empty databases, made once and copied for every sandbox."""

import contextlib
import hashlib
import os
import secrets
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock

from tools.sandbox.config import REGION, database_url, write_config
from tools.sandbox.processes import ROOT, SERVICES, VENV, failure, tethered
from tools.sandbox.profile import PROFILE

DATABASES = ("keystone", "placement", "glance", "neutron", "cinder", "nova", "nova_api", "nova_cell0")


def copy_template(directory):
    """Put the databases and Keystone's keys in `directory`, and return the admin's password."""
    inputs = (ROOT / "tests/requirements/sandbox.txt").read_bytes() + Path(__file__).read_bytes()
    template = cached(VENV, inputs, _build)
    for name in DATABASES:
        shutil.copy(template / f"{name}.db", directory)
    shutil.copytree(template / "keys", directory / "keys")
    return (template / "password").read_text()


def cached(venv, inputs, build):
    """A directory that `build(directory)` has filled, once for these bytes of `inputs`. It goes with the `venv`."""
    template = venv / "templates" / hashlib.sha256(inputs).hexdigest()[:16]
    template.parent.mkdir(mode=0o700, exist_ok=True)
    with FileLock(template.with_suffix(".lock")):
        if not (template / "ready").exists():
            shutil.rmtree(template, ignore_errors=True)
            template.mkdir()
            build(template)
            (template / "ready").touch()
    return template


def migrate(template, jobs, venv=VENV):
    """Run each job's commands in turn, and the jobs side by side. `jobs` maps a name to its commands."""

    def run(name):
        log = template / f"{name}.log"
        for command in jobs[name]:
            with tethered(*command, log=log, python=venv / "bin/python") as process:
                if process.wait():
                    raise failure(f"The database of {name} could not be made", log)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(run, jobs))


def manage(name, *commands, config=None, venv=VENV):
    tool = [venv / f"bin/{name}-manage", "--config-file", f"{config or name}.conf"]
    return [tool + command.split() for command in commands]


def nova_and_cinder(url_of=database_url, venv=VENV):
    """The jobs that make these two services' tables."""
    cells = (f"cell_v2 map_cell0 --database_connection {url_of('nova_cell0')}", "cell_v2 create_cell --name cell1")
    return {
        "nova": manage("nova", "api_db sync", *cells, "db sync", venv=venv),
        "cinder": manage("cinder", "db sync", venv=venv),
    }


def use_write_ahead_log(template, names):
    """With it, SQLite's readers don't wait for a writer."""
    for name in names:
        with contextlib.closing(sqlite3.connect(template / f"{name}.db")) as connection:
            connection.execute("PRAGMA journal_mode=WAL")


def _build(template):
    password = secrets.token_hex(16)
    write_config(template, "http://127.0.0.1", password, PROFILE)  # migrations call no service
    migrate(template, _migrations(password))
    use_write_ahead_log(template, DATABASES)
    (template / "password").write_text(password)


def _migrations(password):
    return {
        **nova_and_cinder(),
        "keystone": manage(
            "keystone",
            "db_sync",
            f"fernet_setup --keystone-user {os.getuid()} --keystone-group {os.getgid()}",
            f"bootstrap --bootstrap-password {password} --bootstrap-region-id {REGION}",
        ),
        "glance": manage("glance", "db_sync", config="glance-api"),
        "placement": manage("placement", "db sync"),
        "neutron": [[SERVICES / "network_schema.py", database_url("neutron")]],
    }
