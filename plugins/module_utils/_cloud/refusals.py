# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""What a reply with an error status means: whether it will pass, and what to tell the user."""

from __future__ import annotations

import re

from .._errors import Code, Failure, Missing, Transient, Unclear
from .microversions import Service
from .wire import Reply

_LONGEST_QUOTE = 400

# Nova wraps Cinder's texts in its own, so these are fragments. The first that matches counts. A refusal
# that is `BUSY` leads to a new look and a new plan, which is where a state that won't pass is named.
_FRAGMENTS = (
    (r"is locked", Code.SERVER_LOCKED),
    (r"in vm_state (building|stopped)|in task_state", Code.BUSY),
    (r"in vm_state", Code.NEEDS_A_PERSON),
    (r"volume is in an error state", Code.RESOURCE_ERROR),
    (r"but (the )?current status is|already attached|Unable to detach volume|Originating backup status", Code.BUSY),
    (r"Volume \S+ status must be|Retype needs volume to be in", Code.BUSY),
    (r"availability.zone.*(same|match)|not in the same availability.zone", Code.WRONG_ZONE),
    (r"maximum allowed number of disk devices|No free disk device names", Code.DISK_LIMIT),
    (r"Quota exceeded|exceeds allowed|LimitExceeded|exceeded for quota|allowed \(\d+\) exceeded", Code.QUOTA_EXCEEDED),
)
_BY_STATUS = {401: Code.LOGIN_REFUSED, 403: Code.FORBIDDEN, 406: Code.UNSUPPORTED, 413: Code.QUOTA_EXCEEDED}


def interpret(speaker: Service | str, reply: Reply) -> Failure:
    text = _text(reply)
    if reply.status >= 500 or reply.status == 408 or (reply.status == 404 and _is_a_gateways(speaker, reply)):
        unclear = Unclear(Code.CLOUD_UNAVAILABLE, f"{speaker} answered {text}", request_id=reply.request_id)
        # After 502 and 504 the gateway has given up, while the service may still be at work.
        unclear.may_act_later = reply.status in (502, 504)
        unclear.retry_after = reply.retry_after
        return unclear
    cause = f"{speaker} answered {text}"
    if reply.status == 404:
        return Missing(Code.NOT_FOUND, cause, request_id=reply.request_id)
    matched = next((code for fragment, code in _FRAGMENTS if re.search(fragment, text)), None)
    # Older clouds rate-limit with 413, which otherwise means quota and then has no time to wait.
    is_rate_limit = reply.status == 429 or (reply.status == 413 and reply.retry_after and not matched)
    if is_rate_limit or matched is Code.BUSY:
        passing = Transient(Code.RATE_LIMITED if is_rate_limit else Code.BUSY, cause, request_id=reply.request_id)
        passing.retry_after = reply.retry_after
        return passing
    return Failure(matched or _BY_STATUS.get(reply.status, Code.REFUSED), cause, request_id=reply.request_id)


def _is_a_gateways(speaker: Service | str, reply: Reply) -> bool:
    """A proxy that has lost its back end may say 404 too, which must never be read as "absent"."""
    return speaker in (Service.CINDER, Service.NOVA) and "itemNotFound" not in (reply.body or {})


def _text(reply: Reply) -> str:
    body = reply.body or {}
    faults = [body, *(value for value in body.values() if isinstance(value, dict))]
    message = next((str(fault["message"]) for fault in faults if fault.get("message")), "")
    return f'{reply.status} "{one_line(message)}"' if message else f"with HTTP status {reply.status}"


def one_line(text: str) -> str:
    """The cloud's words, fit to be quoted within a sentence."""
    return " ".join(text.split())[:_LONGEST_QUOTE].rstrip(".")
