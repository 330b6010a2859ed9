"""Nova and Cinder of OpenStack Train, beside today's other services. docs/old-releases.md is the manual."""

import contextlib
import shutil
import sqlite3
from pathlib import Path
from types import MappingProxyType

from tests.sandbox import template
from tests.sandbox.config import database_url, write_config
from tests.sandbox.processes import ROOT
from tests.sandbox.profile import Profile

TRAIN_VENV = ROOT / ".cache/train-venv"
TRAIN_SERVICES = ("compute", "volume")
DATABASES = ("cinder", "nova", "nova_api", "nova_cell0")


class Train(Profile):
    name = "train"
    setup_target = "old-setup"
    # Train's Cinder wants the project's id in every URL.
    api_roots = MappingProxyType(Profile.api_roots | {"volume": "/v3/{project_id}"})
    catalog = MappingProxyType(Profile.catalog | {"volume": ("volumev3", "/volume/v3/%(project_id)s")})
    cinder_version = "3.59"

    def venv(self, service):
        return TRAIN_VENV if service in TRAIN_SERVICES else super().venv(service)

    def script(self, service):
        return (
            Path(__file__).with_name("services") / "serve.py" if service in TRAIN_SERVICES else super().script(service)
        )

    def environment(self, service, directory):
        return {"PYTHONUNBUFFERED": "1"}  # Python 3.8 would hold back the end of a log

    def configure(self, configs, directory):
        configs["cinder"]["DEFAULT"]["backup_driver"] = "train_backup.Driver"
        configs["nova"]["cinder"]["catalog_info"] = "volumev3::internalURL"

    @contextlib.contextmanager
    def backing(self, directory):
        migrated = template.cached(TRAIN_VENV, Path(__file__).read_bytes(), self._migrate)
        for name in DATABASES:
            shutil.copy(migrated / f"{name}.db", directory)
        yield {}

    def _migrate(self, directory):
        write_config(directory, "http://127.0.0.1", "unused", self)  # migrations call no service
        cell0 = f"cell_v2 map_cell0 --database_connection {database_url('nova_cell0')}"
        nova = ("api_db sync", cell0, "cell_v2 create_cell --name cell1", "db sync")
        jobs = {
            "nova": template.manage("nova", *nova, venv=TRAIN_VENV),
            "cinder": template.manage("cinder", "db sync", venv=TRAIN_VENV),
        }
        template.migrate(directory, jobs, TRAIN_VENV)
        for name in DATABASES:
            with contextlib.closing(sqlite3.connect(directory / f"{name}.db")) as connection:
                connection.execute("PRAGMA journal_mode=WAL")


PROFILE = Train()
