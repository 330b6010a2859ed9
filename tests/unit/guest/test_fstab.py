import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ansible_collections.stowage.openstack.plugins.module_utils._guest import fstab
from ansible_collections.stowage.openstack.plugins.module_utils._guest.fstab import Entry
from ansible_collections.stowage.openstack.plugins.module_utils._guest.mounts import Mount
from ansible_collections.stowage.openstack.plugins.module_utils._guest.unmounting import entries_of

ID = "6f1c2d3e-8a4b-4c5d-9e6f-0123456789ab"
OTHERS = "# /srv/db is special\nUUID=1\t/   ext4 defaults\n\n//nas/a /mnt cifs password=x#y 0 0\n"
DB = Entry("/dev/b", "/srv/db", "xfs", "nofail")
DB_LINE = "/dev/b /srv/db xfs nofail 0 0\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param("", DB_LINE, id="empty"),
        pytest.param(OTHERS.rstrip(), OTHERS + DB_LINE, id="no final newline"),
        pytest.param(f"/dev/a /srv/db/ ext4\n{OTHERS}", DB_LINE + OTHERS, id="replaced in place"),
        pytest.param("/dev/c /srv/db/wal\n", f"{DB_LINE}/dev/c /srv/db/wal\n", id="ahead of its child"),
        pytest.param("/dev/c /srv/db2\n", f"/dev/c /srv/db2\n{DB_LINE}", id="a longer name is no child"),
        pytest.param("/dev/b\t/srv/db  xfs nofail", "/dev/b\t/srv/db  xfs nofail", id="equal but for spacing"),
    ],
)
def test_with_entry(before, after):
    assert fstab.with_entry(before, DB) == after


def test_only_what_glibc_decodes_is_escaped():
    assert Entry("/dev/b", "/a #1&\\b").line() == "/dev/b /a\\040#1&\\134b auto defaults 0 0\n"


@settings(derandomize=True, max_examples=100)
@given(st.text(" \t\n\\#&0134aé", min_size=1))
def test_any_directory_goes_in_once_and_comes_out_without_trace(name):
    entry = Entry("/dev/b", f"/srv/{name}")
    added = fstab.with_entry(OTHERS, entry)
    assert fstab.entries(added) == [*fstab.entries(OTHERS), entry]
    assert fstab.with_entry(added, entry) == added
    assert fstab.without(added, [entry]) == OTHERS


def test_writing_keeps_the_link_the_mode_and_foreign_bytes(module, tmp_path):
    real, link = tmp_path / "real", tmp_path / "fstab"
    real.write_bytes(b"# caf\xe9\n")
    real.chmod(0o640)
    link.symlink_to(real)
    fstab.write(module, fstab.with_entry(fstab.read(link), DB), link)
    assert real.read_bytes() == b"# caf\xe9\n" + DB_LINE.encode()
    assert real.stat().st_mode & 0o777 == 0o640
    assert sorted(tmp_path.iterdir()) == [link, real]


def test_the_new_text_is_on_the_disk_before_it_takes_the_name(module, tmp_path, monkeypatch):
    path, flushed = tmp_path / "fstab", []
    path.write_text(OTHERS)
    monkeypatch.setattr(os, "fsync", lambda file: flushed.append((os.fstat(file).st_ino, path.read_text())))
    fstab.write(module, DB_LINE, path)
    assert flushed == [(path.stat().st_ino, OTHERS), (tmp_path.stat().st_ino, DB_LINE)]


@pytest.mark.parametrize(
    ("line", "is_removed"),
    [
        pytest.param(f"/dev/disk/by-id/virtio-{ID[:20]} /anywhere", True, id="by id"),
        pytest.param(f"/dev/disk/by-id/virtio-{ID[:20]}-part1 /anywhere", True, id="a partition"),
        pytest.param("UUID=shared /srv/db", True, id="by UUID"),
        pytest.param("UUID=shared /srv/original", False, id="by a UUID that a clone shares"),
        pytest.param("/srv/db/www /var/www none bind", True, id="a bind mount of it"),
        pytest.param("/dev/vdz /srv/db", False, id="another disk for its directory"),
    ],
)
def test_which_lines_a_release_removes(line, is_removed):
    mounts = [Mount("vdb", "/srv/db", "xfs"), Mount("vdb", "/var/www", "xfs"), Mount("vdc", "/srv/original", "xfs")]
    removed = entries_of([ID], {"vdb"}, fstab.entries(line), mounts, {"UUID=shared": "vdb"}.get)
    assert bool(removed) == is_removed
