"""One resource for a name, for each kind that the collection creates."""

from dataclasses import dataclass
from functools import partial

import pytest

from tests.integration.client import at_once
from tests.integration.states import held_by, posts
from tools.ansible_run import play, start_playbook

DEAD = "0" * 32


@dataclass(frozen=True)
class Kind:
    noun: str
    module: str
    service: str
    wish: dict

    def make(self, client, **more):
        return getattr(client, self.module)(**{"name": "x", "description": "mine", **self.wish, **more})

    def found(self, project):
        version = "2.19" if self.service == "compute" else project.cinder_version
        rows = project.api.get(self.service, f"/{self.noun}s/detail", version=version)[f"{self.noun}s"]
        return [(row["id"], row["name"], row["description"]) for row in rows if row["name"] != "v"]


SNAPSHOT = Kind("snapshot", "volume_snapshot", "volume", {"volume": "v"})
BACKUP = Kind("backup", "volume_backup", "volume", {"volume": "v"})
SERVER = Kind("server", "server_boot", "compute", {"flavor": "tiny", "image": "cirros", "nics": []})
VOLUME = Kind("volume", "volume", "volume", {"size": 1})


def kinds(*chosen):
    return pytest.mark.parametrize("kind", chosen, ids=lambda kind: kind.noun)


@pytest.fixture(autouse=True)
def _volume_to_copy(project):
    project.volume("v")


@kinds(SNAPSHOT, BACKUP, SERVER)
def test_rivals_get_one_although_a_reply_is_lost_and_a_third_looks_meanwhile(stowage, project, kind):
    project.inject(method="POST", path=f"/{kind.noun}s$", times=2, delay_s=3)
    project.inject(method="POST", path=f"/{kind.noun}s$", times=1, lose_reply="504")

    def latecomer():
        project.until(lambda: kind.found(project))
        return kind.make(stowage)

    results = at_once(partial(kind.make, stowage), partial(kind.make, stowage), latecomer)
    assert kind.found(project) * 3 == [(result[kind.noun]["id"], "x", "mine") for result in results]


@kinds(SNAPSHOT, BACKUP, SERVER)
def test_create_that_lands_after_it_was_sent_again_never_gets_the_name(stowage, project, kind):
    project.inject(method="POST", path=f"/{kind.noun}s$", times=1, status=504)
    made = kind.make(stowage, timeout=45)[kind.noun]["id"]
    late = posts(project, f"/{kind.noun}s")[0]
    project.api.post(kind.service, f"/{kind.noun}s", json=late.body, version=late.version)
    again = kind.make(stowage)
    assert (again["changed"], again[kind.noun]["id"]) == (False, made)


@kinds(SNAPSHOT, BACKUP, SERVER)
def test_a_task_that_does_not_wait_leaves_no_claim(stowage, project, kind):
    project.knobs(**{"boot_s" if kind is SERVER else f"{kind.noun}_s": 3})
    made = kind.make(stowage, wait=False)[kind.noun]["id"]
    assert not kind.make(stowage, timeout=45)["changed"]
    assert kind.found(project) == [(made, "x", "mine")]


@kinds(VOLUME, SNAPSHOT, BACKUP)
def test_rerun_long_after_a_kill_waits_for_no_lease(stowage, project, kind):
    project.inject(method="POST", path=f"/{kind.noun}s$", lose_reply=60)
    with start_playbook(project, play({f"stowage.openstack.{kind.module}": {"name": "x", **kind.wish}})):
        ((left, _name, _description),) = project.until(lambda: kind.found(project))
    project.heal()
    project.until(lambda: project.api.get("volume", f"/{kind.noun}s/{left}")[kind.noun]["status"] == "available")
    project.age(left, days=1)
    kind.make(stowage, timeout=30)
    assert kind.found(project) == [(left, "x", "mine")]


def test_dead_claim_serves_an_attach_and_is_a_claim_no_more(stowage, project):
    server, volume = project.server("s"), project.volume("x", metadata={"stowage:claim": DEAD})
    project.age(volume, days=1)
    assert stowage.volume_snapshot(volume="x", name="c", timeout=30)["snapshot"]["volume_id"] == volume
    stowage.server_volume(server="s", volume="x", timeout=30)
    assert held_by(project, volume) == {server}
    assert "stowage:claim" not in project.show_volume(volume)["metadata"]


@pytest.mark.parametrize("waits", [True, False])
def test_driver_that_writes_the_claim_back(stowage, project, waits):
    server = project.server("s")
    project.knobs(driver_metadata=True, create_s=4)
    volume = stowage.volume(name="x", size=1, wait=waits)["volume"]["id"]
    stowage.server_volume(server="s", volume="x", timeout=45)
    assert held_by(project, volume) == {server}
    assert project.show_volume(volume)["metadata"].keys() & {"stowage:claim", "array_volume_name"} == {
        "array_volume_name"
    }
