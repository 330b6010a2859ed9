"""Holds every module, role and playbook to the five rules. Their rows are in tests/inputs.

1. Delete on proof.  2. A blank never widens.  3. Refuse before the first write.  4. One cloud, chosen once.
5. What isn't described is left alone.

What the guest's modules do to disks and to fstab takes a guest, so that half of rules 1, 3 and 5 is in tests/guest.
"""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._errors import Code, Failure
from ansible_collections.stowage.openstack.plugins.module_utils._metadata import CINDERS_OWN
from ansible_collections.stowage.openstack.plugins.plugin_utils._arguments import read_arguments
from tests.inputs.modules import MODULE_ROWS, PRIVATE_TYPE
from tests.inputs.playbooks import PLAYBOOK_ROWS, first_step, variables_spec
from tests.inputs.specs import MODULES, PLAYBOOKS, ROLES, operation_of, placed, places, spec_of
from tests.integration.client import Client
from tests.integration.states import copies, take
from tools.ansible_run import AS_MODULE, play, run_playbook

CLOUD_MODULES = [module for module in MODULES if operation_of(module)]
BLANKS = ["", " \t\n"]
SECRET = "hunter2-hunter2"
THEIRS = {"description": "by hand", "metadata": {"theirs": "1"}}


@pytest.fixture(scope="module")
def world(sandbox):
    """What the rows name, and bystanders with names that are nearly theirs. Each row changes only its own."""
    free = ["data", "Data", "data-2", "twin", "old", "older", "aged", "for boot", "by playbook"]
    free += ["to attach", "to grow", "to provision", "to retype", "to transfer", "to upload", "to verify"]
    holders = {"held": "web", "to detach": "web", "to release": "web", "to restore": "web", "to move": "former"}
    with sandbox.project() as project, sandbox.project(admin=True) as operator, ThreadPoolExecutor(4) as pool:
        project.operator = operator
        Client(operator).volume_type(name=PRIVATE_TYPE, is_public=False)
        project.quota(volumes=40)
        servers = dict(zip(("web", "former"), project.servers("web", "former"), strict=True))
        names = [*free, *holders]
        ids = dict(zip(names, pool.map(lambda name: project.volume(name, **THEIRS), names), strict=True))
        project.volume("twin")
        for name, holder in holders.items():
            project.attach(servers[holder], ids[name])
        for noun in ("snapshot", "backup"):
            for name in ("data", "data-2"):
                take(project, noun, ids[name], name="twin copy")
        for name in ("to restore", "to verify"):
            take(project, "backup", ids[name], name=f"backup {name}", force=True)
        project.until(lambda: not any(volume["status"].endswith("-up") for volume in project.volumes()))
        yield project


@pytest.fixture
def unwritten(world):
    """The world, for a test that must not write to it."""
    world.calls.clear()
    yield world
    assert world.writes == []


def run(world, playbook, variables, **options):
    inventory = {"all": {"hosts": {"web": {}, "former": {}}, "vars": {"ansible_ssh_executable": "/bin/false"}}}
    variables = {f"stowage_{name}": value for name, value in ({"hosts": "web"} | variables).items()}
    environment = {"CONTROLLER_HOST": world.cloud["auth"]["auth_url"]}  # no AWX answers there
    return run_playbook(
        world, f"stowage.openstack.{playbook}", inventory=inventory, extra_vars=variables, env=environment, **options
    )


def caller(world, module):
    return world.operator if MODULE_ROWS[module].needs_admin else world


def in_the_sandbox(world, arguments):
    return arguments | {"to_cloud": world.operator.cloud} if "to_cloud" in arguments else arguments


def refusal(check, *arguments, **keywords):
    with pytest.raises(Failure) as raised:
        check(*arguments, **keywords)
    assert raised.value.code is Code.INVALID_OPTION
    return f"{raised.value.cause}; {raised.value.cure}"


def misspelled(place):
    """The place with its last letter doubled, and the name that was meant."""
    return place + place[-1], place.rpartition(".")[2]


def test_everything_has_a_row():
    assert sorted(MODULE_ROWS) == MODULES
    assert sorted(PLAYBOOK_ROWS) == PLAYBOOKS
    assert set(ROLES) <= set(PLAYBOOKS), "a role is tested through the playbook of its name"


