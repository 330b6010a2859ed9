"""An estate that was made by hand gets a description, and `plan` then shows how it drifts."""

from concurrent.futures import ThreadPoolExecutor

import yaml

from tests.integration.fleets import attached, lines, messages
from tools.ansible_run import play, run_playbook

ODD = ["{{ 6 * 7 }}", "{% if", "010", "1.10", "no", "null", "a: b #c", "- [x]", "*a", "!tag", "é\"'\\", "2027-01-02"]
UNTYPABLE = ["", None, "two\nlines", "a,b", "00000000-0000-4000-8000-000000000000"]


def hosts_in(directory, *names):
    hosts = {"hosts": dict.fromkeys(names), "vars": {"ansible_ssh_executable": "/bin/false"}}
    (directory / "hosts.yml").write_text(yaml.safe_dump({"all": hosts}))

    def run(project, playbook, *arguments, **options):
        project.calls.clear()
        name = f"stowage.openstack.{playbook}" if isinstance(playbook, str) else playbook
        return run_playbook(project, name, args=["-i", str(directory / "hosts.yml"), *arguments], **options)

    return run


def test_an_estate_is_adopted_with_one_command_and_plan_shows_its_drift(project, tmp_path):
    hosts = [f"app{number}" for number in range(10)]
    servers = dict(zip(hosts, project.servers(*hosts), strict=True))
    names = [*(f"{host}-files" for host in hosts), *["data"] * 3, *UNTYPABLE, *ODD]
    assert len(names) == 30

    def make(number):
        name = names[number]
        return attached(project, name, servers[hosts[number % 10]], description=f"{name}\n{{{{ x }}}}", size=2)

    with ThreadPoolExecutor(5) as pool:
        ids = list(pool.map(make, range(30)))
    run = hosts_in(tmp_path, *hosts)

    assert run(project, "adopt", check=True).changed
    assert not (tmp_path / "host_vars").exists()
    assert lines(run(project, "adopt"))[0].startswith(
        f"app0: adopted 3 volumes into {tmp_path}/host_vars/app0/stowage.yml"
    )
    assert not project.writes

    show = {"name": "show", "debug": {"msg": "{{ stowage_volumes }}"}}
    entries = [entry for result in run(project, play(show, hosts="all")).results("show") for entry in result["msg"]]
    assert {entry.get("name") or entry["id"] for entry in entries} == {*names[:10], *ids[10:18], *ODD}
    assert {entry["description"] for entry in entries} == {f"{name}\n{{{{ x }}}}".strip() for name in names}

    empty = run(project, "plan", "-e", "stowage_plan_fail_on_drift=yes")
    assert empty.artifacts == {"stowage_plan": [], "stowage_plan_summary": {"hosts": 10, "total": 0}}
    assert len(project.calls) <= 8
    assert not run(project, "provision").changed

    files = {host: tmp_path / f"host_vars/{host}/stowage.yml" for host in hosts}
    changes = {
        "app0": {"app0-files": {"size": 50}},
        "app1": {"app1-files": {"volume_type": "fast", "size": 1}},
    }
    for host, overrides in changes.items():
        files[host].with_name("more.yml").write_text(yaml.safe_dump({"stowage_volume_overrides": overrides}))
    project.volume("spare")
    attached(project, "taken", servers["app9"])
    added = {"app2": "{name: new, size: 1}", "app3": "spare", "app4": "taken"}
    for host, entry in added.items():
        files[host].write_text(f"{files[host].read_text()}  - {entry}\n")
    files["app5"].write_text(files["app5"].read_text().replace("name: app5-files", f"id: {ids[5]}\n    name: renamed"))
    project.quota(gigabytes=70)

    drifted = run(project, "plan", "-e", "stowage_plan_fail_on_drift=yes", ok=False)
    assert not project.writes
    assert [(row["host"], row["volume"], row["kind"]) for row in drifted.artifacts["stowage_plan"]] == [
        ("app0", "app0-files", "grow"),
        ("app1", "app1-files", "larger"),
        ("app1", "app1-files", "retype"),
        ("app2", "new", "create"),
        ("app3", "spare", "attach"),
        ("app4", "taken", "held_elsewhere"),
        ("app5", "renamed", "rename"),
        ("app9", "taken", "not_described"),
        (None, None, "past_quota"),
    ]
    assert len(drifted.result("Show the differences")["msg"]) == 11
    assert run(project, "plan").artifacts == drifted.artifacts

    before = {host: path.read_text() for host, path in files.items()}
    assert "though it lacks 1 volume" in lines(run(project, "adopt"))[-1]
    assert {host: path.read_text() for host, path in files.items()} == before


def test_adopt_hides_no_variable_that_a_host_has(project, tmp_path):
    for name, server in zip(("single", "grouped"), project.servers("single", "grouped"), strict=True):
        attached(project, f"{name}-old", server), attached(project, f"{name}-data", server)
    run = hosts_in(tmp_path, "single", "grouped")
    for directory in ("host_vars", "group_vars"):
        (tmp_path / directory).mkdir()
    (tmp_path / "host_vars/single.yml").write_text("role: database")
    described = {"name": "{{ inventory_hostname }}-data", "snapshot": {"series": "nightly"}}
    (tmp_path / "group_vars/all.yml").write_text(yaml.safe_dump({"stowage_volumes": [described]}))

    assert "Ansible would stop reading" in messages(run(project, "adopt", ok=False))["single"]
    assert not (tmp_path / "host_vars/single").exists()
    first, second = yaml.safe_load((tmp_path / "host_vars/grouped/stowage.yml").read_text())["stowage_volumes"]
    assert (first, second["name"]) == (described | {"name": "grouped-data"}, "grouped-old")


def test_a_plan_that_cannot_see_everything_fails_and_shows_the_rest(project, role):
    root = project.volume("root", imageRef=project.sandbox.image_id)
    mapping = {"uuid": root, "source_type": "volume", "destination_type": "volume", "boot_index": 0}
    project.server("db1", imageRef="", block_device_mapping_v2=[mapping])
    inventory = {"db1": [{"name": "new", "size": 1}, "absent"], "typo": [{"name": "a", "sise": 1}], "not-a-server": []}
    finished = role("plan", inventory, ok=False)
    assert [(row["host"], row["kind"]) for row in finished.artifacts["stowage_plan"]] == [
        ("db1", "create"),
        ("db1", "problem"),
        ("typo", "error"),
    ]
    project.inject(method="GET", path="/volumes", status=403)
    assert "incomplete" in messages(role("plan", {"db1": ["root"]}, ok=False))["db1"]


def test_adopt_writes_no_file_for_a_host_that_lists_all_that_it_holds(project, tmp_path):
    attached(project, "data", project.server("app"))
    run = hosts_in(tmp_path, "app")
    (tmp_path / "group_vars").mkdir()
    (tmp_path / "group_vars/all.yml").write_text("stowage_volumes: [data]")
    assert lines(run(project, "adopt")) == ["app: already lists every volume that it holds"]
    assert not (tmp_path / "host_vars").exists()
