# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs an operation against a real cloud. Whatever happens, the outcome is a task result."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import AbstractContextManager, closing

from ._cloud.cloud import Cloud
from ._cloud.config import sdk_logging
from ._cloud.session import Session
from ._cloud.wire import Json
from ._engine.report import refusal
from ._engine.run import Run
from ._errors import Failure
from ._operations.operation import Operation
from ._options import Options


def perform(
    operation: Operation,
    options: Options,
    *,
    is_check: bool,
    wants_diff: bool,
    open_session: Callable[[Options], AbstractContextManager[Session]] = lambda options: closing(Session(options)),
    show_progress: Callable[[str], None] | None = None,
) -> tuple[Json, list[str]]:
    """The result and the warnings."""
    warnings: list[str] = []

    async def main(session: Session) -> Json:
        return await operation.perform(Run(options, Cloud(session), is_check, wants_diff, show_progress, warnings))

    try:
        with (
            sdk_logging(options["sdk_log_path"], options["sdk_log_level"]),
            open_session(options) as session,
        ):
            return asyncio.run(main(session)), warnings
    except Failure as failure:
        return refusal(operation.goal, failure), warnings
