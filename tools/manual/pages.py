"""The pages under docs/ that come from the code, and the examples that the modules and pages hold."""

import ast
import re
from importlib import import_module

import yaml

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.microversions import Feature, describe_range
from ansible_collections.stowage.openstack.plugins.module_utils._errors import Code
from tools.ansible_run import ROOT

DOCS = ROOT / "docs"
# Without the roles' own.
MODULES = sorted(path for path in (ROOT / "plugins/modules").glob("*.py") if not path.stem.startswith("role_"))
CLOUD_MODULES = [path for path in MODULES if "stowage.openstack.cloud" in path.read_text()]
NOTICE = "<!-- Generated from the code by `make docs`. -->"

ERRORS = """\
# Errors

A failed task has a one-sentence `msg`: what couldn't be done, why, and what to do. It also has `failures`, with an
entry for each item that failed:

| Key | Holds |
|---|---|
| `code` | One of the codes below. They are stable, so a playbook may test them |
| `msg` | That item's sentence |
| `ids` | The ids of the resources, such as `volume_id` and `server_id` |
| `volume_id` | From the modules that run in a guest, the volume that the failure is about |
| `states` | The last states that were seen, in order |
| `request_id` | The request to quote to the cloud's operator, if there was one |

`changed` is true if anything changed before the failure. Where it can, the message gives more exact advice
than this table. The [glossary](glossary.md) explains the terms.
"""
MICROVERSIONS = """\
# Microversions

You never set a microversion. Each request names the features that it needs, and is sent with the lowest version that
has them all, whatever `clouds.yaml` says. If the cloud offers no such version, the task fails before any write, with
the code `unsupported`. Features that only show or tell something are used when they are offered.

Creating, attaching, detaching and deleting work from Mitaka (Nova 2.25, Cinder 3.0) on, with Cinder in the catalog as
`block-storage` or `volumev3`. That is tested on [Train](old-releases.md), and by capping the versions of current
services.
"""


def constant(path, name):
    """A documentation block, parsed."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Assign) and getattr(node.targets[0], "id", None) == name:
            return yaml.safe_load(node.value.value)
    return None


def fragment_of(file, part="documentation"):
    fragments = import_module(f"ansible_collections.stowage.openstack.plugins.doc_fragments.{file}").ModuleDocFragment
    return yaml.safe_load(getattr(fragments, part.upper()))


def generated_pages():
    codes = [(f"`{code.name.lower()}`", code.meaning, sentence(code.cure)) for code in Code]
    features = [(str(each.service), sentence(each.description)[:-1], describe_range(each)) for each in Feature]
    pages = {
        "errors.md": [ERRORS, table(["Code", "Meaning", "What to do"], codes)],
        "microversions.md": [MICROVERSIONS, table(["Service", "Feature", "Versions"], features)],
        "reference.md": reference(),
    }
    return {name: "\n".join([*parts, f"{NOTICE}\n"]) for name, parts in pages.items()}


def reference():
    common = fragment_of("cloud")
    docs = {path: constant(path, "DOCUMENTATION") for path in MODULES}
    yield "# Module reference\n"
    yield "`ansible-doc stowage.openstack.NAME` has the same, with examples and the keys of list entries.\n"
    yield table(
        ["Module", "Job"], [(f"[`{path.stem}`](#{path.stem})", doc["short_description"]) for path, doc in docs.items()]
    )
    yield "## Options of every cloud module\n"
    yield "".join(f"- {prose(note)}\n" for note in common["notes"])
    yield options_table(common["options"])
    for path, doc in docs.items():
        options = doc.get("options", {})
        for fragment in set(doc.get("extends_documentation_fragment", ())) - {"stowage.openstack.cloud"}:
            options = fragment_of(*fragment.split(".")[2:])["options"] | options
        yield f"## {path.stem}\n\n{prose([*doc['description'], *doc.get('notes', ())])}\n"
        yield options_table(options)
        if returned := constant(path, "RETURN"):
            yield table(
                ["Returns", "Meaning"], [(f"`{key}`", prose(each["description"])) for key, each in returned.items()]
            )


def options_table(options):
    def row(name, option):
        choices = " or ".join(f"`{choice}`" for choice in option.get("choices", ()))
        default = (
            "required" if option.get("required") else f"`{shown}`" if (shown := show(option.get("default"))) else ""
        )
        names = ", ".join(f"`{each}`" for each in (name, *option.get("aliases", ())))
        return (
            names,
            f"{option['type']}: {choices}" if choices else option["type"],
            default,
            prose(option["description"]),
        )

    return table(["Option", "Type", "Default", "Meaning"], [row(*pair) for pair in options.items()])


def show(value):
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    return "".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |\n" for line in lines)


def sentence(clause):
    return f"{clause[0].upper()}{clause[1:]}."


def prose(description):
    text = description if isinstance(description, str) else " ".join(description)
    return re.sub(r"\b(?:RV|[CEMOV])\((?:stowage\.openstack\.)?([^)]*)\)", r"`\1`", text)


def code_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)
