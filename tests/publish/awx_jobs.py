"""Launches the shipped job templates as AWX does: through ansible-runner, in a copy of the synced project."""

import json
import os
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import ansible_runner
import yaml
from jinja2.sandbox import ImmutableSandboxedEnvironment

from tests.publish.checkout import ANSIBLE_BIN, copy_checkout, galaxy
from tools.ansible_run import ROOT

SHIPPED = yaml.safe_load((ROOT / "playbooks/vars/awx_templates.yml").read_text())
TEMPLATES = SHIPPED["_awx_templates"]


class _Dumper(yaml.SafeDumper):
    """AWX marks the text of answers and artifacts as unsafe, so that Ansible doesn't template it."""


_Dumper.add_representer(str, lambda dumper, text: dumper.represent_scalar("!unsafe", text, style='"'))


@dataclass
class Job:
    output: str
    artifacts: dict
    results: dict
    """By task name, the last result."""
    changed: bool


def sync_project(directory):
    """As a project update: a checkout, and whatever its requirements.yml installs."""
    checkout = copy_checkout(directory / "project")
    galaxy("install", "-r", "requirements.yml", cwd=checkout, collections=directory / "collections")
    return directory


def openstack_credential(project):
    """AWX's own type."""
    auth = project.cloud["auth"]
    given = {key: auth[key] for key in ("auth_url", "username", "password", "project_name")}
    cloud = {"auth": given | {"domain_name": "Default"}, "verify": True, "region_name": project.cloud["region_name"]}

    def inject(file):
        file.write_text(yaml.safe_dump({"clouds": {"devstack": cloud}}))
        return {"OS_CLIENT_CONFIG_FILE": str(file)}

    return inject


def custom_credential(injectors, **inputs):
    def inject(file):
        def render(text):
            return ImmutableSandboxedEnvironment().from_string(text).render(inputs, tower={"filename": str(file)})

        file.write_text(render(injectors["file"]["template"]))
        return {name: render(text) for name, text in injectors["env"].items()}

    return inject


def form(survey, **typed):
    """What the web form sends: each question's default, or a blank, unless something is typed."""
    asked = {question["variable"]: question for question in survey}
    assert typed.keys() <= asked.keys()
    defaults = {
        name: question.get("default", "").split("\n")
        if question["type"] == "multiselect"
        else question.get("default", "")
        for name, question in asked.items()
    }
    return defaults | typed


@dataclass
class Awx:
    synced: Path
    credential: object
    scratch: Path

    def launch(self, name, *, hosts=None, ok=True, check=False, **typed):
        return self.run(name, form(TEMPLATES[name]["survey"], **typed), hosts=hosts, ok=ok, check=check)

    def run(self, name, variables, *, hosts=None, ok=True, check=False):
        """In a workflow, `variables` are the earlier jobs' artifacts, and over them the workflow's answers."""
        template = TEMPLATES[name]
        defaults = {
            question["variable"]: question.get("default", "")
            for question in template.get("survey", ())
            if question.get("default", "") != "" and question["type"] != "multiselect"  # AWX drops these as invalid
        }
        private = Path(tempfile.mkdtemp(dir=self.scratch))
        shutil.copytree(self.synced / "project/playbooks", private / "project/playbooks")
        (private / "env").mkdir()
        extra_vars = template.get("extra_vars", {}) | defaults | variables | {"awx_job_id": 1}
        (private / "env/extravars").write_text(yaml.dump(extra_vars, Dumper=_Dumper))
        config = ansible_runner.RunnerConfig(
            private_data_dir=str(private),
            playbook=f"playbooks/{template['playbook']}.yml",
            inventory=self._inventory(private, hosts or {}),
            cmdline="--diff" + " --check" * (check or template.get("job_type") == "check"),
            quiet=True,
            envvars={
                "PATH": f"{ANSIBLE_BIN}{os.pathsep}{os.environ['PATH']}",
                "ANSIBLE_COLLECTIONS_PATH": str(self.synced / "collections"),
                "ANSIBLE_NOCOLOR": "1",
                **self.credential(private / "env/credential"),
            },
        )
        config.prepare()
        runner = ansible_runner.Runner(config)
        runner.run()
        with runner.stdout as stdout:
            output = stdout.read()
        assert (runner.status == "successful") == ok, output
        events = [(event["event"], event.get("event_data", {})) for event in runner.events]
        (stats,) = (data for kind, data in events if kind == "playbook_on_stats")
        results = {data["task"]: data["res"] for kind, data in events if kind in ("runner_on_ok", "runner_on_failed")}
        return Job(output, stats["artifact_data"], results, bool(stats["changed"]))

    @staticmethod
    def _inventory(private, hosts):
        """A slice's inventory has only its share of the hosts."""
        (private / "hosts.json").write_text(json.dumps({"all": {"hosts": hosts}}))
        return str(private / "hosts.json")
