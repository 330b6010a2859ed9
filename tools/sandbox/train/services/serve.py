"""Run Train's Nova or Cinder, with all of its daemons, in this process: serve.py SERVICE LISTENING_FD.

Train knows no native threads, so everything here runs on eventlet, as it does in a real cloud.
"""

import gc
import logging
import os
import socket
import sys
import traceback
import warnings
from pathlib import Path

import eventlet
import eventlet.wsgi


def volume():
    from cinder import service, utils
    from cinder.wsgi.wsgi import CONF, initialize_application

    utils.brick_get_connector_properties = lambda *args, **kwargs: {}  # the real one needs root
    sys.argv += ["--config-file", "cinder.conf"]
    application = initialize_application()
    service.Service.create(binary="cinder-scheduler").start()
    service.Service.create(binary="cinder-backup", coordination=True).start()
    for name in CONF.enabled_backends:
        host = f"{CONF.host}@{name}"
        service.Service.create(binary="cinder-volume", host=host, service_name=name, coordination=True).start()
    return application


def compute():
    from nova.api.openstack import wsgi_app

    application = wsgi_app.init_application("osapi_compute")
    import train_hypervisor
    from nova import context, service
    from nova.objects import host_mapping

    sys.modules["nova.virt.sandbox"] = train_hypervisor  # Nova loads drivers from nova.virt only
    for topic in ("conductor", "scheduler", "compute"):
        service.Service.create(binary=f"nova-{topic}", topic=topic).start()
    host_mapping.discover_hosts(context.get_admin_context())
    return application


def main():
    eventlet.monkey_patch()
    sys.path.append(str(Path(__file__).parent))
    import green_sqlite
    import plumbing
    from paste.urlmap import URLMap

    plumbing.reuse_connections()
    plumbing.queue_writers()
    plumbing.deliver_messages_at_once()
    green_sqlite.yield_while_locked()

    name, listener = sys.argv[1], socket.socket(fileno=int(sys.argv[2]))
    del sys.argv[1:]  # the services parse it
    site = URLMap()
    site[f"/{name}"] = {"volume": volume, "compute": compute}[name]()
    gc.freeze()  # all that is made at start-up stays
    logging.disable(logging.INFO)
    warnings.simplefilter("ignore")
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    eventlet.wsgi.server(listener, site, log_output=False)


try:
    main()
except BaseException:
    traceback.print_exc()
    os._exit(1)  # a plain exit would wait for the daemons' threads
