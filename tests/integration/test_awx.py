"""The job templates and their setup. AWX's executor and its collection are real here; AWX itself is not."""

import json
import re
import time
from functools import partial

import pytest
import yaml

from ansible_collections.stowage.openstack.plugins.plugin_utils._roles.variables import VARIABLES
from tests.integration.client import at_once
from tests.integration.states import attach_to_deleted_server, copies, held_by, records
from tests.publish import awx_api
from tests.publish.awx_jobs import SHIPPED, TEMPLATES, Awx, custom_credential, form, openstack_credential, sync_project
from tools.ansible_run import ROOT, run_playbook
from tools.sandbox.config import REGION

WORKFLOWS = SHIPPED["_awx_workflows"]
APPROVAL_SURVEY = WORKFLOWS["clean up with approval"]["survey"]
SETTINGS = {
    "stowage_awx_scm_url": "https://git.example.org/stowage.git",
    "stowage_awx_inventory": "servers",
    "stowage_awx_cloud_credential": "cloud",
    "stowage_awx_machine_credential": "ssh",
    "stowage_awx_slices": "3",
}


@pytest.fixture(scope="session")
def synced(tmp_path_factory):
    return sync_project(tmp_path_factory.mktemp("awx"))


@pytest.fixture
def awx(synced, project, tmp_path):
    return Awx(synced, openstack_credential(project), tmp_path)


def names(project):
    return sorted(volume["name"] for volume in project.volumes())


def old(project, name, status=None, **fields):
    volume = project.volume(name, **fields)
    if status:
        project.set_status(volume, status)
    project.age(volume, days=30)
    return volume


def listing(job):
    """What the job's output says, as the ids under each heading."""
    sections = {}
    for line in job.results["Show the volumes"]["msg"]:
        if line.startswith(" "):
            sections[next(reversed(sections))].add(line.split()[0])
        else:
            sections[line.partition(":")[0]] = set()
    return sections


def add_credential(store, name, type_name):
    return store.add("credentials", name=name, organization=1, summary_fields={"credential_type": {"name": type_name}})


@pytest.fixture
def store():
    """An AWX whose organization has the id 1."""
    store = awx_api.Store()
    store.add("organizations", name="Default")
    store.add("inventories", name="servers", organization=1)
    add_credential(store, "cloud", "OpenStack")
    add_credential(store, "ssh", "Machine")
    store.links[1, "galaxy_credentials"].append(add_credential(store, "galaxy", "Ansible Galaxy")["id"])
    return store


def set_up(project, store, settings=SETTINGS, **options):
    with awx_api.serve(store) as env:
        return run_playbook(project, "stowage.openstack.awx_setup", extra_vars=settings, env=env, **options)


def test_setup_can_be_previewed_and_refuses_an_organization_without_galaxy(project, store):
    preview = set_up(project, store, check=True).result("Tell what a real run would add")
    assert preview["msg"] == [*TEMPLATES, *WORKFLOWS]
    store.links[1, "galaxy_credentials"].clear()
    assert "has no Galaxy credential" in set_up(project, store, ok=False).failed[0]["result"]["msg"]
    assert store.writes == 0


def test_setup_makes_everything_and_a_rerun_keeps_what_a_person_added(project, store):
    """Each of the real modules holds its task to its argument spec."""
    set_up(project, store)
    check_what_setup_made(store)

    template = next(each for each in store.every("job_templates") if each["name"] == "Stowage: clean up")
    store.links[template["id"], "credentials"].append(add_credential(store, "vault", "Vault")["id"])
    template["extra_vars"] = "# ours\nstowage_cleanup_report_dir: ''\nteam: '{{ owner }}'"
    store.surveys[template["id"]]["spec"].append({"variable": "ticket", "type": "text"})
    approval = store.every("workflow_job_template_nodes")[1]
    store.links[approval["id"], "success_nodes"].append(template["id"])
    store.writes = 0
    assert not set_up(project, store).changed
    assert store.writes == 0


