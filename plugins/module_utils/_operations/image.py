# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The module `volume_image`.

Cinder uploads the image under a name that holds the volume's id. Only an active image gets its real name, in one write.
So no half-made image ever has that name, and a rerun knows by the id which unfinished images are its own.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from .._cloud.api import path_of
from .._cloud.records import Image
from .._cloud.resources import only
from .._cloud.shapes import image_shape
from .._cloud.wire import Json
from .._engine.context import TaskContext
from .._engine.job import Job, Plan, Write
from .._engine.tracker import Pending
from .._errors import Code, Failure, invalid, quoted
from .._metadata import PREFIX, SOURCE_VOLUME
from .._option_types import FLAG, SELECTOR, SETTING, TEXT_BY_KEY, choice
from .._options import Options, suboptions
from .lookup import Named, VolumeFinder, assumed, refuse_an_id_as_name
from .plain import differing, given, overlaid, plain_operation
from .states import until_at_rest

_ENTRY = suboptions(
    {
        "volume": SELECTOR,
        "name": SELECTOR,
        "disk_format": choice("raw", "qcow2", "vmdk", "vdi", "vhd", "vhdx", "ploop"),
        "container_format": SETTING,
        "visibility": choice("private", "shared", "community", "public"),
        "properties": TEXT_BY_KEY,
        "force": FLAG,
    },
    required_one_of=[["volume"], ["name"]],
)
# Cinder frees the volume a moment after Glance has the data, and occupies it a moment before Glance has the image.
_TIME_TO_AGREE = 10
_RENAME = "choose another name, or delete that image"
_NOT_PROPERTIES = frozenset({"id", "name", "status", "visibility", "owner", "size", "disk_format", "container_format"})


@dataclass(frozen=True)
class ImageObservation:
    image: Image | None
    uploads: tuple[Image, ...]
    """Of this volume for this name, oldest first."""
    named: Named


@dataclass(frozen=True)
class Step(Write):
    verb: str
    image_id: str = ""
    fields: Json | None = None
    purpose = "{verb} the image"


