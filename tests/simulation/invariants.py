"""What must hold in every schedule. Each check yields a line for every breach."""

from collections import defaultdict

from ansible_collections.stowage.openstack.plugins.module_utils._operations.lease import LEASE
from tests.simulation.schedule import PATIENT

_EXPLAINING = 5
_BOTH = frozenset({"Nova", "Cinder"})


def breaches(play):
    """Pairs of an invariant's name and what broke it."""
    return [(check.__name__, breach) for check in _CHECKS for breach in check(play)]


def time_allowed(call):
    """The check takes one timeout. Then each item has one for its turn, and a moment to ask why it failed."""
    return call.timeout + len(call.items) * (call.timeout + min(_EXPLAINING, call.timeout))


def one_volume_per_name(play):
    committed = {}
    for change in play.history.changes:
        committed.pop(change.volume_id, None)
        if change.event != "gone" and not change.is_claim and not change.name.endswith("~lost"):
            if change.name in committed.values():
                yield f"at {change.at:.3f}, {change.volume_id} is a second committed volume named {change.name}"
            committed[change.volume_id] = change.name


def rivals_get_one_id(play):
    ids = defaultdict(set)
    for _outcome, name, volume in _successes(play, "volume", "present"):
        ids[name].add(volume["id"])
    for name, found in ids.items():
        if len(found) > 1 and not _is_wanted(play, "volume", "absent", name):
            yield f"{name} was returned as {sorted(found)}"


def returned_volume_is_kept(play):
    returned = {volume["id"] for _outcome, _name, volume in _successes(play, "volume", "present")}
    for change in play.history.changes:
        is_harm = change.event == "renamed" or (change.event == "deleting" and change.by.call.state != "absent")
        if is_harm and change.volume_id in returned:
            yield f"{change.volume_id} was returned, and {change.by.label} has it {change.event} at {change.at:.3f}"


def provided_means_ready(play):
    for outcome, name, volume in _successes(play, "volume", "present"):
        states = _during(outcome, [change for change in play.history.changes if change.volume_id == volume["id"]])
        if not any(
            state.name == name and not state.is_claim and state.status not in ("creating", "error", "deleting")
            for state in states
        ):
            yield f"{outcome.label} returned {volume['id']}, which was never ready and committed during the call"


def deleted_means_gone(play):
    changes = play.history.changes
    for outcome, name, _volume in _successes(play, "volume", "absent"):
        found = {
            each.volume_id for each in changes if each.at <= outcome.began and each.name == name and not each.is_claim
        }
        gone = {each.volume_id for each in changes if each.at <= outcome.ended and each.event == "gone"}
        for volume_id in sorted(found - gone):
            yield f"{outcome.label} reported {name} absent, but {volume_id} is still there"


def both_services_agree(play):
    for state, wanted in (("present", _BOTH), ("absent", frozenset())):
        for outcome, (server, name), _volume in _successes(play, "server_volume", state):
            changes = [change for change in play.history.changes if (change.server, change.name) == (server, name)]
            listings = {change.listed_by for change in _during(outcome, changes)}
            if not changes or changes[0].at > outcome.began:
                listings.add(frozenset())
            if wanted not in listings:
                yield f"{outcome.label} reported {name} {state} on {server}, which was never so during the call"


def unchanged_means_unchanged(play):
    gone = {change.volume_id for change in play.history.changes if change.event == "gone"}
    for change in play.history.changes:
        result = change.by and change.by.result
        is_undone = change.is_claim and change.volume_id in gone
        is_lasting = change.event in ("created", "gone", "plugged", "unplugged") and not is_undone
        if not result or result["changed"] or not is_lasting:
            continue
        # What a rival undoes between two looks can't be told from a rollback.
        if not ("rolled_back" in change.by.codes and _is_opposed(play, change.by.call)):
            yield f"{change.by.label} reported no change, but had {change.volume_id} {change.event}"


def nothing_leaks_in_silence(play):
    """A spare volume may stay only if its run was killed, failed or warned, or if its create landed too late."""
    last = {change.volume_id: change for change in play.history.changes}
    for made in play.history.changes:
        if made.event != "created" or made.by is None:
            continue
        end = last[made.volume_id]
        # A run that is short of time doesn't look for long.
        is_too_late = made.late_by > (LEASE / 2 if made.by.call.timeout == PATIENT else 0)
        is_spare = end.event != "gone" and (end.name != made.name or (end.is_claim and not is_too_late))
        has_warned = any(made.volume_id in warning for warning in made.by.warnings)
        if is_spare and made.name in dict(made.by.successes()) and not has_warned:
            yield f"{made.by.label} succeeded without a warning, and left {made.volume_id} behind"


def ends_by_its_deadline(play):
    for outcome in play.history.outcomes:
        if outcome.ended - outcome.began > time_allowed(outcome.call) + 1e-6:
            yield f"{outcome.label} was still running after {time_allowed(outcome.call)} s"


def fails_only_with_cause(play):
    """So `internal_error` never occurs, and every run succeeds when the faults are passing ones."""
    for outcome in play.history.outcomes:
        for failure in (outcome.result or {}).get("failures", ()):
            if failure["code"] not in _codes_with_a_cause(play, outcome.call):
                story = outcome.result.get("traceback", failure["msg"])
                yield f"{outcome.label} failed with {failure['code']}: {story}"


def _codes_with_a_cause(play, call):
    failed = play.cloud.backend.has_failed
    is_opposed = _is_opposed(play, call)
    is_cut_short = call.timeout < PATIENT or call.outage
    codes = set()
    if is_cut_short:
        codes |= {"timeout", "cloud_unavailable", "busy", "rate_limited"}
    if "create" in failed:
        codes.add("resource_error")
    if failed - {"create"} or is_opposed:
        codes.add("rolled_back")
    if "delete" in failed:  # it met a rival's delete, which was rolled back before it could look
        codes.add("refused")
    if "forget" in failed:
        codes.add("records_disagree")
    if play.schedule.quota < float("inf") and (is_opposed or is_cut_short):
        codes.add("quota_exceeded")
    if len(play.schedule.servers) > 1 and not play.schedule.is_multiattach and call.state == "present":
        codes.add("held_elsewhere")
    return codes


def _successes(play, module, state):
    for outcome in play.history.outcomes:
        if (outcome.call.module, outcome.call.state) == (module, state):
            for item, volume in outcome.successes():
                yield outcome, item, volume


def _is_wanted(play, module, state, item):
    return any((call.module, call.state) == (module, state) and item in call.items for call in play.schedule.calls)


def _is_opposed(play, call):
    opposite = "absent" if call.state == "present" else "present"
    return any(_is_wanted(play, call.module, opposite, item) for item in call.items)


def _during(outcome, changes):
    """The changes whose state held at some moment of the call."""
    before = [change for change in changes if change.at <= outcome.began]
    return before[-1:] + [change for change in changes if outcome.began < change.at <= outcome.ended]


_CHECKS = (
    one_volume_per_name,
    rivals_get_one_id,
    returned_volume_is_kept,
    provided_means_ready,
    deleted_means_gone,
    both_services_agree,
    unchanged_means_unchanged,
    nothing_leaks_in_silence,
    ends_by_its_deadline,
    fails_only_with_cause,
)
