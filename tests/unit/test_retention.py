from dataclasses import replace
from datetime import timedelta
from itertools import accumulate

from hypothesis import given, settings
from hypothesis import strategies as st

from ansible_collections.stowage.openstack.plugins.module_utils._operations.copies.retention import (
    Retention,
    expired,
    may_expire,
    plan_pruning,
)
from tests.unit.things import NOW, copy, seeded

retentions = st.builds(Retention, st.none() | st.integers(1, 5), st.none() | st.integers(0, 12).map(timedelta))
attempts = st.tuples(
    st.sampled_from(["nightly", "nightly", "nightly", "weekly", None]),
    st.sampled_from(["available", "available", "available", "error", "creating"]),
    st.booleans(),
)


@st.composite
def histories(draw):
    """A volume's backups, one a day and oldest first, and each one's parent as Cinder would choose it."""
    drawn = draw(st.lists(attempts, max_size=12))
    copies, parents, last_good = [], {}, None
    for day, (series, status, is_incremental) in enumerate(drawn):
        new = copy(str(day), len(drawn) - day, series, status=status, is_incremental=bool(is_incremental and last_good))
        parents[new.id] = last_good if new.is_incremental else None
        last_good = new.id if status == "available" else last_good
        copies.append(new)
    return [each.having(has_dependent_backups=each.id in parents.values()) for each in copies], parents


@seeded
@given(histories(), retentions, st.randoms(use_true_random=False))
def test_retention(history, retention, random):
    copies, parents = history
    good = [each for each in copies if each.series == "nightly" and each.status == "available"]
    shuffled = random.sample(copies, len(copies))
    due = expired(shuffled, "nightly", retention, NOW, "")
    pruning = plan_pruning(shuffled, due, {})

    def is_kept(each):
        is_young = retention.keep_within is not None and NOW - each.created_at <= retention.keep_within
        return is_young or each in good[-(retention.keep or 1) :] or retention == Retention()

    assert all(each.series == "nightly" and each.status != "creating" and not is_kept(each) for each in due)
    assert all(each.created_at < good[-1].created_at for each in due)
    assert all(each in due for each in good if not is_kept(each))
    assert sorted(each.id for each in (*pruning.going, *(pair[0] for pair in pruning.held_back))) == sorted(
        each.id for each in due
    )
    for going in pruning.going:  # in this order Cinder takes every delete
        assert going.id not in parents.values()
        del parents[going.id]
    assert all(each.id in parents.values() for each, _reason in pruning.held_back)


def test_a_claim_neither_counts_nor_goes_while_its_run_may_be_alive():
    claim = {"description": "stowage:claim=" + "0" * 32}
    old, twin, lost = copy("old", days=2), copy("twin", **claim), copy("x~lost", days=1.5, **claim)
    assert expired([old, copy("new", days=1), twin, lost], "nightly", Retention(keep=2), NOW, "") == [lost]


def test_the_tasks_own_copy_stays_though_it_is_old():
    old, new = copy("old", days=9), copy("new")
    assert expired([old, new], "nightly", Retention(keep=1), NOW, old.id) == []


def test_a_snapshot_whose_freeze_nobody_confirmed_pushes_out_no_member_and_goes_after_a_day():
    def unconfirmed(days, series="nightly"):
        return copy(f"{series} {days}", days, metadata={"stowage:unconfirmed": series})

    good, fresh, stale = copy("good", days=3), unconfirmed(0.5), unconfirmed(2)
    assert expired([good, fresh, stale], "nightly", Retention(keep=1), NOW, "") == []
    others = [copy("new"), unconfirmed(2, "weekly")]
    assert expired([good, fresh, stale, *others], "nightly", Retention(keep=2), NOW, "") == [stale]


@st.composite
def irregular_runs(draw):
    """The times of runs over some years, with bursts within an hour and gaps of months."""
    gaps = st.sampled_from([0.02, 0.5, 1, 1, 1, 3, 7, 20, 45, 200]).map(timedelta)
    start = NOW + timedelta(hours=draw(st.integers(0, 24 * 366)))
    return list(accumulate(draw(st.lists(gaps, min_size=40, max_size=120)), initial=start))


FORMATS = {"keep_daily": "%Y-%m-%d", "keep_weekly": "%G-%V", "keep_monthly": "%Y-%m", "keep_yearly": "%Y"}


def kept_by_the_rules(times, retention):
    """The manual's words, applied once to all that was ever taken."""
    kept = set(times[-(retention.keep or 1) :])
    if retention.keep_within is not None:
        kept |= {time for time in times if times[-1] - time <= retention.keep_within}
    for tier, count in retention.tiers.items():
        periods = sorted({f"{time:{FORMATS[tier]}}" for time in times})[-count:]
        kept |= {max(time for time in times if f"{time:{FORMATS[tier]}}" == period) for period in periods}
    return kept


@settings(seeded, max_examples=60)
@given(irregular_runs(), retentions, st.dictionaries(st.sampled_from(list(FORMATS)), st.integers(1, 8), min_size=1))
def test_pruning_after_each_run_for_years_leaves_what_the_rules_say(times, retention, tiers):
    retention, members = replace(retention, tiers=tiers), []
    for count, time in enumerate(times, 1):
        members.append(copy(str(time), created_at=time.replace(tzinfo=None).isoformat()))
        due = expired(members, "nightly", retention, time, members[-1].id)
        assert not due or may_expire(members, "nightly", retention, time, is_one_more_due=False)
        members = [member for member in members if member not in due]
        if count % 10 == 0 or count == len(times):
            assert {member.taken_at for member in members} == kept_by_the_rules(times[:count], retention)
