"""An ML2 driver for a Neutron without a network under it."""

from neutron_lib.plugins.ml2 import api


class Driver(api.MechanismDriver):
    """Binds every port and wires nothing."""

    def initialize(self):
        pass

    @property
    def connectivity(self):
        return "l2"

    def bind_port(self, context):
        context.set_binding(context.segments_to_bind[0]["id"], "other", {}, status="ACTIVE")
