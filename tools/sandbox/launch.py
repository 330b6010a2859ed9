"""Start the services in a directory, and seed them."""

import contextlib
import socket

import requests

from tools.sandbox import seed
from tools.sandbox.api import API_ROOTS, Api, credentials
from tools.sandbox.config import write_config
from tools.sandbox.processes import START_TIMEOUT, SandboxError, failure, tethered
from tools.sandbox.template import copy_template


@contextlib.contextmanager
def launch(directory, profile):
    """Yield what a client needs to know of a new cloud, which runs until the block ends."""
    if not all((profile.venv(name) / "ready").exists() for name in API_ROOTS):
        raise SandboxError(f"The sandbox's services are not installed: run `make {profile.setup_target}`.")
    password = copy_template(directory)
    (directory / "knobs").mkdir()
    with contextlib.ExitStack() as stack:
        # Each service inherits its socket: nobody can take the port meanwhile, and early requests queue.
        listeners = {name: stack.enter_context(socket.create_server(("127.0.0.1", 0))) for name in API_ROOTS}
        origins = {name: f"http://127.0.0.1:{listener.getsockname()[1]}" for name, listener in listeners.items()}
        write_config(directory, origins["identity"], password, profile)
        account = credentials("admin", password, "admin")
        admin = stack.enter_context(contextlib.closing(Api(origins, account, profile.api_roots)))
        pids = dict(stack.enter_context(profile.backing(directory)))

        def start(*names):
            for name in names:
                with listeners[name] as listener:
                    fd, log = listener.fileno(), directory / f"{name}.log"
                    python, variables = profile.venv(name) / "bin/python", profile.environment(name, directory)
                    service = tethered(
                        profile.script(name), name, fd, log=log, pass_fds=[fd], python=python, environment=variables
                    )
                    pids[name] = stack.enter_context(service).pid

        def wait_for(*names):
            for name in names:
                try:
                    with requests.Session() as http:
                        http.trust_env = False
                        http.get(f"{origins[name]}/{name}/", timeout=START_TIMEOUT)
                except requests.RequestException as error:
                    raise failure(f"The {name} service did not start", directory / f"{name}.log") from error

        start("identity", "placement", "volume")
        wait_for("identity")
        roles = seed.identity(admin, origins, profile.catalog)
        start("compute", "network", "image")  # Nova looks Placement up in the catalog as it starts
        wait_for(*origins)
        state = {"profile": profile.name, "origins": origins, "password": password, "pids": pids, "roles": roles}
        yield state | seed.resources(admin)
