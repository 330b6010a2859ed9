"""What differs between one kind of sandbox and another. STOWAGE_PROFILE names the kind."""

import contextlib
import importlib
import os
from types import MappingProxyType

from tools.sandbox.api import API_ROOTS
from tools.sandbox.database import Sqlite
from tools.sandbox.processes import SERVICES, VENV, SandboxError, Unsupported
from tools.sandbox.seed import CATALOG

PROFILE_VARIABLE = "STOWAGE_PROFILE"
# Each of these modules has a PROFILE.
MODULES = {"default": __name__, "production": "tools.sandbox.production", "train": "tools.sandbox.train"}


class Profile:
    """The newest release, on SQLite and on storage that holds no data. Other profiles override parts of it.

    A `service` is one of the keys of API_ROOTS.
    """

    name = "default"
    setup_target = "sandbox-setup"
    api_roots = MappingProxyType(API_ROOTS)  # a root may hold {project_id}
    catalog = MappingProxyType(CATALOG)
    # The microversions of the helpers that arrange and inspect.
    nova_version = "2.79"  # tags, multiattach, volume types and delete_on_termination; an attach still answers in full
    cinder_version = "3.60"
    lacking_knobs = frozenset()
    backup_stores = ("void",)  # a project gets the first unless it chooses

    def venv(self, service):
        """The service's virtual environment, which has a file `ready` once it is whole."""
        return VENV

    def script(self, service):
        """The script that runs the service, with its name and the descriptor of its socket as arguments."""
        return SERVICES / "serve.py"

    def environment(self, service, directory):
        """More variables for the service's process."""
        return {}

    def configure(self, configs, directory):
        """Change `configs[file][section][option]` in place, before the files are written."""

    @contextlib.contextmanager
    def backing(self, directory):
        """Provide databases and storage for as long as the block lasts, and yield their daemons' pids by name.

        The directory already holds the configuration and the default profile's databases. No service runs yet.
        """
        yield {}

    def cinder_database(self, directory):
        return Sqlite(directory / "cinder.db")

    def disks(self, directory):
        """What reads and writes the bytes of volumes."""
        raise Unsupported(f"Volumes hold no bytes in the profile {self.name}.")


PROFILE = Profile()


def load_profile(name=None):
    name = name or os.environ.get(PROFILE_VARIABLE) or "default"
    if name not in MODULES:
        raise SandboxError(f"There is no profile {name!r}: set {PROFILE_VARIABLE} to one of {', '.join(MODULES)}.")
    return importlib.import_module(MODULES[name]).PROFILE
