"""Nova and Cinder of OpenStack Train, beside today's other services. docs/old-releases.md is the manual."""

import contextlib
import shutil
from pathlib import Path
from types import MappingProxyType

from tools.sandbox import template
from tools.sandbox.config import BACK_ENDS, write_config
from tools.sandbox.processes import ROOT
from tools.sandbox.profile import Profile

TRAIN_VENV = ROOT / ".cache/train-venv"
TRAIN_SCRIPT = Path(__file__).with_name("services") / "serve.py"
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
        return TRAIN_SCRIPT if service in TRAIN_SERVICES else super().script(service)

    def environment(self, service, directory):
        return {"PYTHONUNBUFFERED": "1"}  # Python 3.8 would hold back the end of a log

    def configure(self, configs, directory):
        configs["nova"]["cinder"]["catalog_info"] = "volumev3::internalURL"
        # Train's Nova calls the empty image of a server on volumes qcow2, which Glance didn't check then.
        configs["glance-api"]["image_format"] = {"require_image_format_match": False}
        for name in BACK_ENDS:
            configs["cinder"][name]["volume_driver"] = "train_storage.Driver"

    @contextlib.contextmanager
    def backing(self, directory):
        inputs = Path(__file__).read_bytes() + Path(template.__file__).read_bytes()
        migrated = template.cached(TRAIN_VENV, inputs, self._migrate)
        for name in DATABASES:
            shutil.copy(migrated / f"{name}.db", directory)
        yield {}

    def _migrate(self, directory):
        write_config(directory, "http://127.0.0.1", "unused", self)  # migrations call no service
        template.migrate(directory, template.nova_and_cinder(venv=TRAIN_VENV), TRAIN_VENV)
        template.use_write_ahead_log(directory, DATABASES)


PROFILE = Train()
