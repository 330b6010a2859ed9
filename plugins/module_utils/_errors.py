# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Every way in which a task can fail, each with a stable code."""

from __future__ import annotations

import json
from collections.abc import Iterable
from enum import Enum
from typing import Any

_NAMED_AT_MOST = 10


class Code(Enum):
    """A failure's code is its name in lower case. docs/errors.md is generated from these."""

    INVALID_OPTION = ("An option is missing, malformed, past a limit or at odds with another.", "correct the task")
    MISSING_SDK = ("The Python that runs the task has no openstacksdk.", "run `pip install openstacksdk` for it")
    BAD_CONFIG = (
        "No usable cloud is configured, or its catalog lacks a service.",
        "check clouds.yaml, the OS_ variables and the option `cloud`",
    )
    LOGIN_REFUSED = ("The cloud rejected the credentials.", "check the user, the secret, the project and their domains")
    UNTRUSTED_CERTIFICATE = ("The cloud's TLS certificate can't be verified.", "set `ca_cert` to the cloud's CA file")
    FORBIDDEN = ("The cloud's policy forbids this user the action.", "use an account with the role that it needs")
    UNSUPPORTED = ("The cloud's API is too old for a feature.", "do without that feature on this cloud")
    NOT_FOUND = ("Something that the task names doesn't exist.", "check the name, the project and the region")
    AMBIGUOUS_NAME = ("Several resources have the name.", "give the id of the one that you mean")
    QUOTA_EXCEEDED = ("The project's quota is used up.", "free some quota, or ask the cloud's operator for more")
    CANNOT_SHRINK = ("The size is below the volume's or its source's.", "ask for that size or more")
    CANNOT_CHANGE = ("An option asks for a change that isn't possible.", "leave the option out, or make it match")
    RETYPE_REFUSED = (
        "The volume has another type, and `retype` is `refuse`.",
        "set `retype` to `in_place` or `migrate` to change it",
    )
    PROTECTED = ("The volume is protected.", "unprotect the volume first, in a task with `is_protected: false`")
    IN_USE = ("The volume is attached, or something depends on it.", "detach it first")
    HAS_SNAPSHOTS = ("The volume has snapshots.", "delete the snapshots first, or set `cascade: true`")
    RESOURCE_ERROR = (
        "A volume, snapshot or backup is in an error state.",
        "delete it if it holds nothing of value, or ask the cloud's operator to repair it",
    )
    NEEDS_A_PERSON = (
        "A volume or server is in a state that won't end by itself.",
        "bring it back to a normal state and run the task again",
    )
    SERVER_LOCKED = ("The server is locked.", "unlock it with `openstack server unlock`")
    HELD_ELSEWHERE = ("Another server holds the volume.", "detach it there first, or use a multiattach volume type")
    WRONG_ZONE = ("The cloud doesn't attach across availability zones.", "use a volume in the server's zone")
    DISK_LIMIT = ("The server can't take another disk.", "detach a volume from it, or use another server")
    ROLLED_BACK = (
        "The cloud accepted a change and then undid it.",
        "run the task again, and if it recurs quote the request id to the cloud's operator",
    )
    RECORDS_DISAGREE = (
        "Nova and Cinder disagree on whether the volume is attached.",
        "have the leftover record removed, as the message says",
    )
    STALE_ATTACHMENT = (
        "A deleted server, or a leftover reservation, holds the volume.",
        "remove the record, as the message says",
    )
    BOOT_FAILED = ("Nova couldn't build the server.", "remove the cause and run the task again")
    INCOMPLETE_SET = (
        "No set of copies has all the volumes that are to be restored.",
        "choose another time or series, or restore fewer volumes at once",
    )
    CAP_EXCEEDED = (
        "A cleanup would delete more than `max_count` or `max_size` allows.",
        "narrow the scope, or raise that limit",
    )
    REFUSED = ("The cloud refused for another reason, which the message quotes.", "remove that cause and try again")
    BUSY = (
        "The cloud kept saying that a volume or server was busy, or something on the host uses the disk.",
        "try later, or end what keeps it busy",
    )
    RATE_LIMITED = ("The cloud's rate limit outlasted `timeout`.", "try later, or lower `concurrency`")
    CLOUD_UNAVAILABLE = (
        "A service gave no usable answer, even after retries.",
        "check its address and health, then run the task again",
    )
    TIMEOUT = (
        "The work wasn't done within `timeout`.",
        "run the task again to pick up where it stopped, with a higher `timeout` if need be",
    )
    NEEDS_ROOT = ("Working on a host's filesystems takes root.", "set `become: true`")
    DISK_NOT_FOUND = ("No disk on the host is the volume.", "check that the volume is attached to this host's server")
    AMBIGUOUS_DISK = ("Several disks on the host show the volume's id.", "detach the one that isn't the volume")
    DISK_TOO_SMALL = ("The disk is smaller than its volume.", "if the volume has grown, hard reboot the server")
    NO_STABLE_PATH = ("The disk has no link in /dev/disk/by-id.", "check that udev is running")
    PROBE_FAILED = ("The disk or its filesystem can't be read.", "look for the cause in the kernel's log")
    HOLDS_OTHER_DATA = (
        "The disk holds data that the entry does not describe.",
        "check that it is the right volume, or leave out `mount` to keep it raw",
    )
    NO_FILESYSTEM = ("The disk shows no filesystem, and may not be formatted.", "check that it is the right volume")
    AMBIGUOUS_PARTITION = ("Several partitions of the disk hold data.", "set `partition` to the one to mount")
    UUID_CLASH = (
        "A line of /etc/fstab has a UUID or label that fits the volume and another disk.",
        "before the next boot, put the link from /dev/disk/by-id in that line, or detach one of the two disks",
    )
    CANNOT_MOUNT = (
        "The host's kernel lacks the filesystem or an option, or the directory can't be made.",
        "correct `mount_options`",
    )
    READ_ONLY = (
        "The owner or mode differs on a filesystem that must stay read-only.",
        "leave out `owner`, `group` and `mode`, or make the filesystem writable",
    )
    NEEDED_AT_BOOT = (
        "A line of /etc/fstab may need the volume, and would stop the boot without it.",
        "remove that line, or add `nofail` to it",
    )
    WOULD_HIDE = ("The directory holds files, or another mount.", "move the files, or set `hide_existing`")
    MOUNT_POINT_TAKEN = ("Something else is mounted on the directory, or is in /etc/fstab for it.", "remove that first")
    MOUNTED_ELSEWHERE = ("The volume is mounted on another directory.", "release it first")
    MOUNT_VANISHED = ("Something on the host undid a new mount.", "look for a systemd unit of that name")
    UNKNOWN_OWNER = ("The host has no such user or group.", "create it first, or give its id")
    CANNOT_FREEZE = ("A filesystem can't be frozen safely.", "remove the cause, or set `freeze: false` for its volume")
    MISSING_PROGRAM = ("The host lacks a program.", "install the package that has it")
    COMMAND_FAILED = ("A command failed on the host. The message quotes it.", "remove that cause and try again")
    OS_ERROR = ("The host's system refused a call. The message quotes it.", "remove that cause and try again")
    INTERNAL_ERROR = ("A fault in this collection.", "please report it, with the output of `-vvv`")

    def __init__(self, meaning: str, cure: str) -> None:
        self.meaning = meaning
        self.cure = cure


