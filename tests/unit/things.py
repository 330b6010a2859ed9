"""Records for tests of the pure logic."""

import uuid
from datetime import datetime, timedelta, timezone

import pytest
from hypothesis import settings

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.microversions import Offer, parse_version
from ansible_collections.stowage.openstack.plugins.module_utils._cloud.records import Copy, Server, Volume
from ansible_collections.stowage.openstack.plugins.module_utils._errors import Failure

NOW = datetime(2027, 1, 1, tzinfo=timezone.utc)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def id_of(name):
    return str(uuid.uuid5(uuid.NAMESPACE_DNS, str(name)))


def ago(**span):
    return (NOW - timedelta(**span)).replace(tzinfo=None).isoformat()


def offer(highest):
    return Offer(parse_version("2.1" if highest.startswith("2") else "3.0"), parse_version(highest))


def volume(name="v", on=(), **fields):
    attachments = [{"server_id": id_of(server), "attachment_id": f"{name} on {server}"} for server in on]
    usual = {"id": id_of(name), "name": name, "size": 10, "volume_type": "fast", "availability_zone": "nova"}
    usual |= {"status": "in-use" if on else "available", "attachments": attachments, "created_at": ago(days=30)}
    return Volume(usual | fields)


def server(name="s", volumes=(), doomed=(), **fields):
    listed = {id_of(each): each in doomed for each in (*volumes, *doomed)}
    return Server({"id": id_of(name), "name": name, "status": "ACTIVE", **fields}).with_volumes(listed)


def copy(name, days=0, series="nightly", **fields):
    usual = {"id": id_of(name), "name": name, "status": "available", "created_at": ago(days=days)}
    return Copy(usual | {"metadata": {"stowage:series": series} if series else {}} | fields)


def failure_of(function, *arguments, **keywords):
    with pytest.raises(Failure) as caught:
        function(*arguments, **keywords)
    return caught.value


def outline(plan_it, *arguments):
    """A failure's code; or the steps' kinds, after `wait`, or `doubt:CODE` for a wait that fails if it lasts."""
    try:
        plan = plan_it(*arguments)
    except Failure as failure:
        return failure.code.name.lower()
    wait = plan.busy and (f"doubt:{plan.busy.otherwise.code.name.lower()}" if plan.busy.otherwise else "wait")
    return " ".join(filter(None, [wait, *(type(step).__name__ for step in plan.steps)]))
