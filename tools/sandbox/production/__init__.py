"""The production profile: Nova and Cinder on MariaDB, and volumes and backups that hold bytes, on Ceph."""

import contextlib
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tools.sandbox.config import BACK_ENDS, write_config
from tools.sandbox.processes import ROOT
from tools.sandbox.production import ceph, mariadb
from tools.sandbox.profile import Profile
from tools.sandbox.template import cached, migrate, nova_and_cinder

VENV = ROOT / ".cache/production-venv"
OWN_SERVICES = Path(__file__).resolve().with_name("services")
MIB = 2**20


class Production(Profile):
    name = "production"
    setup_target = "production-setup"
    lacking_knobs = frozenset({"round_size_to"})
    backup_stores = ("ceph", "posix")

    def venv(self, service):
        return VENV if service in ("compute", "volume") else super().venv(service)

    def environment(self, service, directory):
        return {"PYTHONPATH": str(OWN_SERVICES), **ceph.CLIENT_ENVIRONMENT}

    def configure(self, configs, directory):
        nova, cinder = configs["nova"], configs["cinder"]
        nova["database"] = mariadb.section("nova")
        nova["api_database"] = mariadb.section("nova_api")
        nova["DEFAULT"]["compute_driver"] = "sandbox.CopyingDriver"
        cinder["database"] = mariadb.section("cinder")
        cinder["DEFAULT"] |= {
            "volume_manager": "cinder.volume.manager.VolumeManager",
            "backup_manager": "real_drivers.BackupManager",
            "backup_driver": "real_drivers.BackupDriver",
            "backup_ceph_conf": directory / ceph.CONF,
            "backup_ceph_user": "admin",
            "backup_ceph_pool": ceph.BACKUP_POOL,
            "backup_posix_path": directory / "backups",
            # The drivers hold a whole chunk in memory, and a restore from Ceph writes all of one that has any data.
            "backup_ceph_chunk_size": 4 * MIB,
            "backup_file_size": 16 * MIB,
            "backup_compression_algorithm": "zstd",
        }
        for name in BACK_ENDS:
            cinder[name] |= {
                "volume_driver": "real_drivers.VolumeDriver",
                "rbd_pool": name,
                "rbd_ceph_conf": directory / ceph.CONF,
                "rbd_user": "admin",
            }

    @contextlib.contextmanager
    def backing(self, directory):
        with contextlib.ExitStack() as stack, ThreadPoolExecutor() as pool:
            copying = pool.submit(self._copy_databases, directory)
            pids = stack.enter_context(ceph.running(directory))
            copying.result()
            yield pids | {"mariadb": stack.enter_context(mariadb.running(directory))}

    def cinder_database(self, directory):
        return mariadb.Database(directory, "cinder")

    def disks(self, directory):
        return ceph.Disks(directory, python=VENV / "bin/python")

    def _copy_databases(self, directory):
        sources = (ROOT / "tests/requirements/sandbox.txt", Path(mariadb.__file__))
        template = cached(VENV, b"".join(source.read_bytes() for source in sources), self._migrate)
        shutil.copytree(template / mariadb.DATA, directory / mariadb.DATA)

    def _migrate(self, template):
        write_config(template, "http://127.0.0.1", "unused", self)  # migrations call no service
        with mariadb.new(template, ("cinder", "nova", "nova_api", "nova_cell0")):
            migrate(template, nova_and_cinder(mariadb.url, VENV), VENV)


PROFILE = Production()
