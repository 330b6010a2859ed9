"""Imports point one way, and only the edges know Ansible and the SDK."""

import ast

from tools.ansible_run import ROOT

LIBRARY = ROOT / "plugins/module_utils"
TOP_TO_BOTTOM = [
    "_module",
    "_task",
    "_operations",
    "_engine",
    "_cloud",
    "_secrets",
    "_options",
    "_option_types",
    "_text",
    "_clock",
    "_metadata",
    "_errors",
]
MAY_IMPORT = {
    "ansible": {"_module.py", "_options.py", "_option_types.py"},
    "openstack": {"_cloud/config.py", "_cloud/session.py"},
    "keystoneauth1": {"_cloud/config.py", "_cloud/session.py"},
    "requests": {"_cloud/session.py"},
}
FILES = sorted(str(path.relative_to(LIBRARY)) for path in LIBRARY.rglob("*.py") if "_guest" not in path.parts)


def imports_of(name):
    """The first part of each import: a layer or an outside package."""
    package = name.split("/")[:-1]
    for node in ast.walk(ast.parse((LIBRARY / name).read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = package[: len(package) - node.level + 1] if node.level else []
            yield [*start, *(node.module or "").split(".")][0]


def test_imports():
    wrong = []
    for name in FILES:
        above = TOP_TO_BOTTOM[: TOP_TO_BOTTOM.index(name.partition("/")[0].removesuffix(".py"))]
        wrong += [
            (name, each) for each in imports_of(name) if each in above or name not in MAY_IMPORT.get(each, {name})
        ]
    assert FILES
    assert wrong == []
