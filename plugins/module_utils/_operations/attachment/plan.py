# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""From a wish and what Nova and Cinder each say, to the steps that fulfil it."""

from __future__ import annotations

from dataclasses import replace

from ..._cloud.microversions import Feature
from ..._cloud.records import Server, Volume
from ..._engine.job import FOREVER, Plan
from ..._engine.tracker import Pending
from ..._errors import Code, Failure, listed, quoted
from ..._metadata import CLAIM, MARK
from ..._option_types import is_id
from ..lookup import Named, assumed, not_found
from ..states import refuse_if_in_error, refuse_if_server_is_unfit, until_server_is_idle
from .holders import Holds, removal, until_attachable
from .root import is_root, looks_like_root
from .steps import (
    IN_TRANSIT,
    Attach,
    AttachmentObservation,
    AttachmentWish,
    Detach,
    RemoveKey,
    RemoveRecord,
    SetDeleteFlag,
    Step,
    StopServer,
    disagreement,
    only_in_nova,
)

AttachmentPlan = Plan[AttachmentObservation, Step]

_SHELVED = ("SHELVED", "SHELVED_OFFLOADED")
# Nova stops only a server that is active or in error.
_CURES_BEFORE_A_STOP = {"PAUSED": "unpause it", "VERIFY_RESIZE": "confirm or revert its resize"}


def plan_attachment(wish: AttachmentWish, seen: AttachmentObservation, *, is_check: bool = False) -> AttachmentPlan:
    server, volume = seen.server, seen.volume
    if not wish.is_present:
        if volume is None:
            return Plan(seen)
        return _plan_detach(wish, seen, server, volume) if server else _plan_without_server(wish, seen, volume)
    if server is None:
        return Plan(seen, assumption=assumed("server", wish.server, is_check=is_check))
    if seen.named.unsettled:
        return Plan(seen, (Attach(),), seen.named.unsettled)
    if volume is None:
        return Plan(seen, assumption=assumed("volume", wish.volume, is_check=is_check))
    refuse_if_in_error("volume", volume)
    _refuse_to_endanger(wish, volume)
    # Either key would let a cleanup take the volume for surplus.
    unmark = tuple(RemoveKey(key) for key in (MARK, CLAIM) if key in volume.metadata)
    if seen.is_attached and volume.status != "detaching":  # on a shared volume too, that may be this server's
        return _plan_update(wish, seen, unmark)
    after = _having(seen, is_attached=True, dies_with_server=bool(wish.delete_on_termination), wish=wish)
    if seen.nova_lists or seen.cinder_lists:
        return Plan(after, unmark, _until_they_agree(seen, server, volume))
    attach = Attach(_features(wish, volume))
    seen.offer.pick([Feature.ATTACH_REFUSALS, *attach.needs])
    refuse_if_server_is_unfit(server)
    if server.is_offloaded and (wish.tag or volume.is_multiattach):
        cause = f"server {server.id} is shelved, so it takes no tagged or multiattach volume"
        raise Failure(Code.NEEDS_A_PERSON, cause, "unshelve it first")
    server_is_busy, volume_is_busy = until_server_is_idle(server), until_attachable(volume, seen.holds, server.id)
    if not volume_is_busy and seen.named_by_nova and volume.id in seen.named_by_nova.volumes:
        volume_is_busy = Pending("Nova to drop its record on another server", only_in_nova(seen.named_by_nova, volume))
    plan: AttachmentPlan = Plan(after, (*unmark, attach), server_is_busy or volume_is_busy)
    # Nova checks everything but the protection.
    return plan if wish.delete_on_termination else replace(plan, shelf_life=FOREVER)


def _refuse_to_endanger(wish: AttachmentWish, volume: Volume) -> None:
    if wish.delete_on_termination and volume.is_protected:
        cause = f"volume {volume.id} is protected, and `delete_on_termination` would let Nova delete it"
        raise Failure(Code.PROTECTED, cause, "leave that option out, or first set `is_protected: false`")


def _features(wish: AttachmentWish, volume: Volume) -> tuple[Feature, ...]:
    needed = {
        Feature.MULTIATTACH: volume.is_multiattach,
        Feature.ATTACH_TAG: wish.tag,
        Feature.ATTACH_DELETE_FLAG: wish.delete_on_termination,
    }
    return tuple(feature for feature, is_needed in needed.items() if is_needed)


def _plan_update(wish: AttachmentWish, seen: AttachmentObservation, steps: tuple[Step, ...]) -> AttachmentPlan:
    if wish.tag:
        seen.offer.pick([Feature.BOOT_DEVICE_TAGS])
    if wish.tag and seen.is_tag_known and wish.tag != seen.tag:
        tag = f"the tag {quoted(seen.tag)}" if seen.tag else "no tag"
        raise Failure(Code.CANNOT_CHANGE, f"it is attached with {tag}, which can't change", "detach it first")
    flag = wish.delete_on_termination
    if flag is None or flag == seen.dies_with_server:
        return Plan(seen, steps)
    seen.offer.pick([Feature.CHANGE_DELETE_FLAG])
    assert seen.server
    after = _having(seen, is_attached=True, dies_with_server=flag, wish=wish)
    return Plan(after, (*steps, SetDeleteFlag(flag)), until_server_is_idle(seen.server))