@pytest.mark.parametrize("module", MODULES)
def test_a_module_refuses_each_blank_selector(module):
    spec, row = spec_of(module), MODULE_ROWS[module]
    assert read_arguments(spec, row.task)
    for place in row.selectors.split():
        for blank in BLANKS:
            given = placed(spec, row.arguments_for(place), place, blank)
            sentences = {refusal(read_arguments, spec, given, is_check=is_check) for is_check in (False, True)}
            assert [f"{place.rpartition('.')[2]}` is blank" in sentence for sentence in sentences] == [True], place


@pytest.mark.parametrize("playbook", PLAYBOOKS)
def test_a_playbook_refuses_each_blank_selector(playbook):
    spec, row = variables_spec(playbook), PLAYBOOK_ROWS[playbook]
    assert first_step(playbook, row.variables)
    for place in row.selectors.split():
        for blank in BLANKS:
            sentence = refusal(first_step, playbook, placed(spec, row.variables, place, blank))
            assert f"{place.rpartition('.')[2]}` is " in sentence, place


@pytest.mark.parametrize("module", MODULES)
def test_a_module_names_the_option_that_was_meant(module):
    spec, row = spec_of(module), MODULE_ROWS[module]
    for place in places(spec):
        typed, meant = misspelled(place)
        assert f"`{meant}`" in refusal(read_arguments, spec, placed(spec, row.arguments_for(place), typed, 1))


@pytest.mark.parametrize("playbook", PLAYBOOKS)
def test_a_playbook_names_the_variable_that_was_meant(playbook):
    spec, row = variables_spec(playbook), PLAYBOOK_ROWS[playbook]
    # A default can't name a volume.
    own = ("volume_defaults.name", "volume_defaults.display_name", "volume_defaults.id")
    for place in {"hosts", *places(spec)} - set(own):
        typed, meant = misspelled(place)
        sentence = refusal(first_step, playbook, placed(spec, row.variables, typed, 1))
        assert f"`{meant if '.' in place else f'stowage_{meant}'}`" in sentence


def logins_in_every_shape(world):
    """Pairs of an option and its value. Those that can be read lead to the sandbox, which refuses them."""
    auth = world.cloud["auth"] | {"username": "nobody", "password": SECRET}
    pairs = ",".join(f"{key}={value}" for key, value in auth.items())
    for name, login in (("auth", auth), ("cloud", {"auth": auth})):
        text = json.dumps(login)
        shapes = [login, [login], [text], text, text[:-1], repr(login), pairs, f"password: {SECRET}", {name: [login]}]
        yield from ((name, shape) for shape in shapes)
    yield from (("auth", shape) for shape in (SECRET, [SECRET], auth | {"password": [SECRET]}))
    yield from (("client_key", shape) for shape in (SECRET, [SECRET], {"pem": SECRET}, SECRET * 400))
    yield from ((name, SECRET) for name in ("password", "token"))
    yield "clod", {"auth": auth}


@pytest.mark.parametrize("is_check", [False, True], ids=["run", "check"])
def test_ansible_refuses_the_same_for_every_module(unwritten, is_check):
    tasks = []
    for module, row in MODULE_ROWS.items():
        if not row.selectors:
            continue
        selector = row.selectors.split()[0]
        cases = [placed(spec_of(module), row.task, selector, ""), row.task | {misspelled(selector)[0]: "x"}]
        tasks.append({"name": module, f"stowage.openstack.{module}": "{{ item }}", "loop": cases})
    finished = run_playbook(unwritten, play(*tasks, ignore_errors=True), check=is_check)
    for module in (task["name"] for task in tasks):
        blank, typo = (result["msg"] for result in finished.result(module)["results"])
        assert "is blank" in blank
        assert "the nearest is" in typo
    assert unwritten.calls == []


def test_no_module_shows_a_secret(unwritten):
    logins = [{name: shape} for name, shape in logins_in_every_shape(unwritten)]
    tasks = [
        {
            "name": module,
            f"stowage.openstack.{module}": "{{ task | combine(logins[item]) }}",
            "vars": {"task": in_the_sandbox(unwritten, row.task)},
            "loop": list(range(len(logins))),
        }
        for module, row in MODULE_ROWS.items()
    ]
    as_module = {"name": "as a module", "environment": AS_MODULE, "loop": [0, 9]}  # the two that are well formed
    tasks.append(next(task for task in tasks if task["name"] == "volume") | as_module)
    playbook = play(*tasks, ignore_errors=True, vars_files=["logins.json"])
    files = {"logins.json": json.dumps({"logins": logins})}
    finished = run_playbook(unwritten, playbook, files=files, check=True, args=["-vvv"])
    assert [len(finished.result(module)["results"]) for module in MODULES] == [len(logins)] * len(MODULES)
    assert [each["failures"][0]["code"] for each in finished.result("as a module")["results"]] == ["login_refused"] * 2
    assert [line for line in finished.output.splitlines() if SECRET in line] == []
    assert SECRET not in json.dumps(finished.tasks)


