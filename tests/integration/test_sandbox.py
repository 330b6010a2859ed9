"""The sandbox keeps its own promises. Every other integration test relies on them."""

import os
import subprocess
import sys
import textwrap
import time

import openstack
import psutil
import pytest
import requests

from tests.integration.states import copies, take
from tools.sandbox import ApiError, Project, Sandbox
from tools.sandbox.processes import ROOT, SandboxError

CREATE = {"method": "POST", "path": r"/volumes$"}
DAEMONS = ("ceph-mon", "ceph-osd", "mariadbd")


def cinder(project):
    return openstack.connect(**project.cloud).block_storage


def create(proxy, name="v"):
    return proxy.post("/volumes", json={"volume": {"name": name, "size": 1}}, connect_retries=0)


def act(project, volume_id, action, **body):
    project.api.post("volume", f"/volumes/{volume_id}/action", json={action: body}, version="3.60")


def settled(project, kind, resource_id):
    def show():
        resource = project.api.get("volume", f"/{kind}s/{resource_id}")[kind]
        return resource["status"] in ("available", "in-use", "error") and resource

    return project.until(show)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE  # in a container, nobody may reap it
    except psutil.NoSuchProcess:
        return True


def test_everything_listens_on_loopback_only(sandbox, project):
    services = [psutil.Process(pid) for pid in sandbox.pids.values()]
    daemons = [child for service in services for child in service.children() if child.name() in DAEMONS]
    sockets = [held for process in (psutil.Process(), *services, *daemons) for held in process.net_connections()]
    listening = [held.laddr for held in sockets if held.status == psutil.CONN_LISTEN]
    assert len(listening) > len(sandbox.pids)
    assert {address.ip for address in listening} == {"127.0.0.1"}


def test_children_and_their_children_end_when_the_starter_is_killed(tmp_path):
    script = f"""
        import pathlib, time
        from tools.sandbox.processes import daemon
        with daemon("sleep", 600, log=pathlib.Path({str(tmp_path)!r}, "child.log")) as child:
            print(child.pid, flush=True)
            time.sleep(600)
    """
    with subprocess.Popen([sys.executable, "-c", textwrap.dedent(script)], cwd=ROOT, stdout=subprocess.PIPE) as starter:
        try:
            child = psutil.Process(int(starter.stdout.readline()))
            with pytest.raises(psutil.TimeoutExpired):
                child.wait(0.5)
            (grandchild,) = Project.until(child.children)
        finally:
            starter.kill()
    assert Project.until(lambda: has_ended(child) and has_ended(grandchild))


def test_a_directory_in_use_is_never_emptied(sandbox, tmp_path):
    (tmp_path / "precious").touch()
    for directory, reason in ((tmp_path, "holds other files"), (sandbox.directory, "already runs")):
        with pytest.raises(SandboxError, match=reason), Sandbox.new(directory):
            pass
    assert (tmp_path / "precious").exists()


def test_the_users_clouds_are_out_of_reach(sandbox, monkeypatch, tmp_path):
    home = tmp_path / ".config/openstack"
    home.mkdir(parents=True)
    for directory in (home, tmp_path):
        (directory / "clouds.yaml").write_text("clouds: {mine: {region_name: mine}}")
        (directory / "secure.yaml").write_text("clouds: {secret: {region_name: mine}}")
    for name, value in {"HOME": tmp_path, "OS_CLOUD": "mine", "OS_USERNAME": "me", "https_proxy": "unused"}.items():
        monkeypatch.setenv(name, str(value))
    script = (
        "import openstack;"
        "print(*openstack.config.OpenStackConfig().get_cloud_names(), openstack.connect().current_project_id)"
    )
    with sandbox.project() as project:
        seen = subprocess.check_output([sys.executable, "-c", script], env=project.env, cwd=tmp_path, text=True)
        assert seen.split() == ["sandbox", project.id]
        assert "https_proxy" not in project.env


def test_the_test_process_knows_no_cloud():
    assert {name for name in os.environ if name.startswith("OS_")} == {"OS_CLIENT_CONFIG_FILE", "OS_CLIENT_SECURE_FILE"}
    assert not openstack.config.OpenStackConfig().get_one(validate=False).auth


def test_projects_do_not_see_each_others_faults(sandbox, project):
    project.inject(status=503, **CREATE)
    project.knobs(create_fail=3)
    with sandbox.project() as other:
        volume_id = create(cinder(other)).json()["volume"]["id"]
        assert settled(other, "volume", volume_id)["status"] == "available"
        assert (len(other.writes), project.calls) == (1, [])
    assert create(cinder(project)).status_code == 503
    assert project.show_volume(project.volume("v"))["status"] == "error"
    project.heal()
    assert create(cinder(project)).status_code == 202