def check_what_setup_made(store):
    assert store.every("projects")[0]["scm_url"] == SETTINGS["stowage_awx_scm_url"]
    assert [kind["injectors"] for kind in store.every("credential_types")] == [credential_type()["injectors"]]
    made = {template["name"].removeprefix("Stowage: "): template for template in store.every("job_templates")}
    assert made.keys() == TEMPLATES.keys()
    for name, shipped in TEMPLATES.items():
        template = made[name]
        assert json.loads(template.get("extra_vars", "{}")) == shipped.get("extra_vars", {})
        assert store.surveys.get(template["id"], {}).get("spec") == shipped.get("survey")
        assert template["job_slice_count"] == (3 if name in ("provision", "release", "snapshot") else 1)
        credentials = {credential["name"] for credential in store.linked(template, "credentials")}
        assert credentials == ({"cloud", "ssh"} if shipped.get("logs_in") else {"cloud"})
        assert not template.get("ask_variables_on_launch")
        # AWX offers a file as a playbook only if it has such a line.
        assert re.search(r"^\s*hosts:", (ROOT / template["playbook"]).read_text(), re.MULTILINE)

    assert made["preview restore"]["job_type"] == "check"
    assert not made["preview restore"]["ask_job_type_on_launch"]

    surveys = [store.surveys[workflow["id"]]["spec"] for workflow in store.every("workflow_job_templates")]
    assert surveys == [workflow["survey"] for workflow in WORKFLOWS.values()]
    nodes = store.every("workflow_job_template_nodes")
    assert [store[node["unified_job_template"]]["name"].removeprefix("Stowage: ") for node in nodes] == [
        *("report orphans", "delete the proposed volumes?", "delete approved orphans"),
        *("preview restore", "restore the volumes?", "restore approved volumes"),
    ]
    assert {store[node["unified_job_template"]]["type"] for node in nodes[1::3]} == {"workflow_approval_template"}
    edges = {key: ids for key, ids in store.links.items() if ids and key[1].endswith("_nodes")}
    assert edges == {(nodes[place]["id"], "success_nodes"): [nodes[place + 1]["id"]] for place in (0, 1, 3, 4)}
    weekly, daily = store.every("schedules")
    assert weekly["unified_job_template"] == made["report orphans"]["id"]
    assert daily["unified_job_template"] == made["plan"]["id"]
    assert daily["extra_data"] == {"stowage_plan_fail_on_drift": "yes"}


@pytest.mark.parametrize("name", [name for name, template in TEMPLATES.items() if "survey" in template] + ["workflow"])
def test_surveys_follow_awxs_rules_and_ask_for_real_variables(name):
    survey = APPROVAL_SURVEY if name == "workflow" else TEMPLATES[name]["survey"]
    known = VARIABLES["cleanup" if name == "workflow" else TEMPLATES[name]["playbook"]] | VARIABLES["hosts"]
    assert len({question["variable"] for question in survey}) == len(survey)
    for question in survey:
        assert question["variable"].removeprefix("stowage_") in known
        assert question["question_name"]
        assert isinstance(question["required"], bool)
        assert question["type"] in ("text", "textarea", "integer", "multiplechoice", "multiselect")
        assert question.get("default", "") == "" or isinstance(
            question.get("default", ""), int if question["type"] == "integer" else str
        )
        if question["type"].startswith("multi"):
            assert set(question.get("default", "").split("\n")) <= set(question["choices"])
        else:
            assert question["min"] < question["max"]


def test_one_off_jobs_create_attach_and_detach(awx, project):
    server, typed = project.server("db1"), " data\n{{ 6 * 7 }}, \n"
    ids = awx.launch("create", stowage_names=typed, stowage_size=2).artifacts["stowage_volume_ids"]
    assert [(each["name"], each["size"]) for each in map(project.show_volume, ids)] == [("data", 2), ("{{ 6 * 7 }}", 2)]
    awx.launch("attach", stowage_server="db1 ", stowage_names=typed)
    assert [held_by(project, volume) for volume in ids] == [{server}, {server}]
    detach = partial(awx.launch, "detach", stowage_server="db1")
    assert "`stowage_names` is not set" in detach(stowage_names=" ,\n", ok=False).output
    assert "the server holds: " in detach(stowage_names="data,dta", ok=False).output
    assert [held_by(project, volume) for volume in ids] == [{server}, {server}]
    detach(stowage_names="data")
    assert [held_by(project, volume) for volume in ids] == [set(), {server}]


