"""The demo's steps. What each one says is first checked against the cloud."""

import os
import shlex
from pathlib import Path

from tools.ansible_run import run_playbook
from tools.demo import leaks
from tools.demo.screen import heading, say, table

HERE = Path(__file__).parent
CLUSTER = [("db1-data", 100, "db1"), ("db2-data", 100, "db2"), ("quorum", 1, "db1, db2")]


class DemoError(Exception):
    """Something that the demo was about to say isn't so."""


def take_tour(project, report_directory):
    *_database, node = project.servers("db1", "db2", "k8s-node")
    say("It has three servers: db1, db2 and k8s-node.")
    _plan(project)
    _provision(project)
    _provision_again(project)
    _roll_back(project)
    doomed, detached = _leak(project, node)
    _report(project, report_directory, doomed, detached)
    _clean_up(project, report_directory / "after", doomed)


def _plan(project):
    heading("2. See what the inventory asks for")
    finished = _play(project, "stowage.openstack.plan")
    rows = {(row["host"], row["volume"], row["kind"]) for row in finished.artifacts["stowage_plan"]}
    _check("the plan", rows, {(host, name, "create") for name, _size, on in CLUSTER for host in on.split(", ")})
    _check("the plan's writes", project.writes, [])
    say("", *(f"  {line}" for line in finished.result("Show the differences")["msg"]), "")


def _provision(project):
    heading("3. Give db1 and db2 a disk each, and one that they share")
    finished = _play(project, "provision.yml")
    _check("the cluster's volumes", _attached(project), CLUSTER)
    say("", *(f"  {line}" for line in finished.result("Tell what was done")["msg"]))
    table(("VOLUME", "GIB", "ATTACHED TO"), *CLUSTER)
    say("Both hosts list `quorum`, and there is exactly one.")


def _provision_again(project):
    heading("4. Run it again")
    earlier = len(project.writes)
    finished = _play(project, "provision.yml")
    _check("the tasks that changed", finished.changed, [])
    _check("the writes", project.writes[earlier:], [])
    say("Nothing changed, and no write was sent to the cloud.")


def _roll_back(project):
    heading("5. Take snapshots, and roll db1 back to its own")
    (old,) = project.volumes("db1-data")
    for playbook, variables in (("snapshot", None), ("restore", "stowage_hosts=db1 stowage_only=db1-data")):
        finished = _play(project, f"stowage.openstack.{playbook}", variables)
    retired = f"db1-data~replaced-{old['id'][:8]}"
    _check("the volumes", _attached(project), sorted([*CLUSTER, (retired, 100, "")]))
    source = project.api.get("volume", f"/snapshots/{project.volumes('db1-data')[0]['snapshot_id']}")["snapshot"]
    _check("the new volume's source", source["volume_id"], old["id"])
    say("", *(f"  {action}" for action in finished.result("Finish each host")["actions"]), "")
    say("The name is the same, so the inventory doesn't change. The old volume stays until you delete it.")


def _leak(project, node):
    heading("6. Leak some volumes, as real clouds do")
    duplicates = leaks.lose_replies(project, node)
    _check("the number of unused copies", len(duplicates), 3)
    say("12 days ago, a Kubernetes driver lost three replies, retried, and left three copies.")
    failed = leaks.fail_a_create(project)
    say("30 days ago, a create failed.")
    detached = leaks.detach_a_disk(project, node)
    say("5 minutes ago, someone detached a disk full of data. That one must stay.")
    return dict.fromkeys(duplicates, "duplicate") | dict.fromkeys(failed, "failed"), detached


def _report(project, directory, doomed, detached):
    heading("7. Report the orphans")
    earlier = len(project.writes)
    finished = _play(project, "cleanup.yml", "stowage_cleanup_report_only=true", report_directory=directory)
    report = _result_with(finished, "orphans")
    _check("the orphans", {orphan["id"]: orphan["kind"] for orphan in report["orphans"]}, doomed)
    retired = {volume["id"] for volume in project.volumes() if "~replaced-" in volume["name"]}
    _check("the volumes kept", {entry["id"] for entry in report["kept"]}, detached | retired)
    _check("the report's writes", project.writes[earlier:], [])
    table(
        ("VOLUME", "GIB", "IDLE DAYS", "VERDICT"),
        *(
            (entry["name"], entry["size"], round(entry["idle_days"]), entry.get("kind") or f"kept: {entry['reason']}")
            for entry in report["orphans"] + report["kept"]
        ),
    )
    total = report["summary"]["orphans"]
    say(
        f"{total['count']} orphans hold {total['size']} GiB, which costs {total['monthly_cost']:.2f} a month.",
        f"The evidence for each is in {os.path.relpath(report['report_files'][0])}, and as CSV beside it.",
    )


def _clean_up(project, directory, doomed):
    heading("8. Clean up, without the usual week between marking and deleting")
    before = {volume["id"] for volume in project.volumes()}
    _play(project, "cleanup.yml", "stowage_cleanup_grace=0s", report_directory=directory)
    _check("the volumes left", {volume["id"] for volume in project.volumes()}, before - doomed.keys())
    table(("VOLUME", "GIB", "ATTACHED TO"), *_attached(project))
    say(f"The {len(doomed)} orphans are gone. The copy in use and the detached disk are still there.")


def _play(project, playbook, variable=None, report_directory=None):
    arguments = ["-e", variable] if variable else []
    say(f"$ ansible-playbook -i inventory.yml {shlex.join([playbook, *arguments])}")
    finished = run_playbook(
        project,
        HERE / playbook if playbook.endswith(".yml") else playbook,
        args=["-i", str(HERE / "inventory.yml"), *arguments],
        extra_vars=report_directory and {"stowage_cleanup_report_dir": str(report_directory)},
        env={"ANSIBLE_SSH_EXECUTABLE": "false"},  # the user's own network may have a db1
        ok=None,
    )
    if finished.returncode:
        raise DemoError(f"{playbook} failed:\n{finished.output}")
    return finished


def _result_with(finished, key):
    return next(task["result"] for task in finished.tasks if key in task["result"])


def _attached(project):
    servers = {server["id"]: server["name"] for server in project.api.get("compute", "/servers")["servers"]}
    return sorted(
        (volume["name"], volume["size"], ", ".join(sorted(servers[on["server_id"]] for on in volume["attachments"])))
        for volume in project.volumes()
    )


def _check(what, found, wanted):
    if found != wanted:
        raise DemoError(f"{what} should be {wanted}, not {found}")
