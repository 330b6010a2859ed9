"""A volume that had a filesystem, or that has a source, is never formatted."""

import pytest

ZERO_THE_START = "dd if=/dev/zero of=$disk bs=1M count=1 conv=fsync"


def refusal(guest, entry):
    """Also checks that no byte of the volume has changed."""
    before = guest.cluster.project.checksum(entry["id"])
    message = guest.refusal(entry | {"mount": f"/srv/{entry['name']}"})
    assert guest.cluster.project.checksum(entry["id"]) == before
    return message


def test_a_damaged_filesystem_can_still_be_repaired(db1):
    """On a smaller volume, the first MiB would also hold the file's inode."""
    entry = db1.attach("damaged", size=4) | {"mount": "/srv/damaged"}
    db1.mount(entry)
    written = db1.fill("/srv/damaged")
    db1.release(entry)
    db1.sh(f"disk={db1.link(entry['id'])}; {ZERO_THE_START}")
    assert "it holds a damaged ext4 filesystem" in refusal(db1, entry | {"format": "no_signature"})

    db1.sh(f"e2fsck -y -b 32768 -B 4096 {db1.link(entry['id'])} || [ $? = 1 ]")
    db1.mount(entry)
    assert written in db1.sh("find /srv/damaged -type f -exec sh -c 'sha256sum < $0' {} ';'")


@pytest.mark.parametrize(
    ("name", "prepare", "named"),
    [
        ("xfs", "mkfs.xfs -q $disk", "a damaged xfs filesystem"),
        ("table", "echo , | sfdisk -q $disk; udevadm settle; mkfs.ext4 -q $disk-part1", "a damaged ext4 filesystem"),
        ("rows", "yes rows | head -c 3M > $disk", "data of no known kind"),
    ],
    ids=["xfs", "a partition", "raw data"],
)
def test_a_disk_that_lost_its_first_mebibyte(db1, name, prepare, named):
    entry = db1.attach(f"lost-{name}", f"{prepare}; {ZERO_THE_START}; udevadm settle; partx -d $disk || true")
    assert named in refusal(db1, entry | {"is_encrypted": True})
    db1.detach(entry)


def test_noise_is_blank_only_on_an_encrypted_volume_with_no_source(db1):
    entry = db1.attach("noise", "dd if=/dev/urandom of=$disk bs=1M count=4 conv=fsync")
    project = db1.cluster.project
    body = {"backup": {"volume_id": entry["id"], "force": True}}
    backup_id = project.api.post("volume", "/backups", json=body)["backup"]["id"]
    project.until(lambda: project.api.get("volume", f"/backups/{backup_id}")["backup"]["status"] == "available")
    restored = db1.attach("restored-noise", backup_id=backup_id) | {"is_encrypted": True, "has_source": True}
    assert "it was made from an image, a snapshot, a backup" in refusal(db1, restored | {"format": "no_signature"})
    db1.detach(restored)

    assert "data of no known kind" in refusal(db1, entry)
    result = db1.mount(entry | {"mount": "/srv/noise", "is_encrypted": True})
    assert result["actions"] == ["formatted noise as ext4", "mounted noise on /srv/noise"]


def test_a_volume_that_fstab_lists_is_not_formatted_again(db1):
    entry = db1.attach("emptied") | {"mount": "/srv/emptied"}
    db1.mount(entry)
    db1.sh(f"umount /srv/emptied; blkdiscard -f {db1.link(entry['id'])}")
    assert "/etc/fstab shows that it had one" in refusal(db1, entry)
    assert db1.release(entry)["actions"] == ["unsealed /srv/emptied", "removed emptied from /etc/fstab"]
    db1.detach(entry)
