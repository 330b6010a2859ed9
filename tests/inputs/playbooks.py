"""A row for each playbook, and so for the role of its name. Variables are written without their prefix.

Where the manual says that a survey's blank answer is unset, as for `only` in `provision`, a variable is no selector.
"""

from dataclasses import dataclass, field

from ansible_collections.stowage.openstack.plugins.plugin_utils._roles.description import KEYS
from ansible_collections.stowage.openstack.plugins.plugin_utils._roles.schedules import SCHEDULES
from ansible_collections.stowage.openstack.plugins.plugin_utils._roles.variables import VARIABLES
from tests.inputs.modules import VOLUME_SELECTORS
from tests.unit.roles.plays import described


@dataclass(frozen=True)
class Playbook:
    variables: dict
    """Valid ones, for the host `web`."""
    selectors: str
    missing: dict | None = None
    """Variables to go over those, which name something that doesn't exist after something that does."""
    changes: dict | None = field(default_factory=dict)
    """All that it changes of what exists, as for a module. None if it doesn't work on a cloud."""


def _entries(*names, **keys):
    return [{"name": name, "find_disk": False, **keys} for name in names]


_ENTRY = " ".join(f"volumes.{name}" for name in VOLUME_SELECTORS.split())
_ENTRY += " volume_defaults.image volume_defaults.backup volumes.snapshot.source volumes.backup.series"
_SCOPE = "cleanup_name_pattern cleanup_metadata cleanup_volumes"
_AGED = {"cleanup_name_pattern": "aged", "cleanup_kinds": "unattached", "cleanup_min_age": "0s"}
_NIGHTLY = {"series": "nightly", "keep": 1}

PLAYBOOK_ROWS = {
    "adopt": Playbook(
        variables={"volumes": _entries("held"), "adopt_dir": "adopted"}, selectors=_ENTRY, missing={"server": "absent"}
    ),
    "attach": Playbook(
        variables={"server": "web", "names": "by playbook"},
        selectors="server names",
        missing={"names": "data, absent"},
        changes={"by playbook": {"attachments"}},
    ),
    "awx_setup": Playbook(
        variables={"awx_scm_url": "https://git.invalid/a.git", "awx_inventory": "i", "awx_cloud_credential": "c"},
        selectors="",
        changes=None,
    ),
    "cleanup": Playbook(variables=_AGED, selectors=_SCOPE, changes={"aged": {"stowage:mark"}}),
    "create": Playbook(
        variables={"names": "to grow", "size": 2},
        selectors="names",
        missing={"names": "data, new", "size": 3, "volume_type": "absent"},
        changes={"to grow": {"size"}},
    ),
    "detach": Playbook(
        variables={"server": "web", "names": "to detach"},
        selectors="server names",
        missing={"server": "absent"},
        changes={"to detach": {"attachments"}},
    ),
    "move": Playbook(
        variables={"volumes": _entries("to move"), "only": "to move", "move_from": "former"},
        selectors=f"only {_ENTRY}",
        missing={"volumes": _entries("data", "absent"), "only": "data, absent"},
        changes={"to move": {"attachments"}},
    ),
    "orphan_report": Playbook(variables=_AGED, selectors=_SCOPE),
    "plan": Playbook(
        variables={"volumes": _entries("data", "new", size=3)}, selectors=_ENTRY, missing={"server": "absent"}
    ),
    "provision": Playbook(
        variables={"volumes": _entries("to provision", size=2)},
        selectors=_ENTRY,
        missing={"volumes": [*_entries("new", size=1), *_entries("copy", volume="absent")]},
        changes={"to provision": {"size", "attachments"}},
    ),
    "release": Playbook(
        variables={"volumes": _entries("held", "to release"), "only": "to release", "release_delete": True},
        selectors=f"only {_ENTRY}",
        missing={"only": "held, absent"},
        changes={"to release": {"gone"}},
    ),
    "restore": Playbook(
        variables={"volumes": _entries("to restore"), "only": "to restore"},
        selectors=f"only {_ENTRY}",
        missing={"volumes": _entries("to restore", "absent"), "only": "to restore, absent"},
        changes={"to restore": {"name", "attachments"}},
    ),
    "verify": Playbook(
        variables={"volumes": _entries("to verify", backup=_NIGHTLY)},
        changes={"backup to verify": {"stowage:verified"}},
        selectors=_ENTRY,
        missing={"verify_command": "true", "verify_host": "absent"},
    ),
    "snapshot": Playbook(
        variables={"volumes": _entries("data", snapshot=_NIGHTLY)},
        selectors=_ENTRY,
        missing={"server": "absent"},
    ),
}


def variables_spec(playbook):
    """Its variables as one spec, with the keys of an entry and of a schedule as suboptions."""
    keys = KEYS | {kind: KEYS[kind] | schedule for kind, schedule in SCHEDULES.items()}
    variables = {name: kind | {"aliases": []} for name, kind in VARIABLES[playbook].items()}
    if "volumes" in variables:
        variables["volumes"] = {"type": "list", "options": keys}
        variables["volume_defaults"] = {"type": "dict", "options": keys}
    return {"options": variables}


def first_step(playbook, variables):
    """What the playbook makes of its variables, before it asks the cloud or a host anything."""
    host = described(playbook, **variables)
    return host if isinstance(host, dict) else vars(host)
