"""The role `restore` without Ansible: its steps in the cloud, for one host whose volumes are raw."""

from ansible_collections.stowage.openstack.plugins.module_utils._engine.context import TaskContext
from ansible_collections.stowage.openstack.plugins.module_utils._operations.fleet.module import STEPS
from tests.unit.roles.plays import described

_AFTER_THE_GUEST = {"rehearse": "stage", "make_way": "swap"}


async def restore(call, cloud, pace):
    """The host's server is named `here`."""
    entries = [{"name": name, "find_disk": False} for name in call.items]
    host = described("restore", volumes=entries, only=list(call.items), **call.options)
    while step := STEPS.get(_AFTER_THE_GUEST.get(host.step, host.step)):
        # Each step is a task of its own, which has read nothing yet.
        await step(TaskContext(pace | {"wait": True}, cloud.without(())), [host])
    failure = {"failed": True, "msg": host.failures[0]["msg"], "failures": host.failures} if host.failures else {}
    return {"changed": bool(host.actions), **failure}