class Failure(Exception):
    """`cause` and `cure` are clauses: the report joins them into one sentence."""

    def __init__(
        self, code: Code, cause: str, cure: str | None = None, *, request_id: str | None = None, volume_id: str = ""
    ) -> None:
        super().__init__(cause)
        self.code = code
        self.cause = cause
        self.cure = cure or code.cure
        self.request_id = request_id
        self.volume_id = volume_id

    def entry(self, goal: str, request_id: str | None = None) -> dict[str, Any]:
        """An entry of a result's `failures`. `request_id` is the last request, for a failure that knows of none."""
        request_id = self.request_id or request_id
        request = f" (request {request_id})" if request_id else ""
        sentence = f"Can't {goal}: {self.cause}{request}; {self.cure}."
        return {
            "code": self.code.name.lower(),
            "msg": "".join(each if each.isprintable() else json.dumps(each)[1:-1] for each in sentence),
            "request_id": request_id,
            "ids": {"volume_id": self.volume_id} if self.volume_id else {},
            "states": [],
        }


class Missing(Failure):
    """The service itself says that the resource doesn't exist."""


class Transient(Failure):
    """Worth another look: it is reported only when patience runs out."""

    retry_after: float = 0


class Unclear(Transient):
    """There was no proper answer, so a write may or may not have acted."""

    may_act_later: bool = False


def invalid(cause: str, cure: str | None = None) -> Failure:
    return Failure(Code.INVALID_OPTION, cause, cure)


def quoted(text: str) -> str:
    """A user's text, set off from the sentence around it and kept on one line."""
    return json.dumps(text, ensure_ascii=False)


def listed(texts: Iterable[str]) -> str:
    ordered = sorted(texts)
    rest = len(ordered) - _NAMED_AT_MOST
    return (", ".join(ordered[:_NAMED_AT_MOST]) or "none") + (f" and {rest} more" if rest > 0 else "")
