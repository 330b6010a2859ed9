# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""Options' documentation from their spec and their descriptions, so that a type or a default is written once."""

from __future__ import annotations

import json
from typing import Any

import yaml

from ..module_utils._options import Spec

_FROM_THE_SPEC = ("type", "elements", "aliases", "choices", "default", "required")
_LIST = [
    "A list. An entry is text that stands for O({entry}), or takes the options above, which are its defaults.",
    "The list is checked whole before the first write. After that, one entry's failure doesn't stop the others.",
]


def documented(options: Spec, descriptions: str, of_entries: str | None = None) -> str:
    """A documentation fragment. `descriptions` is YAML that maps each option's name to its description."""
    return f"options: {json.dumps(_described(options, descriptions, of_entries or descriptions))}"


def _described(options: Spec, descriptions: str, of_entries: str) -> dict[str, Any]:
    texts = yaml.safe_load(descriptions)
    described = {}
    for name, option in options.items():
        text = texts.get(name) or [line.format(**option["context"]) for line in _LIST]
        described[name] = {"description": text} | {key: option[key] for key in _FROM_THE_SPEC if key in option}
        if "options" in option:
            described[name]["suboptions"] = _described(option["options"], of_entries, of_entries)
    return described
