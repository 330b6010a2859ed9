"""The bad day, on real guests: a rollback, a rebuilt host, a refreshed staging host, and a backup's trial."""

from tests.guest.production.guest import Guest
from tests.guest.production.reboot import across_a_reboot
from tests.integration.fleets import lines, listed, messages

NIGHTLY = {"series": "nightly", "keep": 3}
# It holds its files open, and writes to both volumes as it starts and as it stops.
SERVICE = """cat > /etc/systemd/system/shop.service <<'END'
[Service]
WorkingDirectory=/srv/shop
ExecStart=/bin/sh -c 'echo up >> /srv/shop-log/events; exec sleep infinity >> /srv/shop-log/events'
ExecStop=/bin/sh -c 'echo down >> /srv/shop-log/events'
[Install]
WantedBy=multi-user.target
END
systemctl enable --now shop"""


def fill(guest, entries):
    return [guest.fill(entry["mount"]) for entry in entries]


def checksums(guest, entries):
    return [guest.checksum(entry["mount"]) for entry in entries]


@across_a_reboot
def test_a_database_is_rolled_back_by_one_command(cluster, db1):
    """Its log was set up by hand, in a partition."""
    script = """echo , | sfdisk -q --lock $disk; udevadm settle; mkfs.ext4 -q -L shop-log $disk-part1; udevadm settle
    mkdir /srv/shop-log; echo 'LABEL=shop-log /srv/shop-log ext4 noexec 0 2' >> /etc/fstab; mount /srv/shop-log"""
    db1.attach("shop-log", script)
    entries = [
        {"name": "shop", "size": 1, "mount": "/srv/shop", "fstype": "xfs", "snapshot": NIGHTLY},
        {"name": "shop-log", "mount": "/srv/shop-log", "snapshot": NIGHTLY},
    ]
    cluster.run("provision", "db1", entries)
    db1.sh(SERVICE)
    good = fill(db1, entries)
    cluster.run("snapshot", "db1", entries)
    bad = fill(db1, entries)

    cluster.project.calls.clear()
    refused = messages(cluster.run("restore", "db1", entries, only="shop, shop-log", ok=False))["db1"]
    assert "is busy" in refused
    assert "stowage_restore_services" in refused
    assert "The sets are of 20" in refused
    assert not cluster.project.writes

    old_id = cluster.volume_id("shop")
    (line,) = lines(cluster.run("restore", "db1", entries, only="shop, shop-log", restore_services="shop"))
    assert (
        line.index("filled a new shop") < line.index("stopped shop") < line.index("unmounted") < line.index("started")
    )
    assert checksums(db1, entries) == good
    assert db1.sh("cat /srv/shop-log/events").split() == ["up", "up"]
    assert not cluster.run("provision", "db1", entries).changed
    yield
    assert checksums(db1, entries) == good
    assert "noexec" in db1.options("/srv/shop-log")
    assert db1.sh("systemctl is-active shop") == "active"
    cluster.run("provision", "db1", [{"name": f"shop~replaced-{old_id[:8]}", "mount": "/srv/shop-old"}])
    assert db1.checksum("/srv/shop-old") == bad[0]


def test_staging_is_refreshed_again_and_again(cluster, db1, db2):
    production = [{"name": "orders", "size": 1, "mount": "/srv/orders", "snapshot": NIGHTLY}]
    staging = [{"name": "staging-orders", "mount": "/srv/orders"}]
    cluster.run("provision", "db1", production)
    for _refresh in range(3):
        written = fill(db1, production)
        cluster.run("snapshot", "db1", production)
        cluster.run("restore", "db2", staging, only="staging-orders", restore_sources={"staging-orders": "orders"})
        assert checksums(db2, staging) == written
        fill(db2, staging)
    assert checksums(db1, production) == written


def test_a_deleted_host_is_rebuilt_from_backups_that_were_verified(cluster, db2):
    project, both = cluster.project, "mail, mail-index"
    entries = [
        {"name": "mail", "size": 1, "mount": "/srv/mail", "fstype": "xfs", "backup": NIGHTLY},
        {"name": "mail-index", "size": 1, "mount": "/srv/mail-index", "backup": NIGHTLY},
    ]
    cluster.boot_from_volume("mail", "virtio", "dos")
    cluster.run("provision", "mail", entries)
    nights = []
    for _night in range(2):
        nights.append(fill(Guest(cluster, "mail"), entries))
        cluster.run("snapshot", "mail", entries)
    first = min(backup["name"] for backup in listed(project, "backups"))

    volumes = len(project.volumes())
    command = (
        """! touch new && echo "$STOWAGE_VOLUME $(sha256sum < data)" >> /tmp/seen && test "$STOWAGE_VOLUME" = mail"""
    )
    failed = cluster.run("verify", "mail", entries, ok=False, verify_command=command, verify_host="db2")
    assert 'of "mail-index": `stowage_verify_command` ended with 1' in messages(failed)["mail"]
    assert db2.sh("cat /tmp/seen").splitlines() == [f"mail {nights[1][0]}", f"mail-index {nights[1][1]}"]
    assert sum("stowage:verified" in backup["metadata"] for backup in listed(project, "backups")) == 1
    assert len(project.volumes()) == volumes

    cluster.delete("mail", volumes=["mail", "mail-index", "mail-root"])
    cluster.boot_from_volume("mail", "scsi", "dos")
    elsewhere = [entry | {"availability_zone": "remote"} for entry in entries]
    cluster.run("restore", "mail", elsewhere, only=both, restore_at=first)
    cluster["mail"].sh("sync")
    cluster.reboot("mail")
    assert checksums(Guest(cluster, "mail"), entries) == nights[0]
    assert project.volumes("mail")[0]["availability_zone"] == "remote"
    cluster.delete("mail", volumes=[])
