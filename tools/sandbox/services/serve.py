"""Run one OpenStack service, with all of its daemons, in this process: serve.py SERVICE LISTENING_FD."""

import gc
import importlib
import logging
import os
import socket
import sys
import traceback
import warnings
from pathlib import Path

from cheroot import wsgi


def load(module):
    adapt_plumbing()
    return importlib.import_module(module).application


def network():
    # Neutron finds its drivers only through the entry points of a distribution.
    distribution = Path("plugins/sandbox-0.dist-info").resolve()
    distribution.mkdir(parents=True)
    (distribution / "METADATA").write_text("Name: sandbox\nVersion: 0\n")
    (distribution / "entry_points.txt").write_text("[neutron.ml2.mechanism_drivers]\nsandbox = network:Mechanism\n")
    sys.path.append(str(distribution.parent))
    return load("neutron.wsgi.api")


def volume():
    from cinder import monkey_patch

    monkey_patch.patch(backend="threading")
    adapt_plumbing()
    from cinder import service
    from cinder.wsgi.wsgi import CONF, initialize_application

    sys.argv += ["--config-file", "cinder.conf"]
    application = initialize_application()
    service.Service.create(binary="cinder-scheduler").start()
    service.Service.create(binary="cinder-backup", service_name="backup", coordination=True).start()
    for name in CONF.enabled_backends:
        host = f"{CONF.host}@{name}"
        service.Service.create(binary="cinder-volume", host=host, service_name=name, coordination=True).start()
    return application


def compute():
    from nova import monkey_patch

    monkey_patch.patch(backend="threading")
    application = load("nova.wsgi.osapi_compute")
    import hypervisor
    from nova import context, service
    from nova.objects import host_mapping

    sys.modules["nova.virt.sandbox"] = hypervisor  # Nova loads drivers from nova.virt only
    service.Service.create(binary="nova-conductor", topic="conductor").start()
    service.Service.create(binary="nova-scheduler", topic="scheduler").start()
    service.Service.create(binary="nova-compute", topic="compute", topic_alt="compute-alt").start()
    host_mapping.discover_hosts(context.get_admin_context())
    return application


def image():
    glance = load("glance.wsgi.api")

    def application(environ, start_response):
        """Cheroot leaves the end of a chunked upload unread, which spoils the connection's next request."""
        closing = [("Connection", "close")] if "HTTP_TRANSFER_ENCODING" in environ else []
        return glance(environ, lambda status, headers, *error: start_response(status, headers + closing, *error))

    return application


def adapt_plumbing():
    import plumbing

    plumbing.reuse_connections()
    plumbing.queue_writers()
    plumbing.deliver_messages_at_once()
    plumbing.start_threads_only_when_needed()


APPLICATIONS = {
    "identity": lambda: load("keystone.wsgi.api"),
    "placement": lambda: load("placement.wsgi.api"),
    "image": image,
    "network": network,
    "volume": volume,
    "compute": compute,
}


class Server(wsgi.Server):
    keep_alive_conn_limit = None

    def __init__(self, listener, application):
        super().__init__(listener.getsockname(), application, numthreads=128, request_queue_size=1024, timeout=3600)
        self._listener = listener

    def bind(self, family, kind, protocol=0):
        self._listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket = self._listener


def main():
    name, listener = sys.argv[1], socket.socket(fileno=int(sys.argv[2]))
    del sys.argv[1:]  # the services parse it
    gc.disable()  # all that is made at start-up stays, so collecting it, then or later, is wasted time
    application = APPLICATIONS[name]()
    gc.freeze()
    gc.enable()
    logging.disable(logging.INFO)
    warnings.simplefilter("ignore")
    Server(listener, wsgi.PathInfoDispatcher({f"/{name}": application})).start()


try:
    main()
except BaseException:
    traceback.print_exc()
    os._exit(1)  # a plain exit would wait for the daemons' threads
