"""launch.py SERVICE ARGUMENTS... serves an API; launch.py COMMAND ARGUMENTS... runs a console script."""

import signal
import sys

name = sys.argv[0] = sys.argv.pop(1)
if name.startswith(("nova", "neutron")) or name == "glance":
    import eventlet

    eventlet.monkey_patch()

from oslo_utils import netutils  # noqa: E402 (only after the patch)

netutils.get_my_ipv4 = lambda: "127.0.0.1"  # the original looks up a route to an outside address


def serve_threaded(port, app):
    from werkzeug.serving import run_simple

    run_simple("127.0.0.1", int(port), app, threaded=True)


def keystone(port):
    from keystone.server import wsgi

    serve_threaded(port, wsgi.initialize_public_application())


def placement(port):
    from placement import wsgi

    serve_threaded(port, wsgi.init_application())


def glance():
    from glance.cmd import api

    sys.argv += ["--config-file", "run/glance.conf"]
    api.main()


def neutron(port):
    # isort: off
    from eventlet import wsgi
    from neutron.cmd import eventlet as _  # noqa: F401 (it sets Neutron up)
    from neutron import server
    from neutron.server import api_eventlet

    app = server.boot_server(api_eventlet.eventlet_api_server)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # the handler installed by now does not exit
    wsgi.server(eventlet.listen(("127.0.0.1", int(port)), reuse_port=False), app)


def nova(hosts, vcpus, ram_mb, disk_gb):
    """API, conductor, scheduler and computes share a process, and so the in-memory message bus."""
    # isort: off
    import nova.cmd  # noqa: F401 (it sets Nova up)
    from nova import config, context, objects, service
    from oslo_log import log

    objects.register_all()
    config.parse_args(["nova"], default_config_files=["run/nova.conf"])
    log.setup(config.CONF, "nova")
    from nova.objects import host_mapping
    from nova.virt.fake import FakeDriver

    FakeDriver.vcpus, FakeDriver.memory_mb, FakeDriver.local_gb = int(vcpus), int(ram_mb), int(disk_gb)
    for topic in "conductor", "scheduler":
        service.Service.create(binary=f"nova-{topic}", topic=topic).start()
    for n in range(1, int(hosts) + 1):
        service.Service.create(host=f"compute-{n}", binary="nova-compute", topic="compute").start()
    host_mapping.discover_hosts(context.get_admin_context())
    api = service.WSGIService("osapi_compute")
    api.start()
    api.wait()


if "-" in name:
    from importlib.metadata import entry_points

    sys.exit(entry_points(group="console_scripts")[name].load()())
arguments, sys.argv[1:] = sys.argv[1:], []
globals()[name](*arguments)