def _until_they_agree(seen: AttachmentObservation, server: Server, volume: Volume) -> Pending:
    """One service alone has a record. That is normal in the middle of an attach or detach, and only then."""
    if server.status == "BUILD" or server.task or (seen.nova_lists and volume.status in IN_TRANSIT):
        return Pending("an attach or detach that is under way")
    if seen.is_migrating:
        return Pending("the volume's migration to end")
    if server.status == "ERROR":
        refuse_if_server_is_unfit(server)
    return Pending("Nova and Cinder to agree", disagreement(seen))


def _plan_detach(wish: AttachmentWish, seen: AttachmentObservation, server: Server, volume: Volume) -> AttachmentPlan:
    is_reserved_for_it = any(holder.record.server_id == server.id for holder in seen.holds.holders)
    if not (seen.nova_lists or seen.cinder_lists or is_reserved_for_it):
        return Plan(seen)
    after = _having(seen, is_attached=False, dies_with_server=False, wish=wish)
    steps: list[Step] = []
    if wish.stop_server and server.status not in ("SHUTOFF", *_SHELVED):
        _refuse_unless_it_can_be_stopped(server)
        steps.append(StopServer())
    elif seen.is_attached:
        refuse_if_server_is_unfit(server)
    if server.status in _SHELVED and seen.dies_with_server:
        steps.append(SetDeleteFlag(False))
    _refuse_if_root(seen, server, volume, may_try=not steps)
    if SetDeleteFlag(False) in steps:
        _refuse_unless_flag_can_be_cleared(seen, server)
    steps.append(Detach(seen.copies or 1))
    if not seen.is_attached:
        return Plan(after, tuple(steps), _until_they_agree(seen, server, volume))
    refuse_if_in_error("volume", volume)
    is_ready = volume.status == "in-use" or (server.is_offloaded and volume.status == "reserved")
    volume_is_busy = None if is_ready else Pending(f"the volume to leave state {volume.status}")
    return Plan(after, tuple(steps), until_server_is_idle(server) or volume_is_busy)


def _refuse_unless_it_can_be_stopped(server: Server) -> None:
    if server.task or server.status == "ERROR":
        return
    refuse_if_server_is_unfit(server)
    if cure := _CURES_BEFORE_A_STOP.get(server.status):
        cause = f"server {server.id} is in state {server.status}, in which Nova doesn't stop it"
        raise Failure(Code.NEEDS_A_PERSON, cause, f"{cure}, or leave out `stop_server`")


def _refuse_if_root(seen: AttachmentObservation, server: Server, volume: Volume, *, may_try: bool) -> None:
    """In doubt Nova may be the judge, but only if nothing has to be changed before it is asked."""
    if is_root(server, volume, seen.devices):
        cause = f"volume {volume.id} is the root disk of server {server.id}, which Nova never detaches"
        raise Failure(Code.REFUSED, cause, "clone the volume, or delete the server with `delete_on_termination` off")
    if not may_try and looks_like_root(server, volume, seen.devices):
        cause = f"volume {volume.id} seems to be the root disk of server {server.id}, which Nova never detaches"
        first = "set `delete_on_termination: false`" if server.status in _SHELVED else "stop the server"
        raise Failure(Code.REFUSED, cause, f"if it isn't, {first} first and run the task again")


def _refuse_unless_flag_can_be_cleared(seen: AttachmentObservation, server: Server) -> None:
    try:
        seen.offer.pick([Feature.CHANGE_DELETE_FLAG])
    except Failure as failure:
        cause = f"server {server.id} is shelved, so Nova would delete the volume with the detach; {failure.cause}"
        raise Failure(failure.code, cause, "unshelve the server first") from None


def _plan_without_server(wish: AttachmentWish, seen: AttachmentObservation, volume: Volume) -> AttachmentPlan:
    if not is_id(wish.server):
        # A mistyped name must not pass for "detached" while the volume is held.
        is_held = any(holder.server is None or not volume.is_multiattach for holder in seen.holds.holders)
        if is_held:
            holders = listed(holder.record.server_id for holder in seen.holds.holders)
            raise not_found("server", wish.server, f"name the volume's holder ({holders})")
        return Plan(seen)
    its_own = [holder for holder in seen.holds.holders if holder.record.server_id == wish.server.lower()]
    for holder in its_own:
        if not holder.is_deleted:
            raise Failure(
                Code.STALE_ATTACHMENT,
                f"Nova neither shows server {wish.server} nor proves it deleted, so it may be another project's",
                f"if you know that it is gone, {removal(holder.record.id)}",
            )
    others = [entry for holder, entry in volume.attachments.items() if holder != wish.server.lower()]
    after = replace(seen, named=Named(volume.having(attachments=others)), holds=Holds())
    return Plan(after, tuple(RemoveRecord(holder.record) for holder in its_own))


def _having(
    seen: AttachmentObservation, *, is_attached: bool, dies_with_server: bool, wish: AttachmentWish
) -> AttachmentObservation:
    server, volume = seen.server, seen.volume
    assert server
    assert volume
    on_server, on_volume = dict(server.volumes), dict(volume.attachments)
    if is_attached:
        on_server[volume.id] = dies_with_server
        on_volume.setdefault(server.id, {"server_id": server.id, "volume_id": volume.id, "device": wish.device})
    else:
        on_server.pop(volume.id, None)
        on_volume.pop(server.id, None)
    volume = volume.having(attachments=list(on_volume.values()), status="in-use" if on_volume else "available")
    return replace(seen, server=server.with_volumes(on_server), named=Named(volume), holds=Holds(), tag=wish.tag)
