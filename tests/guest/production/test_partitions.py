"""Filesystems in partitions, the root filesystem among them."""

from tests.guest.production.reboot import across_a_reboot


def partitioned(table, *commands):
    return "\n".join([f"printf '{table}' | sfdisk -q --lock $disk; udevadm settle", *commands])


@across_a_reboot
def test_a_partition_is_mounted_grown_frozen_and_moved(db1, db2):
    entry = db1.attach("parted", partitioned(r"label: gpt\n,", "mkfs.xfs -q $disk-part1")) | {"mount": "/srv/parted"}
    assert db1.mount(entry)["devices"][0]["partition"] == 1
    written = db1.fill("/srv/parted")
    entry = db1.grow(entry, 2)
    assert db1.mount(entry)["actions"] == ["grew partition 1 of parted", "grew the filesystem of parted"]
    assert db1.size("/srv/parted") == 2
    assert not db1.mount(entry)["changed"]

    frozen = db1.call("volume_freeze", volumes=[entry["id"]])
    assert frozen["mounts"] == ["/srv/parted"]
    assert db1.call("volume_freeze", state="thawed", token=frozen["token"])["ended_by"] == "task"

    (seen,) = db1.inspect(entry)
    assert seen["entry"] == {"mount": "/srv/parted", "fstype": "xfs"}
    arriving = entry | {"holds": seen["holds"]}
    assert "holds xfs, not ext4" in db2.refusal(arriving | {"fstype": "ext4"}, state="mountable")
    assert "has no option data=journal" in db2.refusal(arriving | {"mount_options": "data=journal"}, state="mountable")
    db2.mount(arriving, state="mountable")
    db1.release(entry)
    db1.detach(entry)
    db2.cluster.attach("db2", entry["id"])
    db2.mount(entry)
    yield
    assert (db2.checksum("/srv/parted"), db2.size("/srv/parted")) == (written, 2)
    assert "/srv/parted" not in db1.fstab


@across_a_reboot
def test_of_several_partitions_one_is_chosen_and_only_the_last_grows(db1):
    table = r"label: dos\n,100M\n,,E\n,"
    entry = db1.attach("several", partitioned(table, "mkfs.ext4 -q $disk-part1", "mkfs.ext4 -q $disk-part5"))
    entry = db1.grow(entry, 2) | {"mount": "/srv/several"}
    refusal = db1.refusal(entry)
    assert refusal.startswith("ambiguous_partition")
    assert "ext4 in partition 1, dos in partition 2, ext4 in partition 5" in refusal

    assert "partition 5 is in the way" in db1.mount(entry | {"partition": 1})["warnings"]
    first = db1.fill("/srv/several")
    db1.release(entry)
    db1.mount(entry | {"partition": 5})
    last = db1.fill("/srv/several")
    yield
    assert (db1.checksum("/srv/several"), db1.size("/srv/several")) == (last, 2)
    db1.release(entry)
    db1.mount(entry | {"partition": 1})
    assert db1.checksum("/srv/several") == first


@across_a_reboot
def test_the_root_filesystem_grows_through_gpt_and_mbr(db1, db2):
    written = {}
    for guest in (db1, db2):
        # What a group's defaults say of data volumes must not reach the root filesystem.
        root = {"id": guest.machine.root_id, "name": "root", "mount": "/", "fstype": "xfs", "owner": "debian"}
        identity = f"cat /etc/fstab; stat -c %U /; partx -go NR,START,UUID,TYPE,FLAGS {guest.link(root['id'])}"
        before, written[guest] = guest.sh(identity), guest.fill("/root")
        preview = guest.mount(root | {"min_size": 3}, check=True)
        root = guest.grow(root, 3)
        actions = ["grew partition 1 of root", "grew the filesystem of root"]
        assert preview["actions"] == guest.mount(root)["actions"] == actions
        assert (guest.size("/"), guest.sh(identity)) == (3, before)
        assert guest.inspect(root)[0]["entry"] == {"mount": "/"}
        assert "holds this host's root filesystem" in guest.refusal(root, state="released")
    yield
    for guest, checksum in written.items():
        assert (guest.checksum("/root"), guest.size("/")) == (checksum, 3)
        assert "No errors detected" in guest.sh(f"sfdisk --verify {guest.link(guest.machine.root_id)}")
