"""What a run reports is true."""

from tests.simulation.invariants.wishes import is_opposed
from tests.simulation.schedule import KINDS

_BOTH = frozenset({"Nova", "Cinder"})
_LASTING = ("created", "gone", "plugged", "unplugged")
_NOT_READY = ("creating", "error", "deleting", "error_deleting", "BUILD", "ERROR")


def provided_means_ready(play):
    for outcome, name, returned in play.history.successes("present", KINDS):
        states = _during(outcome, play.history.of(returned["id"]))
        if not any(state.name == name and state.is_committed and state.status not in _NOT_READY for state in states):
            yield f"{outcome.label} returned {returned['id']}, which was never ready and committed during the call"


def deleted_means_gone(play):
    """For `state: absent`, and for all that a result lists as `pruned` or `deleted`, even if the run failed."""
    history = play.history
    for outcome, name, _returned in history.successes("absent", KINDS):
        earlier = [each for each in history.changes if each.at <= outcome.began and each.kind == outcome.call.kind]
        found = {each.id for each in earlier if each.name == name and each.is_committed}
        for left in sorted(found - history.gone_by(outcome.ended)):
            yield f"{outcome.label} reported {name} absent, but {left} is still there"
    for outcome in history.outcomes:
        for key in ("pruned", "deleted"):
            listed = {entry["id"] for entry in (outcome.result or {}).get(key, ())}
            for left in sorted(listed and listed - history.gone_by(outcome.ended)):
                yield f"{outcome.label} lists {left} as {key}, but it is still there"


def both_services_agree(play):
    for state, wanted in (("present", _BOTH), ("absent", frozenset())):
        for outcome, (server, name), _volume in play.history.successes(state, ["server_volume"]):
            changes = [each for each in play.history.changes if each.server and each.server.name == server]
            if wanted not in _listings(outcome, [change for change in changes if change.name == name]):
                yield f"{outcome.label} reported {name} {state} on {server}, which was never so during the call"
    for outcome, _name, server in play.history.successes("present", ["server_boot"]):
        changes = [each for each in play.history.changes if each.server and each.server.id == server["id"]]
        for entry in outcome.result["attachments"]:
            if _BOTH not in _listings(outcome, [change for change in changes if change.id == entry["volume_id"]]):
                yield f"{outcome.label} reported {entry['volume_id']} on its server, which was never so during the call"


def _listings(outcome, changes):
    """Each set of services that listed one volume on one server at some moment of the call."""
    listings = {change.listed_by for change in _during(outcome, changes)}
    return listings if changes and changes[0].at <= outcome.began else listings | {frozenset()}


def unchanged_means_unchanged(play):
    """A claim that is gone again is no change, and neither is the unnamed root that Nova made for such a server."""
    changes = play.history.changes
    undone = {each.id for each in changes if each.event == "gone" and (each.is_claim or not each.name)}
    for change in changes:
        result = change.by and change.by.result
        is_undone = change.id in undone or (change.server and change.server.id in undone)
        if not result or result["changed"] or is_undone or change.event not in _LASTING:
            continue
        # What a rival undoes between two looks can't be told from a rollback.
        if not ("rolled_back" in change.by.codes and is_opposed(play, change.by.call)):
            yield f"{change.by.label} reported no change, but had {change.id} {change.event}"


def _during(outcome, changes):
    """The changes whose state held at some moment of the call."""
    before = [change for change in changes if change.at <= outcome.began]
    return before[-1:] + [change for change in changes if outcome.began < change.at <= outcome.ended]


CHECKS = (provided_means_ready, deleted_means_gone, both_services_agree, unchanged_means_unchanged)
