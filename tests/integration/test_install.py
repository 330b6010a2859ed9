"""The collection as it is published: what the tarball holds, and that it works away from this checkout."""

import tarfile
from pathlib import PurePath

import pytest

from tests.integration.states import held_by
from tests.publish.checkout import copy_checkout, galaxy, run
from tools.ansible_run import run_playbook

CODE = ("meta", "playbooks", "plugins", "roles")
BESIDE_THE_CODE = {"CHANGELOG.rst", "CONTRIBUTING.md", "LICENSE", "README.md", "changelogs", "docs", "requirements.txt"}
LITTER = ("clouds.yaml", "playbooks/secure.yml", "demo-openrc.sh", "reports/a.csv", "plugins/.a.swp", ".venv/a")


@pytest.fixture
def checkout(tmp_path):
    return copy_checkout(tmp_path / "checkout")


def files_in(directory):
    return {str(file.relative_to(directory)) for file in directory.rglob("*") if file.is_file()}


def assert_creates_and_attaches(project, tmp_path, source):
    """Through the installed playbooks, which are called by name."""
    collections = tmp_path / "collections"
    galaxy("collection", "install", source, cwd=tmp_path, collections=collections)
    server = project.server("db1")
    for playbook in ("create", "attach"):
        run_playbook(
            project,
            f"stowage.openstack.{playbook}",
            args=["-e", "stowage_names=data stowage_size=1 stowage_server=db1"],
            env={"ANSIBLE_COLLECTIONS_PATH": str(collections)},
        )
    (volume,) = project.volumes("data")
    assert held_by(project, volume["id"]) == {server}


def test_the_tarball_holds_only_what_users_need_and_works(project, checkout, tmp_path):
    code = {name for name in files_in(checkout) if PurePath(name).parts[0] in CODE}
    for name in LITTER:
        (checkout / name).parent.mkdir(exist_ok=True)
        (checkout / name).touch()
    galaxy("collection", "build", "--output-path", tmp_path, cwd=checkout, collections=tmp_path / "collections")
    (tarball,) = tmp_path.glob("*.tar.gz")
    with tarfile.open(tarball) as archive:
        packed = {member.name for member in archive if not member.isdir()}
    assert code <= packed
    assert {PurePath(name).parts[0] for name in packed - code} == BESIDE_THE_CODE | {"FILES.json", "MANIFEST.json"}
    assert_creates_and_attaches(project, tmp_path, tarball)


def test_it_installs_from_git(project, checkout, tmp_path):
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false")
    for arguments in (("init",), ("add", "."), ("commit", "-m", "All")):
        run(*git, *arguments, cwd=checkout)
    assert_creates_and_attaches(project, tmp_path, f"git+file://{checkout}")


def test_the_report_lands_in_the_working_directory(project, tmp_path):
    """Beside the playbook would be inside the installation."""
    variables = {"stowage_cleanup_report_only": "no", "stowage_cleanup_whole_project": True}
    finished = run_playbook(project, "stowage.openstack.orphan_report", extra_vars=variables, cwd=tmp_path)
    assert files_in(tmp_path) == {"reports/stowage-orphans.csv", "reports/stowage-orphans.md"}
    assert finished.result("Report the orphans")["orphans"] == []
