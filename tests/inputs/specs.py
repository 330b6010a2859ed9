"""Finds the modules and their specs, and puts a value at any place in a task's arguments."""

import importlib
from collections.abc import Mapping

from tools.ansible_run import ROOT

PLUGINS = "ansible_collections.stowage.openstack.plugins"
# The roles' own modules are tested through the roles.
MODULES = sorted(path.stem for path in (ROOT / "plugins/modules").glob("*.py") if not path.stem.startswith("role_"))
ROLES = sorted({path.name for path in (ROOT / "roles").iterdir()} - {"common"})
PLAYBOOKS = sorted(path.stem for path in (ROOT / "playbooks").glob("*.yml"))


def action_of(module):
    return importlib.import_module(f"{PLUGINS}.action.{module}").ActionModule


def operation_of(module):
    """None for a module that runs in the guest."""
    return getattr(action_of(module), "operation", None)


def spec_of(module):
    return (operation_of(module) or action_of(module)).spec


def places(spec):
    """Each option, alias and suboption, written like `volumes.size`."""
    for name, option in spec["options"].items():
        yield from (name, *option.get("aliases", ()))
        if "options" in option:
            yield from (f"{name}.{place}" for place in places(option))


def placed(spec, arguments, place, value):
    """The arguments with the value in that place, and without what it excludes. In a list it goes to the last entry."""
    typed, _, rest = place.partition(".")
    options = spec["options"]
    name = next((name for name, option in options.items() if typed in option.get("aliases", ())), typed)
    if rest and options[name]["type"] == "list":
        *others, last = arguments[name]
        value = [*others, placed(options[name], last, rest, value)]
    elif rest:
        inner = arguments.get(name)
        value = placed(options[name], inner if isinstance(inner, Mapping) else {}, rest, value)
    excluded = {name}.union(*(names for names in spec.get("mutually_exclusive", ()) if name in names))
    return {key: each for key, each in arguments.items() if key not in excluded} | {typed: value}
