"""Arranging and reading states of the sandbox that several test files need."""

import uuid


def held_by(project, volume):
    """The servers on which both services have the volume, which must be the same for each."""
    in_cinder = {entry["server_id"] for entry in project.show_volume(volume)["attachments"]}
    in_nova = {
        server["id"]
        for server in project.api.get("compute", "/servers/detail")["servers"]
        if any(entry["id"] == volume for entry in server["os-extended-volumes:volumes_attached"])
    }
    assert in_cinder == in_nova
    return in_cinder


def act_on(project, volume, action, **arguments):
    project.api.post("volume", f"/volumes/{volume}/action", json={action: arguments})


def attach_in_cinder_only(project, volume, server):
    act_on(project, volume, "os-attach", instance_uuid=server, mountpoint="/dev/vdb")


def attach_to_deleted_server(project, volume):
    server = project.server("deleted")
    project.delete_server(server)
    attach_in_cinder_only(project, volume, server)
    return server


def reserve_for_nobody(project, volume):
    """As a refused boot leaves it. Returns the record."""
    body = {"attachment": {"volume_uuid": volume, "instance_uuid": str(uuid.uuid4())}}
    return project.api.post("volume", "/attachments", json=body, version="3.27")["attachment"]


def records(project):
    return project.api.get("volume", "/attachments", version="3.27")["attachments"]


def shelve(project, server):
    project.server_action(server, {"shelve": None}, until="SHELVED_OFFLOADED")


def servers(project):
    return project.api.get("compute", "/servers/detail")["servers"]


def call(client, noun, **arguments):
    """The module for snapshots, or the one for backups."""
    return getattr(client, f"volume_{noun}")(**arguments)


def names(entries):
    return [entry["name"] for entry in entries]


def copies(project, noun):
    return project.api.get("volume", f"/{noun}s/detail", version=project.cinder_version)[f"{noun}s"]


def take(project, noun, volume, **fields):
    """A snapshot or backup, by the bare API. Returns its id."""
    body = {noun: {"volume_id": volume, **fields}}
    copy = project.api.post("volume", f"/{noun}s", json=body, version=project.cinder_version)[noun]["id"]
    project.until(lambda: project.api.get("volume", f"/{noun}s/{copy}")[noun]["status"] != "creating")
    return copy


def posts(project, ending):
    return [call for call in project.writes if call.method == "POST" and call.path.endswith(ending)]
