# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs an operation against a real cloud. Whatever happens, the outcome is a task result with no secret in it."""

from __future__ import annotations

import asyncio
import traceback
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, ExitStack, closing

from ._cloud.cloud import Cloud
from ._cloud.sdk_log import sdk_logging
from ._cloud.session import Session
from ._cloud.wire import Json
from ._engine.context import TaskContext
from ._engine.report import refusal, say_where
from ._errors import Code, Failure
from ._operations.operation import Operation
from ._options import Options
from ._secrets import masked, masked_result, secrets_in


def perform(
    operation: Operation,
    options: Options,
    *,
    is_check: bool,
    wants_diff: bool,
    removed: Iterable[str] = (),
    open_session: Callable[[Options], AbstractContextManager[Session]] = lambda options: closing(Session(options)),
    show_progress: Callable[[str], None] | None = None,
) -> tuple[Json, list[str]]:
    """The result and the warnings."""
    secrets = secrets_in(options)
    warnings: list[str] = []
    progress = (lambda text: show_progress(masked(text, secrets))) if show_progress else None

    async def main(session: Session) -> Json:
        with ExitStack() as others:
            context = TaskContext(options, Cloud(session, removed), is_check, wants_diff, progress, warnings)
            context.connect = lambda login: Cloud(others.enter_context(closing(Session(login))))
            return await operation.perform(context)

    session = None
    try:
        with sdk_logging(options["sdk_log_path"], options["sdk_log_level"], secrets), open_session(options) as session:
            result = asyncio.run(main(session))
    except Failure as failure:
        result = refusal(operation.goal, failure)
    except Exception as error:  # Ansible would show it unmasked.
        result = refusal(operation.goal, Failure(Code.INTERNAL_ERROR, f"the collection hit {error!r}"))
        result["traceback"] = traceback.format_exc()
    if session:
        say_where(result, session.place)
    return masked_result(result, secrets), masked(warnings, secrets)
