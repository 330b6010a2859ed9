"""Retention, cleanup and the undoing of a boot take nothing that someone needs."""

import math

from ansible_collections.stowage.openstack.plugins.module_utils._metadata import SERIES

_GOOD = ("available", "backing-up")


def keep_good_copies_remain(play):
    """A good copy goes only while `keep` others remain whose data is as new, and twins count once."""
    wishes = {(call.kind, call.options.get("series")): call.options.get("keep") for call in play.schedule.calls}
    good, emptied = {}, set()
    for change in play.history.changes:
        was = good.pop(change.id, None)
        if change.event == "emptied":
            emptied.add(change.id)
        is_copy = change.kind in ("snapshot", "backup")
        if is_copy and change.is_committed and change.status in _GOOD and change.id not in emptied:
            good[change.id] = change
        elif was and change.by:
            series = was.kind, was.metadata.get(SERIES)
            members = [each for each in good.values() if (each.kind, each.metadata.get(SERIES)) == series]
            as_new = {each.name for each in members if each.resource.data_at >= was.resource.data_at}
            is_wished_away = change.by.call.state == "absent" and was.name in change.by.call.items
            if not (is_wished_away or was.name in as_new) and len(as_new) < (wishes.get(series) or float("inf")):
                yield f"at {change.at:.3f}, {change.by.label} took {was.name} and left {len(as_new)} as new as it"


def cleanup_spares_what_was_attached(play):
    attached = set()
    for change in play.history.changes:
        if "Cinder" in change.listed_by:
            attached.add(change.id)
        elif change.id in attached and _is_done_by("volume_cleanup", "deleting", change):
            yield f"at {change.at:.3f}, {change.by.label} deleted {change.name} ({change.id}), which had been attached"


def boot_loses_no_volume(play):
    """Neither by itself nor through Nova. It may delete a lost claim, or what a boot made and nobody has used."""
    history = play.history
    fresh = {change.id for change in history.changes if _is_done_by("server_boot", "created", change)}
    served = {returned["id"] for _outcome, _name, returned in history.successes("present", ["server_boot"])}
    served |= {change.id for change in history.changes if change.event == "deleting" and not change.by}
    used = {change.id for change in history.changes if "Cinder" in change.listed_by and change.server.id in served}
    for change in history.changes:
        if change.kind == "volume" and _is_done_by("server_boot", "deleting", change):
            is_expendable = change.id in fresh or not change.is_committed
            if change.id in used or not is_expendable:
                yield f"at {change.at:.3f}, the boot of {change.by.label} deleted {change.name} ({change.id})"


def reservations_of_live_boots_stay(play):
    """A record may be removed only if Nova refuses its boot, or once its server has failed or is being deleted."""
    for change in play.history.changes:
        life = play.history.of(change.server.id) if change.event == "record removed" else ()
        if life and not any(each.event in ("failed", "deleting") and each.at <= change.at for each in life):
            yield f"at {change.at:.3f}, {change.by.label} took {change.name} from the boot of {life[0].by.label}"


def refused_boot_frees_its_volumes(play):
    """If its run heard the refusal and had the time, the run removes each reservation or names it."""
    for reserved, until in play.history.reservations_without_a_server():
        run = reserved.by
        if until < math.inf or run.result is None or run.call.is_cut_short:
            continue
        has_heard = not any(kind == "create" for kind, _number in run.call.faults)
        if has_heard and reserved.resource.record_id(reserved.server.id) not in f"{run.result} {run.warnings}":
            yield f"{run.label} left {reserved.name} reserved for a boot that Nova refused"


def _is_done_by(module, event, change):
    return change.event == event and change.by and change.by.call.module == module


CHECKS = (
    keep_good_copies_remain,
    cleanup_spares_what_was_attached,
    boot_loses_no_volume,
    reservations_of_live_boots_stay,
    refused_boot_frees_its_volumes,
)