class ImageJob(Job[ImageObservation, Step]):
    def __init__(self, context: TaskContext, entry: Options) -> None:
        self._entry, self._name, self._properties = entry, entry["name"], entry["properties"] or {}
        goal = f"make image {quoted(self._name)} of volume {quoted(entry['volume'])}"
        super().__init__(context.having(wait=True), goal, self._name)
        if own := [key for key in self._properties if key in _NOT_PROPERTIES or key.startswith(PREFIX)]:
            raise invalid(f"`properties` has {quoted(own[0])}, which isn't a property to set", "take it out")
        self._formats = given(entry, ("disk_format", "container_format"))
        self._finder = VolumeFinder(context.cloud.cinder)
        self._volume_id = ""
        self._has_uploaded = False

    def _upload_name(self) -> str:
        return f"{self._name[:200]}~uploading-{self._volume_id}"

    async def observe(self) -> ImageObservation:
        named = await self._finder.find(self._volume_id or self._entry["volume"])
        self._volume_id = named.volume.id if named.volume else self._volume_id
        self.tracker.saw(named.volume.status if named.volume else "absent", volume_id=self._volume_id)
        if self.seen and named.volume and named.volume.status == "uploading" and self._has_uploaded:
            return replace(self.seen, named=named)
        # The uploads first, so that one which is renamed meanwhile is seen at least once.
        uploads = await self._own_images(self._upload_name()) if self._volume_id else []
        images = await self._own_images(self._name) or await self._own_images(self._name, os_hidden="true")
        image = only(images, "image", self._name)
        uploads = [each for each in uploads if not (image and each.id == image.id)]
        return ImageObservation(image, tuple(sorted(uploads, key=lambda each: (each.created_at, each.id))), named)

    async def _own_images(self, name: str, **query: str) -> list[Image]:
        return await self.cloud.glance.named(name, {"owner": await self.cloud.project_id(), **query})

    def plan(self, seen: ImageObservation) -> Plan[ImageObservation, Step]:
        volume = seen.named.volume
        is_uploading = volume is not None and volume.status == "uploading"
        if any(each.status in ("uploading", "importing") for each in seen.uploads):
            return Plan(seen, busy=Pending("Glance to import the image"))
        if is_uploading and (seen.uploads or not seen.image):
            return Plan(seen, busy=Pending("Cinder to upload the volume"))
        image = seen.image or next((each for each in seen.uploads if each.status == "active"), None)
        spares = tuple(Step("delete", each.id) for each in seen.uploads if each is not image)
        if image:
            return self._plan_update(seen, image, spares)
        if self._has_uploaded and not spares:
            raise Failure(Code.ROLLED_BACK, "Cinder accepted the upload, and it failed")
        if volume is None and seen.named.unsettled:
            return Plan(seen, busy=seen.named.unsettled)
        if volume is None:
            return Plan(seen, assumption=assumed("volume", self._entry["volume"], is_check=self.context.assumes))
        refuse_an_id_as_name("image", self._name)
        if volume.attachments and volume.status != "detaching" and not self._entry["force"]:
            raise Failure(Code.IN_USE, "the volume is attached", "detach it, or upload a clone of a snapshot of it")
        new = Image({"name": self._name, "status": "active", **self._formats, **overlaid({}, self._properties)})
        return Plan(ImageObservation(new, (), seen.named), (*spares, Step("upload")), until_at_rest(volume))

    def _plan_update(
        self, seen: ImageObservation, image: Image, spares: tuple[Step, ...]
    ) -> Plan[ImageObservation, Step]:
        wanted = self._properties | given(self._entry, ["visibility"])
        source, warning = image.json.get(SOURCE_VOLUME), None
        if image is not seen.image:
            wanted |= {"name": self._name, SOURCE_VOLUME: self._volume_id}
        elif image.status != "active":
            raise Failure(Code.NEEDS_A_PERSON, f"image {image.id} has that name, and is {image.status}", "delete it")
        elif source and self._volume_id and source != self._volume_id:
            raise Failure(Code.CANNOT_CHANGE, f"image {image.id} has that name, and is of volume {source}", _RENAME)
        elif not source:
            warning = f"Image {quoted(self._name)} exists, and doesn't record its volume, so nothing is uploaded."
        if formats := differing(self._formats, image.json):
            raise Failure(Code.CANNOT_CHANGE, f"image {image.id} exists, with another {min(formats)}", _RENAME)
        changed = differing(wanted, image.json)
        steps = (Step("update", image.id, changed),) if changed else ()
        after = ImageObservation(Image(overlaid(image.json, changed)), (), seen.named)
        return Plan(after, (*steps, *spares), warning=warning)

    async def apply(self, step: Step, seen: ImageObservation) -> None:
        glance = self.cloud.glance
        if step.verb == "upload":
            body = {"image_name": self._upload_name(), "disk_format": "raw", "container_format": "bare"}
            body |= self._formats | given(self._entry, ["force"])
            await self.tracker.write(self.cloud.cinder.act_on(self._volume_id, "os-volume_upload_image", body))
            self._has_uploaded = True
        elif step.verb == "update":
            await self.tracker.write_unless_gone(glance.update_image(step.image_id, step.fields or {}))
        elif step in self.plan(await self._wait_for_agreement(step)).steps:
            await self.tracker.write_unless_gone(glance.write("DELETE", path_of("images", step.image_id)))

    async def _wait_for_agreement(self, deletion: Step) -> ImageObservation:
        """An upload is given up only when nothing has worked on it for a while."""
        doubt = Pending("Cinder and Glance to agree", patience=_TIME_TO_AGREE, is_optional=True)
        return await self.tracker.wait(self.observe, lambda seen: doubt if deletion in self.plan(seen).steps else None)

    def moves_data(self, seen: ImageObservation) -> bool:
        return seen.image is None

    def exclusive(self, seen: ImageObservation) -> str | None:
        return self._volume_id or None

    async def reason(self, failure: Failure) -> str:
        return await self.cloud.cinder.reason_for_failure(self._volume_id, request_id=self.tracker.request_id)

    def view(self, seen: ImageObservation) -> Json:
        shown = ("name", "disk_format", "visibility", *self._properties)
        return {key: seen.image.json[key] for key in shown if key in seen.image.json} if seen.image else {}

    def returned(self) -> Json | None:
        return image_shape(self.seen.image) if self.seen and self.seen.image else None


OPERATION = plain_operation(
    "make images", _ENTRY, ImageJob, returns="image", list_name="volumes", plain="volume", defaults={"force": False}
)
