"""A row for each module. The names are those of `world` in tests/integration/test_five_rules.py."""

from dataclasses import dataclass, field, replace

GONE = "6f1c2d3e-8a4b-4c5d-9e6f-0a1b2c3d4e5f"


@dataclass(frozen=True)
class Module:
    task: dict
    """Valid arguments."""
    selectors: str
    """The places that say what to act on, or what to copy from. No spec may vouch for itself."""
    listed: dict = field(default_factory=dict)
    """Arguments with a list. In the cloud, its first entry would write, and its last names the volume `absent`."""
    missing: dict | None = None
    """Arguments that name something that doesn't exist, for a module without such a list."""
    changes: dict = field(default_factory=dict)
    """All that `task` changes of what exists: the fields and metadata keys, by the resource's name."""
    doubtful: dict | None = None
    """Arguments that would delete something that is known only by a name that two have."""
    needs_admin: bool = False

    @property
    def naming_the_absent(self):
        return self.missing or self.listed

    def arguments_for(self, place):
        return self.listed if place.partition(".")[0] in self.listed and "." in place else self.task


def _and_in(list_name, names):
    return " ".join([names, list_name, *(f"{list_name}.{name}" for name in names.split())])


VOLUME_SELECTORS = "name display_name id image snapshot snapshot_id volume source_volume backup"
_SCOPE = "name_pattern metadata volumes kinds"


def _copies(more_selectors=""):
    return Module(
        task={"volume": "data", "series": "ours", "keep": 1},
        selectors=_and_in("volumes", f"name display_name volume series {more_selectors}"),
        listed={"volumes": [{"volume": "data", "name": "new"}, {"volume": "absent", "name": "new"}]},
        doubtful={"name": "twin copy", "state": "absent"},
    )


_COPIES_INFO = Module(task={"volume": "data"}, selectors="name volume volumes status series")
_GUEST = Module(task={"volumes": [GONE]}, selectors="volumes volumes.id", listed={"volumes": [{"id": GONE}]})

OTHER_LOGIN = {"auth": {"auth_url": "https://keystone.invalid/v3", "username": "u", "password": "p", "project_id": "q"}}
"""A test that reaches a cloud puts a login of its own in the place of this."""
PRIVATE_TYPE = "five rules"
_IN_NO_CLOUD = {"name": "never made", "state": "absent"}


def _on_a_volume(volume, selectors, changes, **task):
    """For a module whose entry is a volume and what to do with it."""
    return Module(
        task={"volume": volume, **task},
        selectors=_and_in("volumes", f"volume {selectors}"),
        listed={"volumes": [{"volume": "data", **task}, {"volume": "absent", **task}]},
        changes=changes,
    )


def _for_operators(list_name, selectors, task, missing):
    return Module(task, _and_in(list_name, selectors), {list_name: [task]}, missing, needs_admin=True)


MODULE_ROWS = {
    "volume_image": replace(
        _on_a_volume("to upload", "name", {}, name="image"),
        listed={"volumes": [{"volume": "data", "name": "a"}, {"volume": "absent", "name": "b"}]},
    ),
    "volume_image_metadata": _on_a_volume("data", "", {}, image_metadata={"a": "b"}),
    "volume_manage": _for_operators(
        "volumes",
        "name host source_name source_id",
        _IN_NO_CLOUD,
        missing={"name": GONE, "host": "sandbox@second#second", "source_name": "absent"},
    ),
    "volume_retype": _on_a_volume("to retype", "name new_type", {"to retype": {"volume_type"}}, new_type="slow"),
    "volume_service_info": Module(task={}, selectors="binary host", needs_admin=True),
    "volume_transfer": Module(
        task={"volume": "to transfer", "to_cloud": OTHER_LOGIN},
        selectors="volume volumes to_cloud",
        listed={"volumes": ["data", "absent"], "to_cloud": OTHER_LOGIN},
        changes={"to transfer": {"gone"}},
    ),
    "volume_type": _for_operators("volume_types", "name", _IN_NO_CLOUD, missing={"name": GONE}),
    "volume_type_access": _for_operators(
        "accesses",
        "name project project_domain",
        {"name": PRIVATE_TYPE, "project": "admin"},
        missing={"name": "absent", "project": "admin"},
    ),
    "volume_type_encryption": _for_operators(
        "volume_types", "volume_type", {"volume_type": "fast", "state": "absent"}, missing={"volume_type": "absent"}
    ),
    "volume_type_info": Module(task={"name": "fast"}, selectors="name names", missing={"name": "absent"}),
    "server_boot": Module(
        task={"name": "new", "flavor": "tiny", "image": "cirros", "nics": [], "volumes": ["for boot"]},
        selectors="name flavor image network boot_volume root_volume "
        + " ".join(f"volumes.{name}" for name in VOLUME_SELECTORS.split()),
        listed={
            "name": "other",
            "flavor": "tiny",
            "image": "cirros",
            "nics": [],
            "volumes": [{"name": "new", "size": 1}, {"name": "copy", "volume": "absent"}],
        },
        changes={"for boot": {"attachments"}},
    ),
    "server_volume": Module(
        task={"server": "web", "volume": "to attach"},
        selectors=_and_in("attachments", "server volume"),
        listed={"attachments": [{"server": "web", "volume": "data"}, {"server": "web", "volume": "absent"}]},
        changes={"to attach": {"attachments"}},
    ),
    "volume": Module(
        task={"name": "data", "size": 2},
        selectors=_and_in("volumes", VOLUME_SELECTORS),
        listed={"volumes": [{"name": "new", "size": 1}, {"name": "copy", "volume": "absent"}]},
        changes={"data": {"size"}},
        doubtful={"name": "twin", "state": "absent"},
    ),
    "volume_backup": _copies("snapshot"),
    "volume_backup_info": _COPIES_INFO,
    "volume_cleanup": Module(
        task={"name_pattern": "old", "kinds": "unattached", "min_age": "0s"},
        selectors=f"{_SCOPE} idle_since",
        changes={"old": {"stowage:mark"}},
    ),
    "volume_device_info": _GUEST,
    "volume_freeze": _GUEST,
    "volume_info": Module(
        task={"name": "data"}, selectors="name status server volume_type volumes metadata", missing={"server": "absent"}
    ),
    "volume_mount": Module(
        task={"volumes": [GONE], "state": "released"},
        selectors="volumes volumes.id",
        listed={"volumes": [{"id": GONE, "mount": "/srv/data"}]},
    ),
    "volume_orphan_info": Module(task={"name_pattern": "old"}, selectors=_SCOPE),
    "volume_quota_info": Module(task={}, selectors=""),
    "volume_snapshot": _copies(),
    "volume_snapshot_info": _COPIES_INFO,
}