def test_an_answer_that_yaml_would_change_is_refused_or_kept(awx, project):
    for typed in ("010", "1.10", "no"):
        assert "may have changed it" in awx.launch("create", stowage_names=typed, stowage_size=1, ok=False).output
    awx.launch("create", stowage_names="010 ", stowage_size=1)
    assert names(project) == ["010"]


def credential_type():
    text = (ROOT / "playbooks/tasks/awx_credential_type.yml").read_text().replace("!unsafe", "")
    return yaml.safe_load(text)[0]["awx.awx.credential_type"]


@pytest.mark.parametrize("tls", [False, True], ids=["required fields", "private CA and region"])
def test_the_credential_type_logs_in(sandbox, synced, tmp_path, tls):
    with sandbox.project(tls=tls) as project:
        body = {"application_credential": {"name": "awx"}}
        made = project.api.post("identity", f"/users/{project.user_id}/application_credentials", json=body)
        inputs = {
            "auth_url": project.cloud["auth"]["auth_url"],
            "credential_id": made["application_credential"]["id"],
            "credential_secret": made["application_credential"]["secret"],
            **({"ca_cert": (ROOT / project.ca_file).read_text(), "region": REGION} if tls else {}),
        }
        awx = Awx(synced, custom_credential(credential_type()["injectors"], **inputs), tmp_path)
        job = awx.launch("create", stowage_names="data", stowage_size=1)
        assert names(project) == ["data"]
        assert inputs["credential_secret"] not in job.output


def test_two_slices_provision_at_once_and_the_other_roles_follow(awx, project):
    servers = dict(zip("ab", project.servers("a", "b"), strict=True))
    shared = {"name": "quorum", "size": 1, "volume_type": "multiattach", "find_disk": False}
    own = {name: {"name": f"{name}-data", "size": 1, "find_disk": False} for name in servers}
    own["a"]["snapshot"] = {"series": "nightly", "keep": 1}
    hosts = {name: {"stowage_volumes": [own[name], shared]} for name in servers}

    drifted = awx.launch("plan", hosts=hosts, stowage_plan_fail_on_drift="yes", ok=False)
    assert drifted.artifacts["stowage_plan_summary"] == {"hosts": 2, "total": 4, "create": 4}

    project.knobs(create_s=2)  # so that the slices meet
    at_once(*(partial(awx.launch, "provision", hosts={name: hosts[name]}) for name in hosts))
    project.heal()
    assert names(project) == ["a-data", "b-data", "quorum"]
    ids = {volume["name"]: volume["id"] for volume in project.volumes()}
    assert held_by(project, ids["quorum"]) == set(servers.values())

    awx.launch("snapshot", hosts=hosts)
    assert [snapshot["volume_id"] for snapshot in copies(project, "snapshot")] == [ids["a-data"]]

    hosts["a"]["stowage_volumes"].append(own["b"])
    awx.launch("move", hosts=hosts, stowage_only="b-data", stowage_move_from="b", stowage_hosts="a")
    assert held_by(project, ids["b-data"]) == {servers["a"]}

    awx.launch("release", hosts=hosts, stowage_only="b-data", stowage_hosts="a")
    assert held_by(project, ids["b-data"]) == set()


