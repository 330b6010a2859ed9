"""Train migrates an attached volume through a twin of the same name, and shows it as available near the end."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.integration.states import act_on, held_by
from tests.integration.test_cleanup import RUTHLESS

MIGRATE = {"name": "data", "volume_type": "elsewhere", "retype": "migrate"}
LONG_ENOUGH_TO_LOOK_S = 8


@pytest.fixture(params=["member", "admin"])
def project(sandbox, request):
    with sandbox.project(admin=request.param == "admin") as fresh:
        yield fresh


@pytest.fixture
def pair(project):
    server, volume = project.server("s"), project.volume("data", volume_type="fast", metadata={"team": "db"})
    project.attach(server, volume)
    return server, volume


def until_it_looks_detached(project, volume):
    project.until(lambda: project.show_volume(volume)["status"] == "available")
    shown = project.show_volume(volume)
    assert (shown["volume_type"], shown["attachments"]) == ("fast", [])


def start_migration(project, volume):
    act_on(project, volume, "os-retype", new_type="elsewhere", migration_policy="on-demand")


def assert_migrated(project, server, volume):
    shown = project.show_volume(volume)
    assert (shown["status"], shown["volume_type"], shown["metadata"]) == ("in-use", "elsewhere", {"team": "db"})
    assert held_by(project, volume) == {server}


def test_migration_that_works_is_reported_so(stowage, project, pair):
    project.knobs(retype_s=LONG_ENOUGH_TO_LOOK_S)
    with ThreadPoolExecutor() as pool:
        running = pool.submit(stowage.converging.volume, **MIGRATE)
        until_it_looks_detached(project, pair[1])
        result = running.result()["volume"]
    assert (result["id"], result["status"], result["volume_type"]) == (pair[1], "in-use", "elsewhere")
    assert_migrated(project, *pair)


def test_migration_that_fails_is_rolled_back(stowage, project, pair):
    project.knobs(attach_fail=1)
    stowage.failing("rolled_back").volume(**MIGRATE)
    assert (project.show_volume(pair[1])["volume_type"], held_by(project, pair[1])) == ("fast", {pair[0]})


def test_old_data_that_is_still_being_deleted_is_no_namesake(stowage, project, pair):
    project.knobs(delete_s=60)
    stowage.volume(**MIGRATE)
    assert sorted(volume["status"] for volume in project.volumes("data")) == ["deleting", "in-use"]
    again = stowage.volume(**MIGRATE, timeout=20)
    assert (again["changed"], again["volume"]["id"]) == (False, pair[1])
    assert not stowage.server_volume(server="s", volume="data", timeout=20)["changed"]


@pytest.mark.parametrize(
    ("module", "wish"),
    [("volume", MIGRATE), ("server_volume", {"server": "s", "volume": "data"})],
    ids=["volume", "server_volume"],
)
def test_a_run_that_meets_the_end_of_a_migration_changes_nothing(stowage, project, pair, module, wish):
    project.knobs(retype_s=LONG_ENOUGH_TO_LOOK_S)
    start_migration(project, pair[1])
    until_it_looks_detached(project, pair[1])
    assert not getattr(stowage, module)(**wish)["changed"]
    project.until(lambda: project.show_volume(pair[1])["attachments"])
    assert_migrated(project, *pair)


def test_cleanup_touches_neither_the_volume_nor_its_twin(stowage, project, pair):
    project.knobs(retype_s=LONG_ENOUGH_TO_LOOK_S)
    start_migration(project, pair[1])
    while not (shown := project.show_volume(pair[1]))["attachments"] or shown["volume_type"] == "fast":
        stowage.volume_cleanup(**RUTHLESS)
        assert project.writes == []
    assert_migrated(project, *pair)
