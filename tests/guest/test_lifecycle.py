"""From a line of inventory to a mounted filesystem, and back."""

from tests.guest.cluster import GIB
from tests.integration.fleets import devices, lines


def size_of(machine, path):
    return round(int(machine.sh(f"df -B1 --output=size '{path}' | tail -1")) / GIB)


def test_a_file_survives_growth_a_reboot_a_move_and_a_release(cluster):
    db1, db2, project = cluster["db1"], cluster["db2"], cluster.project
    fstab, other_fstab = db1.sh("cat /etc/fstab"), db2.sh("cat /etc/fstab")
    # The child comes first, and its path needs escaping in fstab.
    wal = {"name": "wal", "size": 1, "mount": "/srv/db/wal #1", "mount_options": "noatime"}
    data = {"name": "data", "size": 1, "mount": "/srv/db", "fstype": "xfs", "owner": "debian", "mode": "0750"}
    volumes = [wal, data]
    read = "cat /srv/db/table '/srv/db/wal #1/log'"

    project.calls.clear()
    preview = cluster.run("provision", "db1", volumes, check=True)
    assert "would format data as xfs" in lines(preview)[0]
    assert not project.writes
    assert db1.sh("test ! -e /srv/db; cat /etc/fstab") == fstab

    first = cluster.run("provision", "db1", volumes)
    assert {name: (device["path"], device["fstype"]) for name, device in devices(first)["db1"].items()} == {
        "wal": (db1.link(cluster.volume_id("wal")), "ext4"),
        "data": (db1.link(cluster.volume_id("data")), "xfs"),
    }
    assert db1.sh("stat -c '%U %a' /srv/db") == "debian 750"
    assert "noatime" in db1.sh("findmnt -no OPTIONS '/srv/db/wal #1'")
    db1.sh("echo rows > /srv/db/table; echo commits > '/srv/db/wal #1/log'")
    assert not cluster.run("provision", "db1", volumes).changed

    wal["size"], data["size"] = 2, 3
    cluster.run("provision", "db1", volumes)
    assert (size_of(db1, "/srv/db/wal #1"), size_of(db1, "/srv/db")) == (2, 3)

    device = db1.sh("sync; findmnt -no SOURCE /srv/db")
    cluster.reboot("db1")
    assert db1.sh("findmnt -no SOURCE /srv/db") != device
    assert db1.sh(read) == "rows\ncommits"

    db1.sh("echo unflushed >> /srv/db/table")
    cluster.run("move", "db2", volumes, only="data, wal", move_from="db1")
    assert db2.sh(read) == "rows\nunflushed\ncommits"
    assert cluster.holders("data") == cluster.holders("wal") == ["db2"]
    assert db1.sh("cat /etc/fstab") == fstab

    # Now on SCSI. With nothing left to move, the role goes on to provision.
    data["size"], wal["mount_options"] = 4, "noatime,nodev"
    cluster.run("move", "db2", volumes, only="data, wal", move_from="db1")
    assert size_of(db2, "/srv/db") == 4
    assert "nodev" in db2.sh("findmnt -no OPTIONS '/srv/db/wal #1'")

    cluster.run("release", "db2", volumes, only=["data", "wal"])
    assert cluster.holders("data") == cluster.holders("wal") == []
    assert db2.sh("cat /etc/fstab") == other_fstab

    cluster.run("provision", "db1", volumes)
    assert db1.sh(read) == "rows\nunflushed\ncommits"


def test_a_host_that_lost_a_disk_still_boots_and_takes_its_successor(cluster):
    db2, project = cluster["db2"], cluster.project
    volumes = [{"name": "lost", "size": 1, "mount": "/srv/lost", "mount_options": "x-systemd.device-timeout=3s"}]
    cluster.run("provision", "db2", volumes)
    db2.sh("sync")
    project.server_action(cluster.server_ids["db2"], {"os-stop": None}, until="SHUTOFF")
    cluster.run("release", "db2", volumes, only="lost", release_delete="yes")
    assert not project.volumes("lost")

    project.server_action(cluster.server_ids["db2"], {"os-start": None}, until="ACTIVE")
    db2.wait_for_boot()
    assert db2.sh("grep -c /srv/lost /etc/fstab; systemctl is-active multi-user.target") == "1\nactive"

    cluster.run("provision", "db2", volumes)
    link = db2.link(cluster.volume_id("lost"))
    assert db2.sh("mountpoint -q /srv/lost; grep /srv/lost /etc/fstab | cut -d ' ' -f 1") == link


def test_an_xfs_clone_mounts_beside_its_source(cluster):
    db1 = cluster["db1"]
    prepare = 'mkfs.xfs -q -m uuid=11111111-2222-4333-8444-555555555555 "$disk"'
    ids = {name: cluster.attach_new("db1", name, prepare) for name in ("original", "clone")}
    cluster.run("provision", "db1", [{"name": name, "mount": f"/srv/{name}"} for name in ids])
    for name, volume_id in ids.items():
        assert db1.sh(f"findmnt -no SOURCE /srv/{name}") == db1.sh(f"realpath {db1.link(volume_id)}")
