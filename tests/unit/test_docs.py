import re

import pytest
import yaml

from tests.integration.sample import SAMPLE
from tools.ansible_run import ROOT
from tools.manual.pages import CLOUD_MODULES, DOCS, generated_pages

PAGES = [*ROOT.glob("*.md"), *DOCS.glob("*.md"), *ROOT.glob("roles/*/README.md")]


@pytest.mark.parametrize("name", generated_pages())
def test_generated_page_is_current(name):
    assert (DOCS / name).read_text() == generated_pages()[name], "run `make docs`"


def test_links_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text())]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_readme_lists_every_page():
    assert [
        page.name for page in DOCS.glob("*.md") if f"(docs/{page.name})" not in (ROOT / "README.md").read_text()
    ] == []


def test_every_cloud_module_is_in_the_action_group_and_has_an_action():
    cloud_modules = [path.stem for path in CLOUD_MODULES]
    assert yaml.safe_load((ROOT / "meta/runtime.yml").read_text())["action_groups"]["all"] == cloud_modules
    assert {path.stem for path in (ROOT / "plugins/action").glob("*.py")} >= set(cloud_modules)


def test_every_cloud_module_has_tests_that_ci_runs_on_both_paths():
    source = "".join(path.read_text() for path in (ROOT / "tests/integration").glob("test_*.py"))
    assert SAMPLE.keys() == {path.stem for path in CLOUD_MODULES}
    assert [name for names in SAMPLE.values() for name in names if f"def {name.partition('[')[0]}(" not in source] == []


def test_every_test_that_a_guarantee_names_exists():
    named = re.findall(r"`([\w/]+\.py)::(\w+)`", (DOCS / "guarantees.md").read_text())
    assert named
    folders = {file: ROOT if "/" in file else ROOT / "tests/integration" for file, _ in named}
    assert [(file, name) for file, name in named if f"def {name}(" not in (folders[file] / file).read_text()] == []


def test_links_to_headings_lead_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    links = [(page, *link) for page in PAGES for link in re.findall(r"\]\(([^):#]*)#([^)]+)", page.read_text())]
    assert links
    assert [(page.name, to) for page, file, to in links if to not in anchors(page.parent / (file or page.name))] == []