@pytest.mark.parametrize("playbook", PLAYBOOKS)
def test_no_playbook_shows_a_secret(world, playbook):
    for name, shape in logins_in_every_shape(world):
        try:
            shown = first_step(playbook, PLAYBOOK_ROWS[playbook].variables | {name: shape})
        except Failure as failure:
            shown = failure.entry("start")
        assert SECRET not in json.dumps(shown)


@pytest.mark.parametrize("playbook", PLAYBOOKS)
def test_a_playbook_checks_its_variables_before_any_request(unwritten, playbook):
    variables = PLAYBOOK_ROWS[playbook].variables | {"clod": {"auth": {"password": SECRET}}}
    finished = run(unwritten, playbook, variables, ok=False)
    assert "the nearest is `stowage_cloud`" in finished.failed[0]["result"]["msg"]
    assert SECRET not in finished.output
    assert unwritten.calls == []


def assert_says_where_it_looked(world, result):
    assert result["failures"][0]["code"] == "not_found"
    for place in ("sandbox", world.cloud["region_name"], world.name):
        assert place in result["msg"]


@pytest.mark.parametrize("module", [name for name in CLOUD_MODULES if MODULE_ROWS[name].naming_the_absent])
def test_a_module_that_misses_something_writes_nothing_and_says_where_it_looked(unwritten, module, monkeypatch):
    project, arguments = caller(unwritten, module), in_the_sandbox(unwritten, MODULE_ROWS[module].naming_the_absent)
    monkeypatch.setenv("OS_CLIENT_CONFIG_FILE", project.env["OS_CLIENT_CONFIG_FILE"])
    call = getattr(Client(project).refusing("not_found"), module)
    assert_says_where_it_looked(project, call(**arguments, cloud="sandbox"))


@pytest.mark.parametrize("playbook", [name for name, row in PLAYBOOK_ROWS.items() if row.missing])
def test_a_playbook_that_misses_something_writes_nothing_and_says_where_it_looked(unwritten, playbook):
    row = PLAYBOOK_ROWS[playbook]
    finished = run(unwritten, playbook, row.variables | row.missing, ok=False)
    assert_says_where_it_looked(unwritten, finished.failed[-1]["result"])


@pytest.mark.parametrize(
    "module", [name for name in CLOUD_MODULES if MODULE_ROWS[name].listed and not MODULE_ROWS[name].needs_admin]
)
def test_a_name_that_two_have_stops_the_whole_list_also_in_check_mode(unwritten, module):
    row, client = MODULE_ROWS[module], Client(unwritten).refusing("ambiguous_name")
    for arguments in filter(None, [json.loads(json.dumps(row.listed).replace("absent", "twin")), row.doubtful]):
        for each in (client, client.check):
            getattr(each, module)(**in_the_sandbox(unwritten, arguments))


def state_of(world):
    """The fields of each volume and copy, by id. Each key of its metadata counts as a field."""
    return {
        each["id"]: {key: each.get(key) for key in ("name", "size", "description", "volume_type", "bootable")}
        | {"attachments": sorted(held["server_id"] for held in each.get("attachments", ()))}
        | {key: value for key, value in (each.get("metadata") or {}).items() if key not in CINDERS_OWN}
        for each in (*world.volumes(), *copies(world, "snapshot"), *copies(world, "backup"))
    }


def changes_by(world, act):
    before = state_of(world)
    act()
    after = state_of(world)
    return {
        old["name"]: {key for key in old | new if old.get(key) != new.get(key)} if new else {"gone"}
        for key, old in before.items()
        if (new := after.get(key)) != old
    }


@pytest.mark.parametrize("module", CLOUD_MODULES)
def test_a_module_touches_only_what_is_described(world, module):
    row = MODULE_ROWS[module]
    call = getattr(Client(caller(world, module)), module)
    assert changes_by(world, lambda: call(**in_the_sandbox(world, row.task))) == row.changes


@pytest.mark.parametrize("playbook", [name for name, row in PLAYBOOK_ROWS.items() if row.changes is not None])
def test_a_playbook_touches_only_what_is_described(world, playbook):
    row = PLAYBOOK_ROWS[playbook]
    assert changes_by(world, lambda: run(world, playbook, row.variables)) == row.changes
