"""A quick share of the simulation, and proof that it notices a broken engine."""

import asyncio
import random

import pytest

from tests.simulation import loop, mutants
from tests.simulation.invariants import breaches
from tests.simulation.runner import Play
from tests.simulation.schedule import Call, Rival, Schedule, draw
from tests.simulation.wire import Fault


def broken_invariants(schedule):
    return {name for name, _breach in breaches(Play(schedule))}


def test_the_clock_jumps():
    async def nap():
        await asyncio.sleep(1000)
        return asyncio.get_running_loop().time()

    assert loop.run(nap()) == 1000


def test_invariants_hold():
    plays = [Play(draw(seed)) for seed in range(800)]
    assert [(play.schedule.seed, breach) for play in plays for breach in breaches(play)] == []

    # The schedules have to reach the hard cases, or the above means little.
    outcomes = [outcome for play in plays for outcome in play.history.outcomes]
    assert {"timeout", "rolled_back", "resource_error", "held_elsewhere"} <= set().union(*(o.codes for o in outcomes))
    assert any(outcome.result is None for outcome in outcomes)
    assert {"renamed", "restored"} <= {change.event for play in plays for change in play.history.changes}


def test_same_seed_same_trace():
    traces = [Play(draw(seed)).history.trace() for seed in range(40)]
    random.random()
    assert [Play(draw(seed)).history.trace() for seed in range(40)] == traces
    assert len(set(map(tuple, traces))) == len(traces)


def test_a_run_that_commits_a_dead_claim_withdraws_its_own():
    """Its own is too old to yield, and the dead one has the lower id in about half of the seeds."""
    stalled = Call("volume", ("a",), faults={("create", 0): Fault(after=40)})
    dying = Call("volume", ("a",), faults={("create", 0): Fault(lands=1, heard="kill")})
    events = []
    for seed in range(8):
        play = Play(Schedule(seed, (Rival(0, (stalled,)), Rival(0, (dying,), pause=500))))
        assert breaches(play) == []
        assert play.history.outcomes[0].result["changed"]
        events += [change.event for change in play.history.changes]
    assert "renamed" in events


@pytest.mark.parametrize(
    ("mutant", "family", "seed", "invariant"),
    [
        (mutants.no_second_listing, "naming", 3, "one_volume_per_name"),
        (mutants.no_look_after_a_lost_reply, "naming", 136, "nothing_leaks_in_silence"),
        (mutants.no_wait_for_a_late_create, "naming", 0, "nothing_leaks_in_silence"),
        (mutants.delete_without_rename, "overtaken", 12, "returned_volume_is_kept"),
        (mutants.yielding_at_any_time, "latecomer", 87, "returned_volume_is_kept"),
        (mutants.no_lease, "naming", 71, "one_volume_per_name"),
        (mutants.endless_lease, "naming", 12, "fails_only_with_cause"),
        (mutants.acting_on_an_old_listing, "old_listing", 17, "one_volume_per_name"),
        (mutants.no_second_chance_after_quota, "naming", 43, "fails_only_with_cause"),
        (mutants.trusting_the_status_for_attach, "attaching", 60, "both_services_agree"),
        (mutants.trusting_cinder_for_detach, "attaching", 3, "both_services_agree"),
        (mutants.no_deadline, "naming", 8, "ends_by_its_deadline"),
    ],
)
def test_a_missing_step_is_noticed(monkeypatch, mutant, family, seed, invariant):
    """`seed` is known to show it. The search goes on from there, since a change to the engine shifts the timing."""
    schedules = (draw(each, family) for each in range(seed, seed + 1000))
    with monkeypatch.context() as patch:
        mutant(patch.setattr)
        telling = next((schedule for schedule in schedules if invariant in broken_invariants(schedule)), None)
    assert telling
    assert broken_invariants(telling) == set()
