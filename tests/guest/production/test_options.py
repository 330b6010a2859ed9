"""Mounts that a person made keep their options, and an entry's options work as the manual says."""

from tests.guest.production.reboot import across_a_reboot


@across_a_reboot
def test_options_that_were_set_by_hand_stay(db1):
    hardened = db1.attach(
        "hardened",
        """mkfs.ext4 -q -L hardened $disk; udevadm settle; mkdir /srv/hardened
        printf 'LABEL=hardened\\t/srv/hardened/  ext4  nosuid,nodev,noexec 0 2 # audit\\n' >> /etc/fstab
        mount /srv/hardened""",
    )
    unlisted = db1.attach("unlisted", "mkfs.xfs -q $disk; mkdir /srv/unlisted; mount -o prjquota $disk /srv/unlisted")
    sums = [db1.fill("/srv/hardened"), db1.fill("/srv/unlisted")]
    db1.sh("mount -o remount,ro /srv/unlisted; chmod 640 /etc/fstab")
    fstab, live = db1.fstab, [db1.options("/srv/hardened"), db1.options("/srv/unlisted")]

    found = [device["entry"] for device in db1.inspect(hardened, unlisted)]
    kept = {"leave_as_found": True}
    assert found == [
        {"mount": "/srv/hardened", "fstype": "ext4", "mount_options": ["nosuid", "nodev", "noexec"], **kept},
        {"mount": "/srv/unlisted", "fstype": "xfs", "mount_options": ["ro", "prjquota"], **kept},
    ]
    assert not db1.mount(hardened | found[0], unlisted | found[1])["changed"]

    entries = [hardened | {"mount": "/srv/hardened"}, unlisted | {"mount": "/srv/unlisted"}]
    preview, result = db1.mount(*entries, check=True), db1.mount(*entries)
    assert preview["actions"] == result["actions"]
    assert [db1.options("/srv/hardened"), db1.options("/srv/unlisted")] == live
    assert db1.sh(f"cat {result['backup_file']}") == fstab
    assert db1.sh(f"stat -c %a {result['backup_file']} /etc/fstab") == "600\n640"
    assert "LABEL=hardened\t/srv/hardened/  ext4  nosuid,nodev,noexec,x-stowage.adopted,nofail," in db1.fstab

    entries = [entry | {"mount_options": "noatime"} for entry in entries]
    db1.mount(*entries)
    assert not db1.mount(*entries)["changed"]
    live = [options - {"relatime"} | {"noatime"} for options in live]
    assert [db1.options("/srv/hardened"), db1.options("/srv/unlisted")] == live
    yield
    assert [db1.options("/srv/hardened"), db1.options("/srv/unlisted") - {"nouuid"}] == live
    assert [db1.checksum("/srv/hardened"), db1.checksum("/srv/unlisted")] == sums


@across_a_reboot
def test_a_line_with_the_kernel_s_name_for_the_disk_gets_a_stable_one(db1):
    script = """mkfs.ext4 -q $disk; mkdir /srv/named
    echo "$(realpath $disk) /srv/named ext4 nodev,nofail 0 0" >> /etc/fstab; mount /srv/named"""
    entry = db1.attach("named", script) | {"mount": "/srv/named"}
    written = db1.fill("/srv/named")
    db1.mount(entry)
    assert f"{db1.link(entry['id'])} /srv/named ext4 nodev,nofail 0 0" in db1.fstab.splitlines()
    yield
    assert db1.checksum("/srv/named") == written


@across_a_reboot
def test_what_a_remount_cannot_change_applies_from_the_next_mount(db1):
    entry = db1.attach("tuned") | {"mount": "/srv/tuned", "mount_options": "noatime,noexec"}
    db1.mount(entry)
    written = db1.fill("/srv/tuned")
    assert "ext4 on this host has no option data=writebak" in db1.refusal(entry | {"mount_options": "data=writebak"})

    entry["mount_options"] = "data=writeback,nodev"
    assert "data=writeback applies from its next mount" in db1.mount(entry)["warnings"]
    assert db1.options("/srv/tuned") == {"rw", "nodev", "relatime"}
    assert not db1.mount(entry)["changed"]
    yield
    assert db1.options("/srv/tuned") == {"rw", "nodev", "relatime", "data=writeback"}
    assert db1.checksum("/srv/tuned") == written


@across_a_reboot
def test_a_read_only_mount_gets_its_owner(db1):
    state = "stat -c '%U %a' /srv/archive; findmnt -no VFS-OPTIONS /srv/archive"
    entry = db1.attach("archive") | {"mount": "/srv/archive", "mount_options": "ro,nodev", "owner": "debian"}
    db1.mount(entry)
    assert db1.sh(state) == "debian 755\nro,nodev,relatime"
    assert db1.refusal(entry | {"mount_options": None, "owner": "root"}).startswith("read_only")

    db1.mount(entry | {"mount_options": "defaults", "mode": "0750"})
    written = db1.fill("/srv/archive")
    db1.mount(entry | {"owner": "daemon"})
    assert db1.sh(state) == "daemon 750\nro,nodev,relatime"
    yield
    assert db1.sh(state) == "daemon 750\nro,nodev,relatime"
    assert db1.checksum("/srv/archive") == written
