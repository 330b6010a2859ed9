import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ansible_collections.stowage.openstack.plugins.module_utils._guest import fstab, own_line
from ansible_collections.stowage.openstack.plugins.module_utils._guest.mounting import write_lines
from ansible_collections.stowage.openstack.plugins.module_utils._guest.outcome import Outcome
from ansible_collections.stowage.openstack.plugins.module_utils._guest.request import Request
from ansible_collections.stowage.openstack.plugins.module_utils._guest.wish import MountWish
from tests.unit.guest.hosts import EXT4, ID, LINK, OWN, mount_plan, release_plan

OTHERS = "# /srv/db is special\nUUID=1\t/   ext4 defaults\n\n//nas/a /mnt cifs password=x#y 0 0\n"
DB_LINE = "/dev/b /srv/db xfs nofail 0 0\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param("", DB_LINE, id="empty"),
        pytest.param(OTHERS.rstrip(), OTHERS + DB_LINE, id="no final newline"),
        pytest.param("/dev/c /srv/db/wal\n", f"{DB_LINE}/dev/c /srv/db/wal\n", id="ahead of its child"),
        pytest.param("/srv/db/a /a none bind", f"{DB_LINE}/srv/db/a /a none bind", id="ahead of its bind mount"),
        pytest.param("/dev/c /srv/db2\n", f"/dev/c /srv/db2\n{DB_LINE}", id="a longer name is no child"),
    ],
)
def test_where_a_new_line_goes(before, after):
    assert fstab.added(before, DB_LINE.rstrip(), "/srv/db") == after


def test_only_what_glibc_decodes_is_escaped():
    assert fstab.line_of(["/dev/b", "/a #1&\\b"]) == "/dev/b /a\\040#1&\\134b"


@settings(derandomize=True, max_examples=100)
@given(st.text(" \t\n\\#&0134aé\xa0", min_size=1))
def test_any_directory_goes_in_once_and_comes_out_without_trace(name):
    directory = f"/srv/{name}"
    text = own_line.text_of(LINK, directory, "xfs", own_line.with_boot_options((), "xfs"))
    added = fstab.added(OTHERS, text, directory)
    line = fstab.lines(added)[-1]
    assert (line.directory, own_line.is_ours(line)) == (directory, True)
    assert fstab.replaced(added, line, None) == OTHERS


def rows(*fields):
    """Lines as people type them: any spacing, fields left out, remarks, and the line ends of another system."""

    @st.composite
    def row(draw):
        words = [draw(st.sampled_from(choices)) for choices in (*fields, ["0"], ["0", "2"], ["# why"])]
        gaps = st.text(" \t", min_size=1, max_size=3)
        text = "".join(draw(gaps) + word for word in words[: draw(st.integers(2, len(words)))])
        return text[draw(st.integers(0, 1)) :] + draw(st.sampled_from(["", " ", "\r"]))

    return row()


OPTIONS = ["defaults", "ro,nofail", "nosuid,,nodev", 'context="a:b:c0,c1"', "noauto,password=a#b"]
OWN_ROWS = rows(
    [LINK, "UUID=own", 'UUID="own"', r"LABEL=my\040data", "/dev/disk/by-uuid/own", "/dev/vdb"],
    ["/srv", "/srv/", "/srv/.", r"/s\162v"],
    ["ext4", "auto"],
    OPTIONS,
)
OTHER_ROWS = st.one_of(
    rows(
        ["UUID=other", "UUID=own2", "LABEL=my", "/dev/vdc", f"{LINK}0", "nas:/srv", "//srv/a", "/srv2/a", "tmpfs"],
        ["/", "/srv2", "/srv/below", r"/srv\040", "/srv\xa0", "/caf\udce9", "none"],
        ["xfs", "swap", "none"],
        [*OPTIONS, "bind"],
    ),
    OWN_ROWS.map(lambda row: f" #{row}"),
    st.text(" \t\r\x0c\x85\u2028#\udce9a", max_size=4),
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    others=st.lists(OTHER_ROWS, max_size=8),
    own=st.none() | OWN_ROWS,
    place=st.integers(0, 8),
    ending=st.sampled_from(["", "\n"]),
    options=st.sampled_from([None, (), ("noatime", "rw")]),
)
def test_other_lines_come_out_of_a_mount_and_a_release_byte_for_byte(others, own, place, ending, options):
    original = "\n".join([*others[:place], *filter(None, [own]), *others[place:]]) + ending
    outcome = Outcome(SimpleNamespace(check_mode=True), fstab=original)
    wish = {"mount_options": options}

    def mount(*mounts):
        plan = mount_plan(outcome.fstab, mounts, wish=wish, content=EXT4)
        write_lines(Request(ID, MountWish("/srv")), plan, outcome)
        (line,) = [line for line in fstab.lines(outcome.fstab) if line.directory == "/srv"]
        return line

    def without(row, text):
        """A line that is added last needs a newline before it, so the file's last newline is no part of the test."""
        return "\n".join(each for each in text.split("\n") if each != row).removesuffix("\n")

    line, rest = mount(OWN), without(own, original)
    mounted = outcome.fstab
    assert without(line.text, mounted) == rest
    assert not line.is_needed_at_boot
    assert mount(OWN) == line

    assert list(release_plan(mounted, [OWN]).lines) == [line]
    outcome.take_out(line)
    assert without(fstab.DISABLED + line.text, outcome.fstab) == rest
    assert (fstab.DISABLED in outcome.fstab) == (own is not None)

    mount()
    assert outcome.fstab == mounted


def test_a_backup_is_for_root_alone(tmp_path):
    path = tmp_path / "fstab"
    path.write_bytes(b"# caf\xe9")
    copy = Path(fstab.back_up(path))
    assert (copy.read_bytes(), copy.stat().st_mode & 0o777) == (b"# caf\xe9", 0o600)


def test_writing_keeps_the_link_the_mode_and_foreign_bytes(module, tmp_path):
    real, link = tmp_path / "real", tmp_path / "fstab"
    real.write_bytes(b"# caf\xe9\n")
    real.chmod(0o640)
    link.symlink_to(real)
    fstab.write(module, fstab.read(link) + DB_LINE, link)
    assert real.read_bytes() == b"# caf\xe9\n" + DB_LINE.encode()
    assert real.stat().st_mode & 0o777 == 0o640
    assert sorted(tmp_path.iterdir()) == [link, real]


def test_the_new_text_is_on_the_disk_before_it_takes_the_name(module, tmp_path, monkeypatch):
    path, flushed = tmp_path / "fstab", []
    path.write_text(OTHERS)
    monkeypatch.setattr(os, "fsync", lambda file: flushed.append((os.fstat(file).st_ino, path.read_text())))
    fstab.write(module, DB_LINE, path)
    assert flushed == [(path.stat().st_ino, OTHERS), (tmp_path.stat().st_ino, DB_LINE)]
