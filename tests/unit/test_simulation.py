"""A quick share of the simulation, and proof that it notices a broken engine."""

import asyncio
import random

import pytest

from tests.simulation import loop
from tests.simulation.families import draw
from tests.simulation.families.restoring import WRITES, estate
from tests.simulation.invariants import CHECKS, breaches
from tests.simulation.mutants import claims, deleting, restoring, waiting
from tests.simulation.runner import Play
from tests.simulation.schedule import KINDS, Call, Rival, Schedule
from tests.simulation.wire import Fault


def broken_invariants(schedule):
    return {name for name, _breach in breaches(Play(schedule))}


def test_the_clock_jumps():
    async def nap():
        await asyncio.sleep(1000)
        return asyncio.get_running_loop().time()

    assert loop.run(nap()) == 1000


def test_invariants_hold():
    plays = [Play(draw(seed)) for seed in range(600)]
    assert [(play.schedule.seed, breach) for play in plays for breach in breaches(play)] == []

    # The schedules have to reach the hard cases, or the above means little.
    outcomes = [outcome for play in plays for outcome in play.history.outcomes]
    codes = {"timeout", "rolled_back", "resource_error", "held_elsewhere", "boot_failed"}
    assert codes <= set().union(*(outcome.codes for outcome in outcomes))
    assert any(outcome.result is None for outcome in outcomes)
    for key in ("pruned", "not_pruned", "marked", "deleted"):
        assert any((outcome.result or {}).get(key) for outcome in outcomes)
    events = {(change.event, change.kind) for play in plays for change in play.history.changes}
    assert {("renamed", kind) for kind in KINDS.values()} <= events
    assert {("restored", "volume"), ("written back", "volume"), ("record removed", "volume")} <= events


def test_same_seed_same_trace():
    traces = [Play(draw(seed)).history.trace() for seed in range(25)]
    random.random()
    assert [Play(draw(seed)).history.trace() for seed in range(25)] == traces
    assert len(set(map(tuple, traces))) == len(traces)


def test_a_run_that_commits_a_dead_claim_withdraws_its_own():
    """Its own is too old to yield, and the dead one is older still."""
    stalled = Call("volume", ("a",), options={"size": 1}, faults={("create", 0): Fault(lands=3, after=40)})
    dying = Call("volume", ("a",), options={"size": 1}, faults={("create", 0): Fault(lands=1, heard="kill")})
    play = Play(Schedule(0, (Rival(0, (stalled,)), Rival(0, (dying,), pause=500))))
    assert breaches(play) == []
    assert play.history.outcomes[0].result["changed"]
    assert "renamed" in [change.event for change in play.history.changes]


@pytest.mark.parametrize("kind", ["snapshot", "backup"])
@pytest.mark.parametrize("lands", [None, 0])
def test_a_restore_that_is_killed_at_any_write_is_finished_by_a_rerun(kind, lands):
    names, kills = ("data", "log"), 0
    for write in ((purpose, number) for purpose in WRITES for number in range(6)):
        dying = Call("restore", names, faults={write: Fault(lands=lands, heard="kill")})
        play = Play(Schedule(0, (Rival(0, (dying,)),), **estate(names, [kind])))
        assert breaches(play) == [], write
        assert not play.history.outcomes[-1].codes
        kills += play.history.outcomes[0].result is None
    assert kills >= 12  # seven writes for each volume, less a claim that its backup has wiped


MUTANTS = [
    (claims.no_second_listing, "naming", 0, "rivals_get_one_id"),
    (claims.no_second_listing, "naming_others", 6, "one_per_name"),
    (claims.no_look_after_a_lost_reply, "naming", 5, "nothing_leaks_in_silence"),
    (claims.no_wait_for_a_late_create, "naming", 147, "nothing_leaks_in_silence"),
    (claims.delete_without_rename, "overtaken", 20, "what_is_returned_is_kept"),
    (claims.yielding_at_any_time, "latecomer", 25, "what_is_returned_is_kept"),
    (claims.no_lease, "naming_others", 84, "one_per_name"),
    (claims.endless_lease, "naming", 7, "fails_only_with_cause"),
    (claims.acting_on_an_old_listing, "old_listing", 195, "one_per_name"),
    (claims.no_second_chance_after_quota, "naming", 9, "fails_only_with_cause"),
    (claims.lease_for_the_long_dead, "morning_after", 0, "old_claims_cost_no_lease"),
    (claims.updating_a_server_that_has_no_host, "naming_others", 155, "what_is_returned_is_kept"),
    (claims.committing_blindly_after_a_write_back, "commit_undone", 7, "one_per_name"),
    (claims.leaving_a_claim_that_was_written_back, "written_back", 0, "provided_means_ready"),
    (deleting.counting_claims_as_members, "series", 6, "keep_good_copies_remain"),
    (deleting.age_of_the_copy_not_of_its_data, "series", 59, "keep_good_copies_remain"),
    (deleting.ignoring_the_shared_image, "from_snapshots", 18, "keep_good_copies_remain"),
    (deleting.reporting_every_try_as_pruned, "series", 1, "deleted_means_gone"),
    (deleting.ignoring_novas_history, "cleaning", 13, "cleanup_spares_what_was_attached"),
    (deleting.taking_any_error_for_a_failed_creation, "cleaning", 17, "cleanup_spares_what_was_attached"),
    (deleting.trusting_the_survey, "used_meanwhile", 0, "cleanup_spares_what_was_attached"),
    (deleting.reporting_every_try_as_deleted, "cleaning", 12, "deleted_means_gone"),
    (deleting.flagging_volumes_at_boot, "booting", 4, "boot_loses_no_volume"),
    (deleting.removing_every_reservation_without_a_server, "slow_rival", 0, "reservations_of_live_boots_stay"),
    (deleting.removing_no_reservation, "booting", 585, "refused_boot_frees_its_volumes"),
    (restoring.taking_every_leftover_for_failed, "restoring", 0, "restore_deletes_no_data"),
    (restoring.swapping_those_that_were_filled, "restoring", 0, "old_volumes_serve_until_the_new_are_whole"),
    (restoring.forgetting_how_far_it_came, "restoring", 0, "a_rerun_finishes_the_restore"),
    (waiting.trusting_the_status_for_attach, "attaching", 60, "both_services_agree"),
    (waiting.trusting_cinder_for_detach, "attaching", 241, "both_services_agree"),
    (waiting.unclear_write_as_no_change, "naming", 91, "unchanged_means_unchanged"),
    (waiting.no_deadline, "naming", 42, "ends_by_its_deadline"),
]


def test_every_invariant_has_a_mutant():
    assert {invariant for *_rest, invariant in MUTANTS} == {check.__name__ for check in CHECKS}


@pytest.mark.parametrize(("mutant", "family", "seed", "invariant"), MUTANTS)
def test_a_missing_step_is_noticed(monkeypatch, mutant, family, seed, invariant):
    """`seed` is known to show it. The search goes on from there, since a change to the engine shifts the timing."""
    schedules = (draw(each, family) for each in range(seed, seed + 1000))
    with monkeypatch.context() as patch:
        mutant(patch.setattr)
        telling = next((schedule for schedule in schedules if invariant in broken_invariants(schedule)), None)
    assert telling
    assert broken_invariants(telling) == set()
