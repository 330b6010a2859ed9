"""A run ends in time, and fails only for a cause that its schedule holds."""

import math

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.microversions import Feature
from ansible_collections.stowage.openstack.plugins.module_utils._operations.attachment.holders import (
    TIME_TO_ACCEPT_A_BOOT,
)
from tests.simulation.invariants.wishes import is_opposed

OUT_OF_TIME = frozenset({"timeout", "cloud_unavailable", "busy", "rate_limited"})

_EXPLAINING = 5
_MOST_ORPHANS = 3
# All but the first are for a run that relied on a rival's server, which failed and which that rival may have deleted.
_FAILED_BUILD = {"boot_failed", "rolled_back", "not_found", "needs_a_person"}
_CODES_BY_FAILED_OPERATION = {
    "create": {"resource_error"},
    "snapshot": {"resource_error"},
    "restore": {"resource_error"},
    "backup": {"resource_error"},
    "attach": {"rolled_back"},
    "detach": {"rolled_back"},
    "forget": {"rolled_back", "records_disagree"},
    # `refused` is for a run that met a rival's delete, which was rolled back before it could look.
    "delete": {"rolled_back", "refused"},
    "snapshot_busy": {"rolled_back", "refused"},
    "snapshot_delete": {"resource_error"},
    "backup_delete": {"resource_error"},
    "accept": {"quota_exceeded"},
    "schedule": _FAILED_BUILD | {"held_elsewhere"},  # such a server keeps its reservations, also of shared volumes
    "boot": _FAILED_BUILD,
    "abort": _FAILED_BUILD,
}


def time_allowed(call):
    """Each check takes one timeout. Then each item has one for its turn, and a moment to ask why it failed."""
    checks, items = 1, len(call.items)
    if call.module == "volume_cleanup":
        checks, items = 2, _MOST_ORPHANS
    elif call.module == "restore":  # each volume is filled, marked, swapped and attached
        checks, items = 15, 6 * items
    elif call.module == "server_boot":  # each disk is made, and then attached
        checks, items = 5, 1 + 2 * (len(call.options.get("volumes", ())) + 1)
    return checks * call.timeout + items * (call.timeout + min(_EXPLAINING, call.timeout))


def ends_by_its_deadline(play):
    for outcome in play.history.outcomes:
        if outcome.ended - outcome.began > time_allowed(outcome.call) + 1e-6:
            yield f"{outcome.label} was still running after {time_allowed(outcome.call)} s"


def fails_only_with_cause(play):
    """So `internal_error` never occurs, and every run succeeds when the faults are passing ones."""
    for outcome in play.history.outcomes:
        for failure in (outcome.result or {}).get("failures", ()):
            if failure["code"] not in _codes_with_a_cause(play, outcome):
                story = outcome.result.get("traceback", failure["msg"])
                yield f"{outcome.label} failed with {failure['code']}: {story}"


def _codes_with_a_cause(play, outcome):
    call = outcome.call
    codes = {code for operation in play.cloud.backend.has_failed for code in _CODES_BY_FAILED_OPERATION[operation]}
    if call.kind == "server" and "create" in play.cloud.backend.has_failed:  # it may have been the root volume
        codes |= _FAILED_BUILD
    if call.is_cut_short:
        codes |= OUT_OF_TIME
    if is_opposed(play, call):
        codes.add("rolled_back")
    if play.schedule.quota < math.inf and (is_opposed(play, call) or call.is_cut_short):
        codes.add("quota_exceeded")
    if call.state == "present" and _is_a_volume_contested(play):
        codes.add("held_elsewhere")
    if _meets_a_reservation_without_a_server(play, outcome):
        codes.add("stale_attachment")
    if _wants_a_flag(call) and play.schedule.nova < Feature.CHANGE_DELETE_FLAG.lowest:
        codes.add("unsupported")
    if _has_a_rival_for_the_first_image(play, outcome):
        codes.add("resource_error")
    return codes


def _meets_a_reservation_without_a_server(play, outcome):
    """For as long as a run waits for one. A refused boot left it, or Nova takes that long to accept a boot."""
    patience = min(TIME_TO_ACCEPT_A_BOOT, outcome.call.timeout / 2)
    return any(
        min(until, outcome.ended) - max(reserved.at, outcome.began) >= patience
        for reserved, until in play.history.reservations_without_a_server()
    )


def _wants_a_flag(call):
    disks = call.options.get("volumes", ())
    return call.options.get("terminate_volume") or any("delete_on_termination" in disk for disk in disks)


def _has_a_rival_for_the_first_image(play, outcome):
    """Nothing shows that the store is Ceph until a backup is done. Until then, two backups of snapshots collide."""
    backups = [each for each in play.history.changes if each.kind == "backup" and each.resource.is_on_ceph]
    first_done = min((each.at for each in backups if each.event == "built"), default=math.inf)
    return outcome.began < first_done and len({each.id for each in backups if each.resource.snapshot}) > 1


def _is_a_volume_contested(play):
    """Whether two servers have or want a volume that only one can have."""
    pairs = set(play.schedule.attached)
    for call in play.schedule.calls:
        if call.module == "server_volume":
            pairs |= set(call.items)
        elif call.module == "server_boot":
            names = [disk["name"] for disk in call.options.get("volumes", ())] + [call.options.get("boot_volume")]
            pairs |= {(call.items[0], name) for name in names}
    exclusive = {
        each.name for each in play.history.changes if each.kind == "volume" and not each.resource.is_multiattach
    }
    return any(sum(name == wanted for _server, wanted in pairs) > 1 for name in exclusive)


CHECKS = (ends_by_its_deadline, fails_only_with_cause)