def test_every_link_leads_back_to_the_front(sandbox):
    with sandbox.project(tls=True) as project:
        project.volume("a"), project.volume("b")
        project.inject(path="/volumes/detail", page_size=1)
        connection = openstack.connect(**project.cloud)
        assert sorted(volume.name for volume in connection.block_storage.volumes()) == ["a", "b"]
        assert sum("marker=" in call.path for call in project.calls) == 2
        front = project.cloud["auth"]["auth_url"].removesuffix("identity/v3")
        urls = [endpoint["url"] for service in connection.service_catalog for endpoint in service["endpoints"]]
        assert {url[: len(front)] for url in urls} == {front}
        assert len(project.logins) == 1
        with pytest.raises(requests.exceptions.SSLError):
            requests.get(front, timeout=30)


def test_rules_strike_the_requests_they_name(project):
    proxy, counts = cinder(project), []

    def count():
        counts.append(len(project.volumes("lost")))

    project.inject(body_matches='"lost"', skip=1, times=1, lose_reply="504", before=count, after=count, **CREATE)
    assert [create(proxy, name).status_code for name in ("lost", "other", "lost", "lost")] == [202, 202, 504, 202]
    assert counts == [1, 2]
    project.inject(lose_reply="reset", **CREATE)
    with pytest.raises(Exception, match="Connection aborted"):
        create(proxy)
    assert [call.status for call in project.writes] == [202] * 5


def test_an_old_cloud_can_be_imitated(project):
    project.cap(nova="2.53", cinder="3.0")
    project.catalog(cinder="volumev3")
    connection = openstack.connect(**project.cloud)
    assert connection.compute.get_endpoint_data().max_microversion == (2, 53)
    assert connection.block_storage.get_endpoint_data().max_microversion == (3, 0)
    assert connection.block_storage.get_endpoint().endswith(project.id)
    assert [connection.compute.get("/servers", microversion=v).status_code for v in ("2.53", "2.54")] == [200, 406]
    assert [connection.block_storage.get("/volumes", microversion=v).status_code for v in ("3.0", "3.1")] == [200, 406]


def test_a_server_boots_with_networks_ports_and_security_groups(sandbox, project):
    network = project.api.post("network", "/networks", json={"network": {"name": "own"}})["network"]["id"]
    project.api.post(
        "network", "/subnets", json={"subnet": {"network_id": network, "ip_version": 4, "cidr": "10.1.0.0/24"}}
    )
    project.api.post("network", "/security-groups", json={"security_group": {"name": "web"}})
    port = project.api.post("network", "/ports", json={"port": {"network_id": sandbox.network_id}})["port"]
    networks = [{"uuid": network, "fixed_ip": "10.1.0.7"}, {"port": port["id"]}]
    server = project.show_server(project.server("s", networks=networks, security_groups=[{"name": "web"}]))
    addresses = {name: entries[0]["addr"] for name, entries in server["addresses"].items()}
    assert addresses == {"own": "10.1.0.7", "private": port["fixed_ips"][0]["ip_address"]}
    assert {"name": "web"} in server["security_groups"]


def test_the_hypervisor_calls_back(project):
    server, volume, events = project.server("s"), project.volume("v"), []
    project.hypervisor(lambda *event, **keywords: events.append((*event, *keywords.values())))
    project.attach(server, volume)
    act(project, volume, "os-extend", new_size=3)
    project.until(lambda: len(events) == 2)
    project.api.delete("compute", f"/servers/{server}/os-volume_attachments/{volume}")
    project.until(lambda: project.show_volume(volume)["status"] == "available")
    project.server_action(server, {"os-stop": None}, until="SHUTOFF")
    project.server_action(server, {"os-start": None}, until="ACTIVE")
    project.server_action(server, {"reboot": {"type": "HARD"}}, until="ACTIVE")
    project.delete_server(server)
    assert events == [
        ("attach", server, volume),
        ("extend", server, volume, 3),
        ("detach", server, volume),
        *((event, server, None) for event in ("power_off", "power_on", "reboot", "destroy")),
    ]


def test_a_failing_callback_rolls_the_attach_back(project):
    server, volume = project.server("s"), project.volume("v")
    project.hypervisor(lambda *event: 1 / 0)
    with pytest.raises(ApiError, match="404"):
        project.attach(server, volume)
    assert settled(project, "volume", volume)["status"] == "available"


