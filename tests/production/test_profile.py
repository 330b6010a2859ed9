"""The production profile is what it claims to be. The other tests here rely on that."""

import pytest

from tests.integration.states import copies, take
from tools.sandbox import ApiError

GIB = 2**30


def test_the_checksum_follows_every_byte_and_its_place(project):
    first, second = project.volume("first"), project.volume("second", size=2, volume_type="elsewhere")
    seen = [project.checksum(first)]
    for data, offset in ((b"a", 0), (b"b", 0), (b"b", GIB - 1), (b"\0", 0), (b"ab", 2**22 - 1)):
        project.write(first, data, offset)
        seen.append(project.checksum(first))
    assert len(set(seen)) == len(seen)
    assert project.checksum(second) == seen[0]
    project.write(second, b"ab", 2**22 - 1)
    project.write(second, b"b", GIB - 1)
    assert project.checksum(second) == seen[-1]


def test_both_databases_have_the_habits_of_mysql(project):
    server, volume = project.server("Name"), project.volume("Name")
    assert project.show_volume(volume)["created_at"].endswith(".000000")
    assert project.show_server(server)["OS-SRV-USG:launched_at"].endswith(".000000")
    assert [found["id"] for found in project.volumes("nAME")] == [volume]
    assert [found["id"] for found in project.api.get("compute", "/servers?name=nAME")["servers"]] == [server]
    with pytest.raises(ApiError, match=r": (400|500) "):
        project.volume("\N{PACKAGE}")
    with pytest.raises(ApiError, match=r": (400|500) "):
        project.api.post("compute", f"/servers/{server}/metadata", json={"metadata": {"key": "\N{PACKAGE}"}})


def test_a_project_chooses_the_store_of_its_backups(sandbox, project, store):
    backup = take(project, "backup", project.volume("v"))
    assert [found["status"] for found in copies(project, "backup")] == ["available"]
    assert bool(list(sandbox.directory.glob(f"backups/*/*/{backup}/*"))) == (store == "posix")
