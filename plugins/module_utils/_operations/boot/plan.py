# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""From a wish for a server and what is seen, to the steps that fulfil it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from ..._cloud.microversions import Feature, Offer
from ..._cloud.records import Server, Volume
from ..._cloud.refusals import one_line
from ..._cloud.resources import only
from ..._engine.job import FOREVER, Plan, Write
from ..._engine.tracker import Pending
from ..._errors import Code, Failure, quoted
from ..attachment.holders import Holds, until_attachable
from ..claim import SettleClaims
from ..lease import heir
from ..lookup import refuse_an_id_as_name
from ..volume.wish import VolumeWish
from .ingredients import Ingredients
from .request import BootRequest, boot_request
from .wish import DiskWish, ServerWish


@dataclass(frozen=True)
class Disk:
    wish: DiskWish
    volume: Volume | None
    """As it will be, while the task has yet to create or change it."""
    holds: Holds = field(default_factory=Holds)
    is_new: bool = False
    """This task creates it, so it holds nothing that the task couldn't make again."""


@dataclass(frozen=True)
class BootObservation:
    matches: tuple[Server, ...]
    offer: Offer
    own_ids: frozenset[str] = frozenset()
    """Of the servers that this run is known to have created."""
    ingredients: Ingredients | None = None
    disks: tuple[Disk, ...] = ()
    unconfirmed: tuple[str, ...] = ()
    """The volumes of a server that this run booted which Nova or Cinder doesn't list on it yet."""


@dataclass(frozen=True)
class CreateRoot(Write):
    wish: VolumeWish
    purpose = "create its root volume"


@dataclass(frozen=True)
class Boot(Write):
    request: BootRequest = field(compare=False)
    purpose = "boot it"


@dataclass(frozen=True)
class Discard(Write):
    """Only ever for this run's own server, which failed to build."""

    server_id: str
    purpose = "delete server {server_id}"


Step = CreateRoot | Boot | SettleClaims | Discard
BootPlan = Plan[BootObservation, Step]


def the_server(name: str, seen: BootObservation) -> Server | None:
    committed = [server for server in seen.matches if not server.is_claim or server.id == name.lower()]
    return only([server for server in committed if not server.is_being_deleted], "server", name)


def plan_boot(wish: ServerWish, seen: BootObservation) -> BootPlan:
    server = the_server(wish.name, seen)
    if server is None and seen.matches and not any(match.is_being_deleted for match in seen.matches):
        winner = heir(seen.matches).having(description=wish.fields.get("description"))
        return Plan(replace(seen, matches=(winner,)), (SettleClaims(),), shelf_life=FOREVER)
    if server is None:
        return _plan_new(wish, seen)
    if server.status == "ERROR" and server.id in seen.own_ids and not server.has_run:
        return Plan(seen, (Discard(server.id),))
    if server.status == "ERROR":
        raise failed_boot(server, "it may hold data, as this run didn't see its build fail, so repair or delete it")
    return Plan(seen, busy=until_built(server) or _until_confirmed(seen))


def failed_boot(server: Server, cure: str | None = None) -> Failure:
    fault = f'Nova says "{one_line(server.fault)}"' if server.fault else "Nova gives no reason"
    return Failure(Code.BOOT_FAILED, f"server {server.id} ended in ERROR, and {fault}", cure)


def until_built(server: Server) -> Pending | None:
    return Pending("the server to be built") if server.status == "BUILD" else None


def _until_confirmed(seen: BootObservation) -> Pending | None:
    if not seen.unconfirmed:
        return None
    cause = f"the server is up, but Nova and Cinder don't both list volume {seen.unconfirmed[0]} on it"
    disagreement = Failure(Code.RECORDS_DISAGREE, cause, "run the task again to attach it, or to learn what is wrong")
    return Pending("Nova and Cinder to agree on its volumes", disagreement, patience=10)


def _plan_new(wish: ServerWish, seen: BootObservation) -> BootPlan:
    refuse_an_id_as_name("server", wish.name)
    ingredients = seen.ingredients
    assert ingredients
    steps: list[Step] = []
    if ingredients.own_root and not any(disk.wish.is_root and disk.volume for disk in seen.disks):
        steps.append(CreateRoot(ingredients.own_root))
    # A volume that check mode only assumes still counts for what the request needs.
    volumes = [
        (replace(disk.wish, delete_on_termination=_flag_at_boot(disk, seen.offer)), disk.volume or Volume({}))
        for disk in seen.disks
    ]
    steps.append(Boot(boot_request(wish, ingredients, volumes, seen.offer)))
    waits = [_until_usable(wish, disk, disk.volume) for disk in seen.disks if disk.volume]
    leaving = Pending("a server of that name to be deleted") if seen.matches else None
    predicted = Server({"name": wish.name, "status": "ACTIVE", "metadata": wish.fields.get("metadata", {})})
    busy = next(filter(None, [leaving, *waits]), None)
    # What was seen of the volumes may be a prediction, with no ids.
    return Plan(replace(seen, matches=(predicted,)), tuple(steps), busy, shelf_life=0)


def _flag_at_boot(disk: Disk, offer: Offer) -> bool:
    """When Nova aborts a build, it deletes the volumes that have delete_on_termination. So the flag is set later."""
    volume, label = disk.volume or Volume({}), f"volume {quoted(disk.wish.volume.name)}"
    if not disk.wish.delete_on_termination:
        return False
    if volume.is_protected:
        cause = f"{label} is protected, and Nova would delete it with the server"
        raise Failure(Code.PROTECTED, cause, "leave out `delete_on_termination` or `terminate_volume` for it")
    if disk.is_new and not volume.is_multiattach and not offer.has(Feature.CHANGE_DELETE_FLAG):
        return True
    try:
        offer.pick([Feature.CHANGE_DELETE_FLAG])
    except Failure as failure:
        cause = f"if the build failed, Nova would delete {label}, and {failure.cause}"
        raise Failure(failure.code, cause, "leave out `delete_on_termination` or `terminate_volume` for it") from None
    return False


def _until_usable(wish: ServerWish, disk: Disk, volume: Volume) -> Pending | None:
    if any(holder.server and holder.server.name == wish.name for holder in disk.holds.holders):
        return Pending("another run's boot of that server")
    pending = until_attachable(volume, disk.holds)
    if not pending and disk.wish.is_root and volume.id and not volume.is_bootable:
        raise Failure(Code.NEEDS_A_PERSON, f"volume {volume.id} isn't bootable", "set `is_bootable: true` on it first")
    return pending