def test_backups_of_every_kind_can_be_restored(project):
    volume = project.volume("v", metadata={"key": "value"})
    project.attach(project.server("s"), volume)
    snapshot = project.api.post("volume", "/snapshots", json={"snapshot": {"volume_id": volume, "force": True}})
    snapshot_id = settled(project, "snapshot", snapshot["snapshot"]["id"])["id"]
    for kind in ({"snapshot_id": snapshot_id}, {}, {"incremental": True}):
        backup = project.api.post("volume", "/backups", json={"backup": {"volume_id": volume, "force": True, **kind}})
        backup = settled(project, "backup", backup["backup"]["id"])
        assert (backup["status"], backup["is_incremental"]) == ("available", "incremental" in kind)
        settled(project, "volume", volume)
    restored = project.show_volume(project.volume("restored", backup_id=backup["id"]))
    assert (restored["status"], restored["metadata"]["key"]) == ("available", "value")


def test_the_back_end_can_quietly_revert(project):
    volume = project.volume("v", volume_type="fast")
    project.knobs(extend_noroom=1, delete_busy=1)
    act(project, volume, "os-extend", new_size=2)
    assert settled(project, "volume", volume)["size"] == 1
    project.api.delete("volume", f"/volumes/{volume}")
    assert settled(project, "volume", volume)["status"] == "available"


def test_a_busy_snapshot_stays(project):
    snapshot = take(project, "snapshot", project.volume("v"))
    project.knobs(snapshot_delete_busy=1)
    project.api.delete("volume", f"/snapshots/{snapshot}")
    assert settled(project, "snapshot", snapshot)["status"] == "available"
    project.api.delete("volume", f"/snapshots/{snapshot}")
    project.until(lambda: not copies(project, "snapshot"))


def test_the_back_end_can_round_up_a_new_volume_but_not_an_extended_one(project):
    source = project.volume("source")
    project.knobs(round_size_to=8)
    made = [project.volume("a", size=10), project.volume("b", size=8), project.volume("c", source_volid=source)]
    assert [project.show_volume(volume)["size"] for volume in made] == [16, 8, 8]
    act(project, made[0], "os-extend", new_size=17)
    assert settled(project, "volume", made[0])["size"] == 17


@pytest.mark.parametrize("kind", ["volume", "snapshot"])
def test_the_driver_can_write_back_the_metadata_that_it_read_at_the_start(project, kind):
    fields = {"size": 1} if kind == "volume" else {"volume_id": project.volume("v")}
    project.knobs(driver_metadata=True, create_s=4, snapshot_s=4)
    made = project.api.post("volume", f"/{kind}s", json={kind: {**fields, "metadata": {"early": "1"}}})[kind]["id"]
    time.sleep(2)  # nothing shows that the driver has begun
    project.api.put("volume", f"/{kind}s/{made}/metadata", json={"metadata": {"late": "1"}})
    assert settled(project, kind, made)["metadata"] == {"early": "1", f"array_{kind}_name": f"{kind}-{made}"}


def test_an_aborted_build_deletes_the_volumes_that_go_with_the_server(project):
    doomed, spared = project.volume("doomed"), project.volume("spared")
    disks = [
        {"uuid": volume, "source_type": "volume", "destination_type": "volume", "delete_on_termination": goes}
        for volume, goes in ((doomed, True), (spared, False))
    ]
    root = {"uuid": project.sandbox.image_id, "source_type": "image", "destination_type": "local", "boot_index": 0}
    project.knobs(plug_fail=1)
    with pytest.raises(RuntimeError, match="aborted"):
        project.server("s", block_device_mapping_v2=[root, *disks])
    project.until(lambda: project.show_volume(doomed) is None)
    assert settled(project, "volume", spared)["status"] == "available"


def test_only_another_back_end_needs_a_migration(project):
    volume = project.volume("v", volume_type="fast")
    for wanted, policy, outcome in (
        ("slow", "never", "slow"),
        ("elsewhere", "never", "slow"),
        ("elsewhere", "on-demand", "elsewhere"),
    ):
        act(project, volume, "os-retype", new_type=wanted, migration_policy=policy)
        project.until(lambda outcome=outcome: settled(project, "volume", volume)["volume_type"] == outcome)


def test_volumes_can_be_aged_and_made_in_bulk(project):
    volume = project.volume("v")
    project.age(volume, days=40)
    inserted = project.bulk_volumes(3)
    *newer, oldest = [volume["id"] for volume in project.volumes()]
    assert (sorted(newer), oldest) == (sorted(inserted), volume)
    project.api.delete("volume", f"/volumes/{inserted[0]}")
    project.until(lambda: project.show_volume(inserted[0]) is None)
