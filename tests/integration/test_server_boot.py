from functools import partial

import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.microversions import Feature
from tests.integration.client import at_once
from tests.integration.releases import has, is_train, require_visible_multiattach
from tests.integration.states import held_by, posts, records, reserve_for_nobody, servers

PLAIN = {"flavor": "tiny", "image": "cirros", "network": "private"}
BARE = {"flavor": "tiny", "image": "cirros", "nics": []}
TYPED_ROOT = {"boot_from_volume": True, "volume_size": 2, "volume_type": "fast"}
CAPS = ["2.25", "2.53", "2.60", "2.67", None]


def offers(cap, version):
    return cap is None or int(cap[2:]) >= int(version[2:])


def on_server(project, server):
    """By the volume's name. Nova leaves the name of its own volumes empty."""
    entries = project.api.get("compute", f"/servers/{server}/os-volume_attachments", version="2.79")[
        "volumeAttachments"
    ]
    return {project.show_volume(entry["volumeId"])["name"]: entry for entry in entries}


@pytest.mark.parametrize("cap", CAPS)
def test_boots_with_all_that_the_cloud_offers_and_refuses_the_rest(stowage, project, cap):
    if not offers(cap, "2.60"):
        require_visible_multiattach(project)
    project.cap(nova=cap)
    project.volume("old")
    shared = {"name": "shared", "size": 1, "volume_type": "multiattach"}
    tagged = {"name": "tagged", "size": 1, "tag": "data"}
    volumes = ["old", {"name": "new", "size": 1, "volume_type": "fast", "delete_on_termination": True}]
    for entry, version in ((tagged, "2.42"), (shared, "2.60")):
        if offers(cap, version):
            volumes.append(entry)
        else:
            message = stowage.refusing("unsupported").server_boot(name="s", **PLAIN, volumes=[*volumes, entry])["msg"]
            assert version in message
            assert f"to {cap};" in message

    result = stowage.converging.server_boot(name="s", **PLAIN, **TYPED_ROOT, volumes=volumes)
    server = result["server"]["id"]
    assert [call.status for call in posts(project, "/servers")] == [202]
    assert (result["server"]["status"], list(result["server"]["addresses"])) == ("ACTIVE", ["private"])
    found = on_server(project, server)
    root = project.show_volume(found.pop("" if offers(cap, "2.67") else "s-root")["volumeId"])
    assert (root["size"], root["volume_type"], root["bootable"]) == (2, "fast", "true")
    # Train's Nova attaches its own volumes with Cinder's older calls, which also leave `readonly`.
    assert root["metadata"].keys() <= ({"attached_mode", "readonly"} if is_train(project) else {"attached_mode"})
    wanted = [entry if isinstance(entry, dict) else {"name": entry} for entry in volumes]
    assert {name: (entry["tag"], entry["delete_on_termination"]) for name, entry in found.items()} == {
        entry["name"]: (entry.get("tag"), entry.get("delete_on_termination", False)) for entry in wanted
    }
    assert [each["volume_id"] for each in result["attachments"]] == [found[each["name"]]["volumeId"] for each in wanted]
    assert all(held_by(project, volume["id"]) == {server} for volume in project.volumes())


@pytest.mark.parametrize("cap", CAPS)
def test_failed_boot_frees_the_volumes_and_a_rerun_works(stowage, project, cap):
    project.cap(nova=cap)
    volume = project.volume("data")
    can_change_the_flag = cap is None and has(project, Feature.CHANGE_DELETE_FLAG)
    data = {"name": "data", "delete_on_termination": can_change_the_flag}
    wish = {"name": "s", **PLAIN, **TYPED_ROOT, "volumes": [data]}
    project.knobs(boot_fail=1)
    assert "Nova says" in stowage.failing("boot_failed").server_boot(**wish)["msg"]
    assert (servers(project), records(project)) == ([], [])
    assert [(each["id"], each["status"]) for each in project.volumes()] == [(volume, "available")]
    assert stowage.server_boot(**wish)["server"]["status"] == "ACTIVE"


