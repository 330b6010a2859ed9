"""Any value for any option is accepted, or refused in one short sentence: quickly, and before any request.

Each place gets a seeded sample of the odd values. STOWAGE_ODD_VALUES=1000 gives it all of them, which takes minutes.
"""

import contextlib
import importlib
import json
import os
import random
import reprlib
import socket
import time
from pathlib import Path

import pytest
from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.testing import patch_module_args

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.microversions import Offer, Version
from ansible_collections.stowage.openstack.plugins.module_utils._cloud.options import CONNECTION
from ansible_collections.stowage.openstack.plugins.module_utils._cloud.session import Session
from ansible_collections.stowage.openstack.plugins.module_utils._errors import Code, Failure
from ansible_collections.stowage.openstack.plugins.module_utils._task import perform
from ansible_collections.stowage.openstack.plugins.plugin_utils._arguments import read_arguments
from tests.inputs.modules import GONE, MODULE_ROWS
from tests.inputs.odd_values import odd_values
from tests.inputs.playbooks import PLAYBOOK_ROWS, first_step, variables_spec
from tests.inputs.specs import MODULES, PLAYBOOKS, PLUGINS, action_of, operation_of, placed, places, spec_of

SAMPLE = int(os.environ.get("STOWAGE_ODD_VALUES", "8"))
LONGEST_SENTENCE = 800  # it may quote a name of 255 characters, each with an escape
SECRET = "hunter2-hunter2"
LOGIN = {"auth_url": "https://keystone.invalid/v3", "username": "u", "password": SECRET, "project_id": "p"}
CONNECTION_PLACES = set(places({"options": CONNECTION}))
ACCEPTED = "the first request"


class Exited(BaseException):
    """Carries a guest module's result."""


def as_json(value):
    """Raises for what no cloud takes, such as NaN or half of a character."""
    return json.dumps(value, allow_nan=False, ensure_ascii=False).encode()


def stop(*_arguments, **_keywords):
    raise Failure(Code.REFUSED, ACCEPTED)


@pytest.fixture(autouse=True)
def nothing_outside(monkeypatch, tmp_path):
    """A task ends at its first request to the cloud, or its first look at the host's disks."""

    async def offer(_session, service):
        return Offer(Version(2, 0), Version(3, 99))

    async def project_id(session):
        return session.place["project"]

    async def send(_session, request):
        as_json([request.path, request.query, request.body])
        stop()

    def exit_with(_module, **result):
        raise Exited(result)

    for method in (offer, project_id, send):
        monkeypatch.setattr(Session, method.__name__, method)
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_arguments: pytest.fail("a connection was opened"))
    monkeypatch.setattr(AnsibleModule, "exit_json", exit_with)
    monkeypatch.setattr(AnsibleModule, "fail_json", exit_with)
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


def in_the_guest(module, arguments, is_check):
    main = importlib.import_module(f"{PLUGINS}.modules.{module}").main
    with (
        pytest.MonkeyPatch.context() as patch,
        patch_module_args(arguments | {"_ansible_check_mode": is_check, "_ansible_no_log": True}),
    ):
        patch.setattr(os, "dup2", lambda opened, _stream: os.close(opened))
        patch.setattr(os, "geteuid", stop)
        patch.setattr(Path, "glob", stop)
        with pytest.raises(Exited) as exited:
            main()
    return exited.value.args[0]


def new_session():
    return Session(read_arguments(spec_of("volume_info"), {"auth": LOGIN})[1])


def result_of(module, given, is_check, session=None):
    """`session` saves the time that it takes to read the connection's options."""
    operation = operation_of(module)
    try:
        arguments, options, _warnings = read_arguments(spec_of(module), given, is_check=is_check)
    except Failure as failure:
        return {"failures": [failure.entry((operation or action_of(module)).goal)]}
    as_json(arguments)
    if operation is None:
        return in_the_guest(module, arguments, is_check)
    shared = {"open_session": lambda _options: contextlib.nullcontext(session)} if session else {}
    return perform(operation, options, is_check=is_check, wants_diff=True, **shared)[0]


def fault_in(attempt, *arguments):
    began = time.process_time()  # unlike the clock, it doesn't count other programs' load
    try:
        result = attempt(*arguments)
        shown = as_json(result)
    except Exception as error:
        return f"raises {type(error).__name__}: {str(error)[:100]!a}"
    if (seconds := time.process_time() - began) > 1:
        return f"takes {seconds:.1f} s"
    if SECRET.encode() in shown:
        return "shows the secret"
    if "msg" in result and "failures" not in result:
        return f"has no code: {result['msg'][:200]!a}"
    for failure in result.get("failures", ()):
        message = failure["msg"]
        is_sentence = message.isprintable() and message.endswith(".") and len(message) <= LONGEST_SENTENCE
        if failure["code"] == "internal_error" or not (is_sentence or ACCEPTED in message):
            return f"says {message[:200]!a} ({len(message)} characters)"
    return None


def faults_at(place, seed, attempt):
    """`attempt` takes a value and whether this is check mode."""
    dice = random.Random(f"{seed} {place}")
    for value in odd_values(dice, SAMPLE):
        if fault := fault_in(attempt, value, dice.random() < 0.3):
            with contextlib.suppress(ValueError):  # Python won't print the largest numbers
                fault = f"{reprlib.repr(value)} {fault}"
            yield f"{place}: {fault}"


@pytest.mark.parametrize("module", MODULES)
def test_a_module_s_options(module):
    spec, row = spec_of(module), MODULE_ROWS[module]
    login = {"auth": LOGIN} if operation_of(module) else {}
    assert ACCEPTED in result_of(module, login | row.task, False)["msg"]
    session = new_session()
    faults = []
    for place in places(spec):

        def attempt(value, is_check, place=place):
            given = placed(spec, login | row.arguments_for(place), place, value)
            return result_of(module, given, is_check, None if place in CONNECTION_PLACES else session)

        faults += faults_at(place, module, attempt)
    assert not faults, "\n".join(faults)


def tasks_after(host):
    """The modules that get parts of what a playbook's first step accepted, each with its arguments."""
    if cleanup := host.get("cleanup"):
        yield "volume_cleanup" if cleanup["acts"] else "volume_orphan_info", cleanup["options"]
    for entry in host.get("entries", ())[-1:]:
        yield "volume", entry["volume"]
        yield "server_volume", {"server": "s", "volume": entry["reference"], **entry["attachment"]}
        if entry["mount"]:
            yield "volume_mount", {"volumes": [{"id": GONE, **entry["mount"]}]}


@pytest.mark.parametrize("playbook", PLAYBOOKS)
def test_a_playbook_s_variables(playbook):
    """Each role has a playbook of its name."""
    spec, variables = variables_spec(playbook), {"cloud": {"auth": LOGIN}} | PLAYBOOK_ROWS[playbook].variables
    if "volumes" in variables:
        variables["volume_defaults"] = {"mount": "/srv/data"}
        variables["volumes"] = variables["volumes"][-1:]
    session = new_session()
    faults = []
    for place in places(spec):

        def attempt(value, is_check, place=place):
            try:
                host = first_step(playbook, placed(spec, variables, place, value))
            except Failure as failure:
                return {"failures": [failure.entry("start")]}
            results = [result_of(module, given, is_check, session) for module, given in tasks_after(host)]
            return host | {"failures": [failure for result in results for failure in result.get("failures", ())]}

        faults += faults_at(place, playbook, attempt)
    assert not faults, "\n".join(faults)
