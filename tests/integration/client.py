"""Calls the collection's modules for a test, and holds every result to the rules that all results follow."""

import importlib
import json
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

import yaml

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.preview import RESULT_KEY
from ansible_collections.stowage.openstack.plugins.module_utils._engine.report import refusal
from ansible_collections.stowage.openstack.plugins.module_utils._errors import Failure
from ansible_collections.stowage.openstack.plugins.module_utils._task import perform
from ansible_collections.stowage.openstack.plugins.plugin_utils._arguments import read_arguments
from tools.ansible_run import AS_MODULE, run_playbook

# `library` calls the operation in this process, which is quick. `controller` and `module` go through Ansible.
VIA = os.environ.get("STOWAGE_VIA", "library")


@dataclass(frozen=True)
class Client:
    """`stowage.volume(name="a", size=1)` must succeed. The properties below give clients that expect more."""

    project: object
    code: str | None = None
    may_fail: bool = False
    is_check: bool = False
    must_not_write: bool = False
    is_twice: bool = False

    def failing(self, code):
        return replace(self, code=code)

    def refusing(self, code):
        """Must fail before any write."""
        return replace(self, code=code, must_not_write=True)

    @property
    def regardless(self):
        return replace(self, may_fail=True)

    @property
    def check(self):
        return replace(self, is_check=True, must_not_write=True)

    @property
    def converging(self):
        """Check mode must predict a change, the run must make it, and a second run must write nothing."""
        return replace(self, is_twice=True)

    def __getattr__(self, module):
        return partial(self._converge if self.is_twice else self._call, module)

    def _converge(self, module, **arguments):
        assert self.check._call(module, **arguments)["changed"]
        result = self._call(module, **arguments)
        assert result["changed"]
        assert not replace(self, must_not_write=True)._call(module, **arguments)["changed"]
        return result

    def _call(self, module, **arguments):
        writes = len(self.project.writes)
        arguments = {"cloud": self.project.cloud, "timeout": 120} | arguments
        result = (_in_process if VIA == "library" else _through_ansible)(self, module, arguments)
        assert "traceback" not in result, result["traceback"]
        assert self.project.cloud["auth"]["password"] not in json.dumps(result)
        if result.get("failed"):
            assert self.code or self.may_fail, result["msg"]
            assert "\n" not in result["msg"]
        if self.code:
            assert {failure["code"] for failure in result.get("failures", ())} == {self.code}, result.get("msg")
        if self.must_not_write:
            assert not self.project.writes[writes:], (self.project.writes[writes:], result)
            assert self.is_check or not result["changed"]
        return result


def _in_process(client, module, arguments):
    action = importlib.import_module(f"ansible_collections.stowage.openstack.plugins.action.{module}")
    operation = action.ActionModule.operation
    try:
        _arguments, options, early_warnings = read_arguments(operation.spec, arguments, is_check=client.is_check)
    except Failure as failure:
        return refusal(operation.goal, failure)
    result, warnings = perform(operation, options, is_check=client.is_check, wants_diff=True)
    result.pop(RESULT_KEY, None)
    return json.loads(json.dumps(result | {"warnings": early_warnings + warnings}))


def _through_ansible(client, module, arguments):
    environment = AS_MODULE if VIA == "module" else {}
    literal = yaml.safe_dump(json.loads(json.dumps(arguments, default=str)), default_flow_style=True, width=10**9)
    playbook = f"""
- hosts: localhost
  gather_facts: false
  tasks:
    - name: call
      environment: {environment}
      stowage.openstack.{module}: !unsafe {literal}
"""
    finished = run_playbook(client.project, playbook, check=client.is_check, diff=True, ok=None)
    assert finished.tasks, finished.output
    warnings = [text.partition("\n[")[0] for text in finished.output.split("[WARNING]: ")[1:]]
    return finished.result("call") | {"warnings": [" ".join(text.split()) for text in warnings]}


def at_once(*calls):
    """Like so many controllers that know nothing of each other."""
    with ThreadPoolExecutor(len(calls)) as pool:
        return [future.result() for future in [pool.submit(call) for call in calls]]