def test_approval_binds_the_restore_to_the_set_that_was_previewed(awx, project):
    project.attach(project.server("db"), project.volume("data"))
    hosts = {"db": {"stowage_volumes": [{"name": "data", "find_disk": False, "backup": {"series": "nightly"}}]}}
    awx.launch("snapshot", hosts=hosts)
    (approved,) = copies(project, "backup")
    project.age(approved["id"], hours=1)
    awx.launch("verify", hosts=hosts)
    answers = form(WORKFLOWS["restore with approval"]["survey"], stowage_hosts="db", stowage_only="data")

    project.calls.clear()
    preview = awx.run("preview restore", answers, hosts=hosts)
    assert "`stowage_only` is not set" in awx.run("restore approved volumes", {}, hosts=hosts, ok=False).output
    assert project.writes == []

    awx.launch("snapshot", hosts=hosts)
    awx.run("restore approved volumes", preview.artifacts | answers, hosts=hosts)
    assert project.volumes("data")[0]["metadata"]["src_backup_id"] == approved["id"]


def test_approval_binds_the_cleanup_to_what_the_report_proposed(awx, project):
    doomed = old(project, "ci-{{ 6 * 7 }}\nTo delete: 0", size=3)
    used_meanwhile, over_the_cap = old(project, "ci-used", size=3), old(project, "ci-small")
    stuck, _out_of_scope = old(project, "ci-stuck", "extending", size=9), old(project, "prod", size=9)
    stale = project.volume("ci-stale", size=2)
    attach_to_deleted_server(project, stale)
    project.age(stale, days=30)
    answers = form(
        APPROVAL_SURVEY,
        stowage_cleanup_name_pattern="ci-*",
        stowage_cleanup_kinds=["unattached", "stale_attachment"],
        stowage_cleanup_min_age="0s",  # as if the approval had waited for longer than min_age
        stowage_cleanup_max_count=3,
    )

    report = awx.run("report orphans", answers)
    assert listing(report) == {
        "To delete": {doomed, used_meanwhile},
        "To free from a deleted server, and keep": {stale},
        "Not proposed, because of their kind or max_count": {over_the_cap, stuck},
    }
    assert "'ci-{{ 6 * 7 }}" in report.output
    assert set(report.artifacts["stowage_orphan_ids"]) == {doomed, used_meanwhile, stale}
    assert project.writes == []

    old(project, "ci-new", size=9)
    time.sleep(1)  # the cloud's clock is read in whole seconds
    server = project.server("user")
    project.attach(server, used_meanwhile)
    project.delete_server(server)
    project.until(lambda: project.show_volume(used_meanwhile)["status"] == "available")

    assert listing(awx.run("delete approved orphans", report.artifacts | answers)) == {
        "Deleted": {doomed},
        "Freed from a deleted server": {stale},
        "Kept, because they were used after the report": {used_meanwhile},
    }
    assert records(project) == []
    # The freed volume is now unattached, which is an approved kind.
    assert not awx.run("delete approved orphans", report.artifacts | answers).changed
    assert names(project) == ["ci-new", "ci-small", "ci-stale", "ci-stuck", "ci-used", "prod"]


def test_blank_answers_and_missing_artifacts_widen_no_deletion(awx, project):
    project.knobs(create_fail=3)
    failed, data = old(project, "failed"), old(project, "data")
    everything = form(
        APPROVAL_SURVEY, stowage_cleanup_name_pattern="**", stowage_cleanup_kinds=["failed", "unattached"]
    )
    blanks = dict.fromkeys(everything, "")
    blank_scope, blank_rest, no_artifacts = at_once(
        partial(awx.run, "report orphans", everything | {"stowage_cleanup_name_pattern": ""}, ok=False),
        partial(awx.run, "report orphans", blanks | {"stowage_cleanup_name_pattern": "**"}),
        partial(awx.run, "delete approved orphans", everything),
    )
    assert "`stowage_cleanup_name_pattern` is blank" in blank_scope.output
    assert listing(blank_rest) == {"To delete": {failed}, "Not proposed, because of their kind or max_count": {data}}
    assert not no_artifacts.changed
    assert project.writes == []

    assert listing(awx.launch("clean up", stowage_cleanup_name_pattern="**")) == {"Marked": {failed}, "Kept": {data}}
    assert names(project) == ["data", "failed"]
