"""A running sandbox: start one or join one, and make projects in it."""

import contextlib
import json
import os
import secrets
import shutil
import tempfile
from pathlib import Path

from filelock import FileLock, Timeout

from tools.sandbox.api import Api, credentials
from tools.sandbox.launch import launch
from tools.sandbox.processes import SandboxError, Unsupported
from tools.sandbox.profile import PROFILE_VARIABLE, load_profile
from tools.sandbox.project import Project

SHARED_VARIABLE = "STOWAGE_SANDBOX"
STATE = "sandbox.json"
MARKER = "sandbox.owned"  # only a directory with this file is ever emptied
LOCK = "sandbox.lock"  # held by the starter for as long as the sandbox runs


class Sandbox:
    def __init__(self, directory):
        state = json.loads((directory / STATE).read_text())
        self.directory = directory
        self.profile = load_profile(state["profile"])
        self.origins = state["origins"]
        self.pids = state["pids"]
        self.flavor_ids = state["flavor_ids"]
        self.image_id = state["image_id"]
        self.network_id = state["network_id"]
        self._roles = state["roles"]
        self._password = state["password"]
        self.admin = self.api_as(credentials("admin", self._password, "admin"))

    @classmethod
    def start(cls):
        """Join the sandbox that STOWAGE_SANDBOX names or, without that variable, run a new one."""
        shared = os.environ.get(SHARED_VARIABLE)
        return cls.join(Path(shared)) if shared else cls.new()

    @classmethod
    @contextlib.contextmanager
    def join(cls, directory):
        """Use a sandbox that another process runs, and leave it running."""
        if not (directory / STATE).exists() or not _is_running(directory):
            raise SandboxError(f"No sandbox runs in {directory}: start one there, or unset {SHARED_VARIABLE}.")
        sandbox = cls(directory.resolve())
        with contextlib.closing(sandbox.admin):
            if (wanted := os.environ.get(PROFILE_VARIABLE)) and wanted != sandbox.profile.name:
                raise SandboxError(f"The sandbox in {directory} has the profile {sandbox.profile.name}, not {wanted}.")
            yield sandbox

    @classmethod
    @contextlib.contextmanager
    def new(cls, directory=None):
        """Run a sandbox until the block ends. A `directory` that is given stays, with the logs."""
        profile = load_profile()
        with contextlib.ExitStack() as stack:
            directory = Path(directory or stack.enter_context(tempfile.TemporaryDirectory(prefix="stowage-sandbox-")))
            directory = directory.resolve()
            _make_empty(directory)
            stack.enter_context(FileLock(directory / LOCK))
            state = stack.enter_context(launch(directory, profile))
            (directory / STATE).write_text(json.dumps(state, indent=2))
            yield stack.enter_context(cls.join(directory))

    @contextlib.contextmanager
    def project(self, *, admin=False, tls=False, backups=None):
        """A new project with its own user and its own front. `backups` names the store of its backups."""
        backups = backups or self.profile.backup_stores[0]
        if backups not in self.profile.backup_stores:
            raise Unsupported(f"The profile {self.profile.name} has no backup store {backups}.")
        name = f"test-{secrets.token_hex(6)}"
        account = credentials(name, f"secret-{secrets.token_hex(16)}", name)
        named = {"name": name, "domain_id": "default"}
        project = self.admin.post("identity", "/projects", json={"project": named})["project"]
        user = self.admin.post("identity", "/users", json={"user": {**named, "password": account["password"]}})["user"]
        self.grant(project["id"], user["id"], "admin" if admin else "member")
        with contextlib.closing(Project(self, project["id"], user["id"], account, tls, backups)) as opened:
            yield opened

    def admin_of(self, project):
        """The cloud's admin, scoped to `project` so that what it creates lands there."""
        self.grant(project.id, self.admin.user_id, "admin")
        return self.api_as(credentials("admin", self._password, project.name))

    def api_as(self, account):
        return Api(self.origins, account, self.profile.api_roots)

    def grant(self, project_id, user_id, role):
        self.admin.put("identity", f"/projects/{project_id}/users/{user_id}/roles/{self._roles[role]}")


def _is_running(directory):
    try:
        with FileLock(directory / LOCK, timeout=0):
            return False
    except Timeout:
        return True


def _make_empty(directory):
    if (directory / MARKER).exists():
        if _is_running(directory):
            raise SandboxError(f"A sandbox already runs in {directory}: stop it, or name another directory.")
        shutil.rmtree(directory)
    directory.mkdir(parents=True, exist_ok=True)
    if any(directory.iterdir()):
        raise SandboxError(f"{directory} holds other files: name a new or empty directory.")
    directory.chmod(0o700)
    (directory / MARKER).touch()
