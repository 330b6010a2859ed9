"""A host must boot without a volume, and must not write to the directory where it was."""

from tests.guest.production.reboot import across_a_reboot

QUICKLY = "x-systemd.device-timeout=5s"


@across_a_reboot
def test_a_mount_point_takes_no_writes_while_its_volume_is_absent(db2):
    db2.sh("mkdir -p /srv/absent/made-by-a-package")
    entry = db2.attach("absent") | {"mount": "/srv/absent", "mount_options": QUICKLY}
    by_hand = db2.attach(
        "by-hand",
        f"""mkfs.ext4 -q -L by-hand $disk; udevadm settle; mkdir /srv/by-hand
        echo LABEL=by-hand /srv/by-hand ext4 {QUICKLY} >> /etc/fstab; mount /srv/by-hand""",
    )
    entries = [entry, by_hand | {"mount": "/srv/by-hand"}]
    db2.mount(*entries)
    written = db2.fill("/srv/absent")
    db2.sh("umount /srv/absent /srv/by-hand")
    for each in entries:
        db2.detach(each)  # with no release, as from a stopped server
    yield
    directories = ("/srv/absent", "/srv/absent/made-by-a-package", "/srv/by-hand")
    assert [directory for directory in directories if db2.takes_writes(directory)] == []
    for each in entries:
        db2.cluster.attach("db2", each["id"])
    db2.mount(*entries)
    assert db2.checksum("/srv/absent") == written
    db2.release(*entries)
    assert all(db2.takes_writes(directory) for directory in directories)


def test_a_release_lifts_only_its_own_seals(db1):
    db1.sh("mkdir /srv/locked; chattr +i /srv/locked")
    locked = db1.attach("locked") | {"mount": "/srv/locked"}
    inner = db1.attach("inner") | {"mount": "/srv/locked/inner"}
    db1.mount(locked, inner)
    db1.release(locked, inner)
    assert not db1.takes_writes("/srv/locked")
    db1.mount(locked)
    assert db1.takes_writes("/srv/locked/inner")


@across_a_reboot
def test_lines_that_need_a_released_volume_become_comments_and_come_back(db1):
    entry = db1.attach(
        "site",
        """mkfs.ext4 -q -L site $disk; udevadm settle; mkdir -p /srv/site /srv/www /srv/idle
        echo 'LABEL=site /srv/site ext4 nodev,nofail 0 2' >> /etc/fstab; mount /srv/site; mkdir /srv/site/www
        echo '/srv/site/www /srv/www none bind' >> /etc/fstab; mount /srv/www
        echo '/srv/site/www /srv/idle none bind' >> /etc/fstab""",
    )
    written = db1.fill("/srv/www")
    lines = [line for line in db1.fstab.splitlines() if "/srv/site" in line]
    warnings = db1.release(entry)["warnings"]
    assert all(f" on {directory} " in warnings for directory in ("/srv/site", "/srv/www", "/srv/idle"))
    db1.detach(entry)
    yield
    db1.cluster.attach("db1", entry["id"])
    db1.mount(entry | {"mount": "/srv/site"})
    assert [line for line in db1.fstab.splitlines() if "/srv/site" in line] == lines
    assert db1.checksum("/srv/www") == written
    assert "nodev" in db1.options("/srv/site")


@across_a_reboot
def test_lines_for_logical_volumes_do_not_stop_the_boot(db1):
    entry = db1.attach(
        "carrier",
        """vgcreate my-data $disk; lvcreate -L 16M -n a my-data; lvcreate -L 16M -n b my-data; mkdir /srv/a /srv/b
        mkfs.ext4 -q /dev/my-data/a; mkfs.ext4 -q -L inside /dev/my-data/b; udevadm settle
        echo /dev/mapper/my--data-a /srv/a ext4 defaults >> /etc/fstab; mount /srv/a
        echo LABEL=inside /srv/b ext4 defaults >> /etc/fstab; mount /srv/b""",
    )
    written = db1.fill("/srv/a")
    (seen,) = db1.inspect(entry)
    assert (seen["holds"], seen["mount"], seen["entry"]) == (["LVM2_member"], "/srv/a", {})
    assert "/etc/fstab has LABEL=inside on /srv/b" in db1.refusal(entry, state="released")

    db1.sh("umount /srv/a /srv/b; vgchange -an my-data")
    assert db1.refusal(entry, state="released").startswith("needed_at_boot")
    db1.sh(f"sed -i '/^LABEL=inside/s/defaults/nofail,{QUICKLY}/' /etc/fstab")
    warnings = db1.release(entry)["warnings"]
    assert "/dev/mapper/my--data-a on /srv/a" in warnings
    assert "LABEL=inside on /srv/b" in warnings
    db1.detach(entry)
    yield
    db1.cluster.attach("db1", entry["id"], "vgchange -ay my-data; mount /dev/my-data/a /srv/a")
    assert db1.checksum("/srv/a") == written


def test_an_automount_is_taken_over_and_released(db1):
    entry = db1.attach(
        "lazy",
        """mkfs.ext4 -q -L lazy $disk; udevadm settle
        echo LABEL=lazy /srv/lazy ext4 x-systemd.automount >> /etc/fstab
        systemctl daemon-reload; systemctl start srv-lazy.automount""",
    )
    assert db1.mount(entry | {"mount": "/srv/lazy"})["actions"] == ["sealed the directory under /srv/lazy"]
    db1.release(entry)
    assert db1.sh("grep -c /srv/lazy /proc/mounts || true") == "0"
    assert db1.takes_writes("/srv/lazy")
