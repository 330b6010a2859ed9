"""Imports modules and module_utils as a target does: with ansible.module_utils, and no other package.

Usage: python -I -S import_modules.py all|guest COLLECTION_DIRECTORY ANSIBLE_PACKAGE_DIRECTORY
"""

import importlib
import sys
import tempfile
from pathlib import Path


def runs_in_the_guest(file):
    if file.parent.name == "modules":
        return "module_utils._guest" in file.read_text()
    return "_guest" in file.parts


def main(which, collection, ansible):
    collection = Path(collection).absolute()
    root = collection.parents[2]
    files = [file for part in ("modules", "module_utils") for file in (collection / "plugins" / part).rglob("*.py")]
    files = sorted(files if which == "all" else filter(runs_in_the_guest, files))
    assert files, f"{collection} has no modules"
    with tempfile.TemporaryDirectory() as only_ansible:
        Path(only_ansible, "ansible").symlink_to(Path(ansible).absolute())
        sys.path += [only_ansible, str(root)]
        for file in files:
            importlib.import_module(".".join(file.relative_to(root).with_suffix("").parts))
    print(f"Imported {len(files)} files without the SDK on Python {sys.version.split()[0]}")


if __name__ == "__main__":
    main(*sys.argv[1:])
