# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What is wanted and seen of one volume on one server, the writes that change it, and their verdicts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..._cloud.microversions import Feature, Offer
from ..._cloud.records import Action, AttachmentRecord, Server, Volume
from ..._engine.job import Write
from ..._engine.tracker import Pending
from ..._errors import Code, Failure, listed
from ..lookup import Named
from ..states import refuse_if_in_error
from .holders import Holds, only_in_cinder

IN_TRANSIT = ("reserved", "attaching", "detaching")


@dataclass(frozen=True)
class AttachmentWish:
    server: str
    volume: str
    is_present: bool = True
    device: str | None = None
    tag: str | None = None
    delete_on_termination: bool | None = None
    stop_server: bool = False


@dataclass(frozen=True)
class AttachmentObservation:
    server: Server | None
    named: Named
    offer: Offer
    """Nova's."""
    holds: Holds = field(default_factory=Holds)
    tag: str | None = None
    is_tag_known: bool = False
    named_by_nova: Server | None = None
    """The server that Nova, in refusing this run's attach, said has the volume."""
    action: Action | None = None
    """For this run's last request."""
    is_migrating: bool = False
    """Near its end, a migration shows the volume with no attachment."""
    devices: Mapping[str, str] = field(default_factory=dict)
    """Of the server's volumes, by id. They are read only if the volume to detach may be the root."""

    @property
    def volume(self) -> Volume | None:
        return self.named.volume

    @property
    def nova_lists(self) -> bool:
        return bool(self.server and self.volume and self.volume.id in self.server.volumes)

    @property
    def cinder_lists(self) -> bool:
        return bool(self.server and self.volume and self.server.id in self.volume.attachments)

    @property
    def copies(self) -> int:
        """How many times Nova lists the volume. Cinder's count lags while some of those attaches are under way."""
        return self.server.times_listed(self.volume.id) if self.server and self.volume else 0

    @property
    def is_attached(self) -> bool:
        """Only Nova lists the volumes of a server that is shelved and offloaded."""
        return self.nova_lists and (self.cinder_lists or bool(self.server and self.server.is_offloaded))

    @property
    def dies_with_server(self) -> bool:
        return bool(self.server and self.volume and self.server.volumes.get(self.volume.id))


@dataclass(frozen=True)
class Attach(Write):
    needs: tuple[Feature, ...] = ()
    purpose = "attach it"


@dataclass(frozen=True)
class Detach(Write):
    copies: int = 1
    """An older Nova lets racing requests attach a shared volume several times. Each detach removes one of them."""
    purpose = "detach it"


@dataclass(frozen=True)
class SetDeleteFlag(Write):
    value: bool
    purpose = "set delete_on_termination"


@dataclass(frozen=True)
class RemoveKey(Write):
    key: str
    purpose = "remove {key} from its metadata"


@dataclass(frozen=True)
class StopServer(Write):
    purpose = "stop the server"


@dataclass(frozen=True)
class RemoveRecord(Write):
    record: AttachmentRecord
    purpose = "remove attachment record {record.id}"


Step = Attach | Detach | SetDeleteFlag | RemoveKey | StopServer | RemoveRecord


def judge_attach(seen: AttachmentObservation) -> Pending | None:
    """The volume's status proves nothing: `available` is both "not begun" and "rolled back"."""
    if not (seen.server and seen.volume):
        gone = "volume" if seen.server else "server"
        raise Failure(Code.NOT_FOUND, f"the {gone} was deleted meanwhile", "create it again")
    refuse_if_in_error("volume", seen.volume)
    if seen.is_attached:
        # Cinder lists the server a moment before the status follows. On a shared volume it may be another's.
        is_finishing = seen.volume.status == "attaching" and not seen.volume.is_multiattach
        return Pending("Cinder to finish the attach") if is_finishing else None
    if seen.action and seen.action.has_failed:
        raise _rolled_back("attach", seen)
    if not seen.nova_lists:
        return Pending("Nova to say why it dropped the attach", _rolled_back("attach", seen), patience=1)
    return Pending("Nova and Cinder to agree on the attach")


def judge_detach(seen: AttachmentObservation, copies: int = 1) -> Pending | None:
    """A detach that fails ends in the state that it began in, so Nova's action is what tells."""
    if not (seen.volume and (seen.nova_lists or seen.cinder_lists)):
        is_finishing = seen.volume and seen.volume.status == "detaching" and not seen.volume.is_multiattach
        return Pending("Cinder to finish the detach") if is_finishing else None
    has_failed = bool(seen.action and seen.action.has_failed)
    if has_failed and seen.cinder_lists:
        if seen.volume.status == "detaching":  # the volume was read before the action, so look again
            return Pending("Cinder to show how the failed detach ended", _rolled_back("detach", seen))
        raise _rolled_back("detach", seen)
    refuse_if_in_error("volume", seen.volume)
    is_at_work = seen.volume.status == "detaching" or (seen.action and not seen.action.has_ended and not has_failed)
    if is_at_work:
        return Pending("Nova to detach it")
    if seen.is_attached and 0 < seen.copies < copies:
        return None
    outcome = _rolled_back("detach", seen) if seen.nova_lists == seen.cinder_lists else disagreement(seen)
    return Pending("Nova and Cinder to agree on the detach", outcome)


def judge_stop(seen: AttachmentObservation) -> Pending | None:
    if seen.server is None or seen.server.status == "SHUTOFF":
        return None
    if seen.server.task:
        return Pending("the server to stop")
    raise Failure(
        Code.ROLLED_BACK, f"Nova accepted the request to stop the server, which is still {seen.server.status}"
    )


def disagreement(seen: AttachmentObservation) -> Failure:
    assert seen.server
    assert seen.volume
    if seen.nova_lists:
        return only_in_nova(seen.server, seen.volume)
    ids = [holder.record.id for holder in seen.holds.holders if holder.record.server_id == seen.server.id]
    return only_in_cinder(seen.server, seen.volume, *ids)


def only_in_nova(server: Server, volume: Volume) -> Failure:
    return Failure(
        Code.RECORDS_DISAGREE,
        f"Nova lists volume {volume.id} on server {server.id}, but Cinder has no such attachment",
        "ask the cloud's operator to run `nova-manage volume_attachment refresh` or to remove Nova's record",
    )


def _rolled_back(what: str, seen: AttachmentObservation) -> Failure:
    steps = seen.action.failed_steps if seen.action else []
    detail = f" after an error in {listed(steps)}" if steps else ""
    status = seen.volume.status if seen.volume else "gone"
    return Failure(
        Code.ROLLED_BACK, f"Nova accepted the {what}, but it was rolled back{detail}, and the volume is {status}"
    )