@pytest.mark.parametrize("cap", ["2.60", "2.67", None])
def test_hosts_booting_at_once_share_volumes(stowage, project, cap):
    project.cap(nova=cap)
    project.knobs(boot_s=0.5)
    shared = [{"name": name, "size": 1, "volume_type": "multiattach"} for name in ("x", "y")]
    lists = {"a": shared, "b": shared[::-1], "c": shared[1:]}
    boots = [
        partial(stowage.server_boot, name=name, **BARE, volumes=[{"name": f"{name}-own", "size": 1}, *volumes])
        for name, volumes in lists.items()
    ]
    a, b, c = (result["server"]["id"] for result in at_once(*boots))
    holders = {volume["name"]: held_by(project, volume["id"]) for volume in project.volumes()}
    assert holders == {"x": {a, b}, "y": {a, b, c}, "a-own": {a}, "b-own": {b}, "c-own": {c}}
    assert {record["status"] for record in records(project)} == {"attached"}


def test_refused_boot_leaks_no_reservation(stowage, project):
    first, second = project.volume("first"), project.volume("second")
    theirs = []
    project.inject(
        method="POST", path="/servers$", times=1, before=lambda: theirs.append(reserve_for_nobody(project, second))
    )
    stowage.failing("stale_attachment").server_boot(name="s", **BARE, volumes=["first", "second"])
    assert project.show_volume(first)["status"] == "available"
    assert [record["id"] for record in records(project)] == [theirs[0]["id"]]


@pytest.mark.parametrize("cap", CAPS)
def test_lost_reply_gives_one_server(stowage, project, cap):
    project.cap(nova=cap)
    project.inject(method="POST", path="/servers$", times=1, lose_reply="504")
    result = stowage.server_boot(name="s", **PLAIN, volumes=[{"name": "v", "size": 1}])
    assert (result["changed"], [result["server"]["id"]]) == (True, [server["id"] for server in servers(project)])
    assert len(posts(project, "/servers")) == 1


@pytest.mark.parametrize("cap", ["2.25", None])
def test_existing_server_only_gains_what_is_missing(stowage, project, cap):
    project.cap(nova=cap)
    server = project.server("s")
    project.attach(server, project.volume("unlisted"))
    wish = {"name": "s", "flavor": "small", "image": "long gone", "volumes": [{"name": "new", "size": 1}]}
    result = stowage.converging.server_boot(**wish)
    assert [diff["after_header"] for diff in result["diff"]] == [
        "new",
        f"{result['attachments'][0]['volume_id']} on {server}",
    ]
    assert on_server(project, server).keys() == {"unlisted", "new"}


def test_old_root_volume_is_never_booted_again(stowage, project):
    project.cap(nova="2.60")
    used = project.volume("s-root")
    result = stowage.server_boot(name="s", **BARE, **TYPED_ROOT)
    assert (list(on_server(project, result["server"]["id"])), held_by(project, used)) == (["s-root-2"], set())


def test_root_from_an_existing_volume(stowage, project):
    project.volume("blank")
    stowage.refusing("needs_a_person").server_boot(name="s", flavor_ram=1, boot_volume="blank", nics=[])
    root = stowage.volume(name="root", image="cirros")["volume"]["id"]
    server = stowage.converging.server_boot(name="s", flavor_ram=1, root_volume="root", nics=[])["server"]
    assert (server["flavor"]["original_name"], server["addresses"]) == ("tiny", {})
    assert held_by(project, root) == {server["id"]}
    assert not on_server(project, server["id"])["root"]["delete_on_termination"]


