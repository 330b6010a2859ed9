# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Sends the SDK's chatter to a private file, with the secrets masked, or nowhere."""

from __future__ import annotations

import json
import logging
import os
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TextIO

from .._errors import invalid
from .._secrets import MASK, SECRET_WORD, masked

_SECRET_FIELD = re.compile(
    rf'"[\w:-]*(?:{SECRET_WORD}|admin_?pass|user_data|connection_info|auth_key)[\w-]*": *', re.IGNORECASE
)


class _MaskingFormatter(logging.Formatter):
    def __init__(self, secrets: Sequence[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s %(message)s")
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        text, parts, start = super().format(record), [], 0
        while field := _SECRET_FIELD.search(text, start):
            parts += [text[start : field.end()], f'"{MASK}"']
            try:
                _value, start = json.JSONDecoder().raw_decode(text, field.end())
            except ValueError:  # Nothing says where the value ends.
                start = len(text)
        return str(masked("".join([*parts, text[start:]]), self._secrets))


@contextmanager
def sdk_logging(path: str | None, level: str, secrets: Sequence[str]) -> Iterator[None]:
    """Afterwards the process is as it was."""
    with ExitStack() as undo, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        handler = logging.StreamHandler(undo.enter_context(_private_file(path))) if path else logging.NullHandler()
        handler.setFormatter(_MaskingFormatter(secrets))
        for logger in map(logging.getLogger, ("openstack", "keystoneauth")):
            undo.callback(logger.removeHandler, handler)
            undo.callback(logger.setLevel, logger.level)
            undo.callback(setattr, logger, "propagate", logger.propagate)
            logger.addHandler(handler)
            logger.setLevel(level)
            logger.propagate = False
        yield


def _private_file(name: str) -> TextIO:
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path's own raises for an unknown user.)
    try:
        path.touch(0o600)
        if path.is_file():  # A device such as /dev/null keeps its mode.
            path.chmod(0o600)
        return path.open("a", encoding="utf-8")
    except OSError as error:
        raise invalid(f"`sdk_log_path` can't be written ({error.strerror})") from None
