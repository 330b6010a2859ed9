# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The variables of each role and playbook. Here a survey's blank answer comes to mean unset."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any

from ...module_utils._cloud.options import CONNECTION, PACE
from ...module_utils._errors import invalid
from ...module_utils._operations.cleanup.policy import CLEANUP_OPTIONS, SCOPES
from ...module_utils._operations.restore.moment import moment_text
from ...module_utils._operations.volume.wish import ENTRY
from ...module_utils._option_types import (
    FLAG,
    MAPPING,
    SELECTOR,
    SETTING,
    Option,
    choice,
    count,
    many,
    mapping,
    matching,
    option,
    text,
)
from ...module_utils._options import Spec, Validator, nearest, suboptions

Json = dict[str, Any]

PREFIX = "stowage_"


def _entry_list(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise ValueError("give a list, with a mapping such as {name: data, size: 10} for each volume")
    return [entry for entry in value if not _is_blank(entry)]


def _long_text(value: Any) -> str:
    return text(",".join(map(str, value)) if isinstance(value, list) else value, longest=65536)


def _command(value: Any) -> str:
    return text(value, longest=65536)


def _sources(value: Any) -> dict[str, str]:
    sources = {text(name): text(source or "") for name, source in mapping(value).items()}
    if not all(sources) or not all(sources.values()):
        raise ValueError("map the name of each entry to the name or id of a volume, and leave neither blank")
    return sources


_NAMES = many(SELECTOR)
_CLOUD: Spec = {"cloud": CONNECTION["cloud"], "delegate": SETTING, "timeout": PACE["timeout"]}
_HOST: Spec = _CLOUD | {
    "server": SETTING,
    "volumes": option("raw", _entry_list),
    "volume_defaults": MAPPING,
    "volume_overrides": MAPPING,
    "only": _NAMES,
}
_ATTACH: Spec = _CLOUD | {"names": _NAMES, "server": SETTING}
_CLEANUP: Spec = _CLOUD | {
    **{f"cleanup_{name}": each for name, each in CLEANUP_OPTIONS.items() if name != "idle_since"},
    "cleanup_report_only": FLAG,
    "orphan_ids": CLEANUP_OPTIONS["volumes"],
    "orphan_kinds": CLEANUP_OPTIONS["kinds"],
    "orphan_summary": MAPPING,
}
_RESTORE: Spec = {
    "restore_at": option("str", moment_text),
    "restore_series": SETTING,
    "restore_using": choice("any", "snapshot", "backup"),
    "restore_sources": option("dict", _sources),
    "restore_again": FLAG,
    "restore_previewed": MAPPING,
    "restore_services": many(option("str", matching(r"[\w:.@\\][\w:.@\\-]*", "give the name of a systemd unit"))),
}
_AWX_NAMES = ("organization", "prefix", "inventory", "cloud_credential", "machine_credential", "execution_environment")
_AWX: Spec = {f"awx_{name}": SETTING for name in (*_AWX_NAMES, "scm_branch", "scm_credential")} | {
    "awx_scm_url": option("str", _long_text, no_log=True),  # it may have a token in it
    "awx_report_rrule": option("str", _long_text),
    "awx_plan_rrule": option("str", _long_text),
    "awx_slices": count(1),
}

# By role or playbook, and without the prefix. `hosts` is the play that starts each role's playbook.
VARIABLES: dict[str, Spec] = {
    "hosts": {"hosts": option("raw", _long_text)},
    "provision": _HOST,
    "release": _HOST | {"release_delete": FLAG},
    "move": _HOST | {"move_from": SETTING, "move_stop_source": FLAG},
    "snapshot": _HOST | {"snapshot_series": SETTING, "snapshot_freeze_timeout": count(1)},
    "restore": _HOST | _RESTORE,
    "verify": _HOST | {"verify_command": option("str", _command), "verify_host": SETTING},
    "plan": _HOST | {"plan_fail_on_drift": FLAG},
    "adopt": {name: each for name, each in _HOST.items() if name != "only"} | {"adopt_dir": option("path")},
    "create": _CLOUD
    | {"names": _NAMES, **{name: ENTRY["options"][name] for name in ("size", "volume_type", "description")}},
    "attach": _ATTACH,
    "detach": _ATTACH,
    "cleanup": _CLEANUP,
    "orphan_report": _CLEANUP,
    "awx_setup": _AWX,
}
_RESULTS = ("devices", "copies", "volume_ids", "plan", "plan_summary")
_KNOWN = {f"{PREFIX}{name}" for names in (*VARIABLES.values(), _RESULTS) for name in names}
_REQUIRED = {
    "release": ["only"],
    "move": ["only"],
    "restore": ["only"],
    "create": ["names"],
    "attach": ["names", "server"],
    "detach": ["names", "server"],
}
# Unset, these would select more. So a blank scope stays an error, and a blank proposal is empty.
_BLANK_MEANS: Json = {f"cleanup_{scope}": "" for scope in SCOPES} | {"orphan_ids": [], "orphan_kinds": []}


def refuse_unknown(names: Iterable[str]) -> None:
    for name in sorted(name for name in names if name.startswith(PREFIX) and name not in _KNOWN):
        raise invalid(f"there is no variable `{name[:60]}`", nearest(name, _KNOWN))


def refuse_reread_answers(job: str, given: Mapping[str, Any]) -> None:
    """ansible-core 2.19 reads the answers of an AWX job as if they had no quotes, so 010 arrives as 8."""
    for name, kind in VARIABLES[job].items():
        is_a_name = name == "hosts" or (
            kind.get("elements", kind["type"]) == "str" and not kind["context"].get("parse")
        )
        if is_a_name and isinstance(given.get(PREFIX + name), (int, float, date)):
            cause = f"Ansible has read `{PREFIX}{name}` as a number, a date or yes or no, and may have changed it"
            raise invalid(cause, "in a survey, type a space after it; in YAML, put it in quotes")


def read_variables(job: str, given: Mapping[str, Any]) -> Json:
    """The job's variables that are set, tidied and without their prefix."""
    settings = {}
    for name, kind in VARIABLES[job].items():
        if (variable := PREFIX + name) in given:
            typed = _BLANK_MEANS.get(name) if _is_blank(given[variable], kind) else given[variable]
            if (value := tidied(kind, typed, variable)) is not None:
                settings[name] = value
    for name in _REQUIRED.get(job, ()):
        if not settings.get(name):
            cure = "give its name or id" if name == "server" else "name the volumes, with commas between them"
            raise invalid(f"`{PREFIX}{name}` is not set", cure)
    return settings


def tidied(kind: Option, given: Any, label: str) -> Any:
    """One value through the validator, which calls it `label`. None is unset."""
    return Validator().tidy(suboptions({label: kind}), {label: given}).get(label)


def _is_blank(value: Any, kind: Option = SETTING) -> bool:
    if not isinstance(value, str):
        return value is None
    return not (value.replace(",", "") if kind["type"] == "list" else value).strip()