def test_options_reach_nova(stowage, project):
    network = project.api.post("network", "/networks", json={"network": {"name": "own"}})["network"]["id"]
    subnet = {"network_id": network, "cidr": "192.0.2.0/24", "ip_version": 4}
    project.api.post("network", "/subnets", json={"subnet": subnet})
    port = {"name": "p", "network_id": network, "fixed_ips": [{"ip_address": "192.0.2.20"}]}
    project.api.post("network", "/ports", json={"port": port})
    project.api.post("network", "/security-groups", json={"security_group": {"name": "db"}})
    project.api.post("compute", "/os-keypairs", json={"keypair": {"name": "key"}})
    group = {"server_group": {"name": "g", "policies": ["affinity"]}}
    group = project.api.post("compute", "/os-server-groups", json=group)["server_group"]["id"]
    server = stowage.server_boot(
        name="s",
        flavor="tiny",
        image="cirros",
        nics=[{"net-name": "own", "fixed_ip": "192.0.2.10", "tag": "front"}, "port-name=p"],
        security_groups="db",
        key_name="key",
        userdata=" #!/bin/sh\n",
        meta="a=1, b=2",
        description="d",
        tags=["x", "y"],
        availability_zone="nova",
        scheduler_hints={"group": group},
    )["server"]
    assert sorted(address["addr"] for address in server["addresses"]["own"]) == ["192.0.2.10", "192.0.2.20"]
    assert {"name": "db"} in server["security_groups"]
    assert (server["key_name"], server["metadata"], server["description"]) == ("key", {"a": "1", "b": "2"}, "d")
    assert (sorted(server["tags"]), server["availability_zone"], server["server_groups"]) == (
        ["x", "y"],
        "nova",
        [group],
    )
    as_admin = project.admin.get("compute", f"/servers/{server['id']}", version="2.3")["server"]
    assert as_admin["OS-EXT-SRV-ATTR:user_data"] == "ICMhL2Jpbi9zaAo="


@pytest.mark.parametrize("cinders_zone", ["nova", "storage"])
def test_servers_zone_is_used_only_if_cinder_has_it(stowage, project, cinders_zone):
    project.inject(
        path="/volume/.*os-availability-zone", status=200, body={"availabilityZoneInfo": [{"zoneName": cinders_zone}]}
    )
    stowage.server_boot(name="s", **BARE, availability_zone="nova", volumes=[{"name": "v", "size": 1}])
    (create,) = posts(project, "/volumes")
    assert ("availability_zone" in str(create.body)) == (cinders_zone == "nova")


def test_bad_input_is_refused_before_any_volume_is_made(stowage, project):
    cases = [
        ("not_found", {"flavor": "huge"}),
        ("not_found", {"image": "plan9"}),
        ("not_found", {"network": "nowhere"}),
        ("not_found", {"key_name": "lost"}),
        ("not_found", {"security_groups": ["none"]}),
        ("not_found", {"availability_zone": "mars"}),
        ("not_found", TYPED_ROOT | {"volume_type": "gold"}),
        ("invalid_option", {"volume_type": "fast"}),
        ("invalid_option", {"boot_volume": "both"}),
        ("invalid_option", {"network": None, "nics": [{"net": "x"}]}),
    ]
    for code, wish in cases:
        stowage.refusing(code).server_boot(name="s", volumes=[{"name": "v", "size": 1}], **(PLAIN | wish))
    project.cap(nova="2.25")
    stowage.refusing("unsupported").server_boot(name="s", **BARE)


@pytest.mark.parametrize("tags", [[], ["needs 2.52"]])
@pytest.mark.parametrize("has_network", [True, False])
def test_network_left_out_means_the_same_at_any_version(stowage, project, tags, has_network):
    if not has_network:
        project.inject(path="/networks", status=200, body={"networks": []})
    stowage.server_boot(name="s", flavor="tiny", image="cirros", tags=tags)
    (boot,) = posts(project, "/servers")
    assert boot.body["server"].get("networks") == (("auto" if has_network else "none") if tags else None)


def test_wait_false_leaves_the_build_to_the_cloud(stowage, project):
    project.knobs(boot_s=8)
    wish = {"name": "s", **BARE, "volumes": [{"name": "v", "size": 1}]}
    assert stowage.server_boot(**wish, wait=False)["server"]["status"] == "BUILD"
    again = stowage.server_boot(**wish)
    assert (again["changed"], again["server"]["status"]) == (False, "ACTIVE")
