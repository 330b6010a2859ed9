"""One volume, snapshot, backup or server for a name."""

from collections import defaultdict

from ansible_collections.stowage.openstack.plugins.module_utils._operations.lease import LEASE
from tests.simulation.invariants.wishes import is_wanted
from tests.simulation.schedule import HOUR, KINDS, PATIENT


def one_per_name(play):
    """People may make namesakes, and the root volumes that Nova makes have no name."""
    history = play.history
    made_by_hand = {each.id for each in history.changes if each.event == "created" and not each.by and each.at}
    committed = {}
    for change in history.changes:
        committed.pop(change.id, None)
        if change.is_committed and change.name and change.id not in made_by_hand:
            if (change.kind, change.name) in committed.values():
                yield f"at {change.at:.3f}, {change.id} is a second committed {change.kind} named {change.name}"
            committed[change.id] = change.kind, change.name


def rivals_get_one_id(play):
    removed = {change.id for change in play.history.changes if change.event == "deleting" and _may_delete(change)}
    ids = defaultdict(set)
    for module, name, returned_id in _returned(play):
        ids[module, name].add(returned_id)
    for (module, name), found in ids.items():
        if len(found - removed) > 1 and not is_wanted(play, module, "absent", name):
            yield f"{name} was returned as {sorted(found)}"


def what_is_returned_is_kept(play):
    returned = {returned_id for _module, _name, returned_id in _returned(play)}
    for change in play.history.changes:
        is_harm = change.event == "renamed" or (change.event in ("deleting", "emptied") and not _may_delete(change))
        if is_harm and change.id in returned:
            yield f"{change.id} was returned, and {change.by.label} has it {change.event} at {change.at:.3f}"


def _returned(play):
    """Triples of a module, a name and an id. An attach settles a volume's name just as `volume` does."""
    for outcome, name, returned in play.history.successes("present", KINDS):
        yield outcome.call.module, name, returned["id"]
    for _outcome, (_server, name), returned in play.history.successes("present", ["server_volume"]):
        yield "volume", name, returned["id"]


def _may_delete(change):
    """Whether it is a person's doing, `state: absent`, or the pruning of another name."""
    call = change.by and change.by.call
    return not call or call.state == "absent" or ("keep" in call.options and change.name not in call.items)


def nothing_leaks_in_silence(play):
    """A spare may stay only if its run was killed, failed or warned, or if its create landed too late."""
    last = {change.id: change for change in play.history.changes}
    for made in play.history.changes:
        if made.event != "created" or made.by is None or made.kind != made.by.call.kind:
            continue
        end = last[made.id]
        # A run that is short of time doesn't look for long.
        is_too_late = made.late_by > (LEASE / 2 if made.by.call.timeout >= PATIENT else 0)
        is_spare = end.event != "gone" and (end.name != made.name or (end.is_claim and not is_too_late))
        has_warned = any(made.id in warning for warning in made.by.warnings)
        if is_spare and made.name in dict(made.by.successes()) and not has_warned:
            yield f"{made.by.label} succeeded without a warning, and left {made.id} behind"


def old_claims_cost_no_lease(play):
    """For a run that meets no fault and no rival, most of an hour after anything else happened."""
    history = play.history
    for outcome, name, _returned in history.successes("present", KINDS):
        since, until = outcome.began - HOUR * 0.9, outcome.ended
        meanwhile = [change for change in history.changes if since < change.at <= until]
        is_alone = all(other is outcome or other.ended < since or other.began > until for other in history.outcomes)
        is_undisturbed = is_alone and not outcome.call.faults and all(each.by is outcome for each in meanwhile)
        if is_undisturbed and meanwhile and meanwhile[0].at - outcome.began >= LEASE:
            yield f"{outcome.label} waited out a lease for {name}"


CHECKS = (one_per_name, rivals_get_one_id, what_is_returned_is_kept, nothing_leaks_in_silence, old_claims_cost_no_lease)
