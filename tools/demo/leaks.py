"""The ways in which a project comes by unattached volumes. Each function returns the ids of those that it leaves."""

from contextlib import closing

from tools.sandbox.api import API_ROOTS, Api


def lose_replies(project, node):
    """A Kubernetes driver's create times out three times. Each try made a volume, and it uses only the fourth."""
    name = "pvc-7f3a52c1-9d04-4b6e-8a17-c25e90d3f648"
    metadata = {"cinder.csi.openstack.org/cluster": "k8s", "csi.storage.k8s.io/pv/name": name}
    request = {"volume": {"name": name, "size": 50, "metadata": metadata}}
    account = dict(project.cloud["auth"])
    front = account.pop("auth_url").removesuffix("/identity/v3")
    project.inject(method="POST", path="/volumes$", times=3, lose_reply="504")
    with closing(Api(dict.fromkeys(API_ROOTS, front), account)) as driver:
        replies = [driver.post("volume", "/volumes", json=request, check=False) for _try in range(4)]
    in_use = replies[-1].json()["volume"]["id"]
    project.until(lambda: all(volume["status"] == "available" for volume in project.volumes(name)))
    project.attach(node, in_use)
    made = {volume["id"] for volume in project.volumes(name)}
    for volume_id in made:
        project.age(volume_id, days=12)
    return made - {in_use}


def fail_a_create(project):
    project.knobs(create_fail=3)  # Cinder tries three times
    volume_id = project.volume("ci-scratch", size=20)
    project.age(volume_id, days=30)
    return {volume_id}


def detach_a_disk(project, node):
    volume_id = project.volume("customer-uploads", size=500)
    project.age(volume_id, days=400)
    project.attach(node, volume_id)
    project.api.delete("compute", f"/servers/{node}/os-volume_attachments/{volume_id}")
    project.until(lambda: project.show_volume(volume_id)["status"] == "available")
    project.age(volume_id, minutes=5)
    return {volume_id}
