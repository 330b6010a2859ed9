"""What is never formatted, hidden or pulled out."""

import hashlib

import pytest

from tools.ansible_run import play, run_playbook

LUKS = 'echo secret | cryptsetup luksFormat -q --pbkdf pbkdf2 --pbkdf-force-iterations 1000 "$disk"'


def code_of(finished):
    return finished.failed[0]["result"]["failures"][0]["code"]


def fingerprint(file):
    with file.open("rb") as disk:
        start = disk.read(2**24)
        disk.seek(-(2**20), 2)
        return hashlib.sha256(start + disk.read()).hexdigest()


@pytest.mark.parametrize(
    ("name", "prepare", "rule", "named"),
    [
        ("other-filesystem", 'mkfs.ext4 -q "$disk"', "no_signature", "holds ext4, not xfs"),
        ("dos", 'echo , | sfdisk -q "$disk"', "no_signature", "holds dos"),
        (
            "gpt-backup-only",
            'echo , | sfdisk -q --label gpt "$disk"; dd if=/dev/zero of="$disk" bs=1M count=1',
            "no_signature",
            "holds gpt",
        ),
        ("lvm", 'pvcreate "$disk"', "no_signature", "holds LVM2_member"),
        ("luks", LUKS, "no_signature", "holds crypto_LUKS"),
        ("raw-data", 'echo rows > "$disk"', None, "data of no known kind"),
    ],
    ids=["other filesystem", "dos", "gpt backup only", "lvm", "luks", "raw data"],
)
def test_a_disk_that_holds_something_is_never_formatted(cluster, name, prepare, rule, named):
    volume_id = cluster.attach_new("db2", name, f"{prepare}; sync")
    before = fingerprint(cluster.file(volume_id))
    entry = {"name": name, "mount": f"/srv/{name}", "fstype": "xfs", "format": rule}
    refused = cluster.run("provision", "db2", [entry], ok=False)
    assert code_of(refused) == "holds_other_data"
    assert named in refused.output
    assert cluster["db2"].sh(f"sync; grep -c {name} /etc/fstab || true") == "0"
    assert fingerprint(cluster.file(volume_id)) == before


def test_a_disk_that_cannot_be_read_is_never_formatted(cluster):
    volume_id = cluster.project.volume("unreadable")
    cluster.unreadable.add(volume_id)
    refused = cluster.run("provision", "db1", [{"name": "unreadable", "mount": "/srv/unreadable"}], ok=False)
    assert code_of(refused) == "probe_failed"
    assert cluster.file(volume_id).stat().st_blocks == 0
    cluster.run("release", "db1", [], only="unreadable")


def test_files_are_hidden_only_when_told(cluster):
    db1 = cluster["db1"]
    db1.sh("mkdir -p /srv/full/deep; touch /srv/full/deep/file")
    harmless = {"name": "harmless", "size": 1, "mount": "/srv/empty"}
    entry = {"name": "cover", "size": 1, "mount": "/srv/full"}
    assert code_of(cluster.run("provision", "db1", [harmless, entry], ok=False)) == "would_hide"
    assert cluster.file(cluster.volume_id("harmless")).stat().st_blocks == 0  # the list is checked whole

    cluster.run("provision", "db1", [entry | {"hide_existing": "yes"}])
    assert db1.sh("ls /srv/full") == "lost+found"


def test_files_inside_a_parent_that_the_same_run_mounts_are_not_hidden(cluster):
    cluster.attach_new("db1", "parent", 'mkdir -p /tmp/old/log; touch /tmp/old/log/1; mkfs.ext4 -qd /tmp/old "$disk"')
    volumes = [{"name": "parent", "mount": "/srv/parent"}, {"name": "child", "size": 1, "mount": "/srv/parent/log"}]
    assert code_of(cluster.run("provision", "db1", volumes, ok=False)) == "would_hide"
    assert cluster["db1"].sh("ls /srv/parent/log") == "1"


def test_a_busy_mount_stays_mounted_and_attached(cluster):
    db1 = cluster["db1"]
    volumes = [{"name": "busy", "size": 1, "mount": "/srv/busy"}, {"name": "idle", "size": 1, "mount": "/srv/busy/in"}]
    cluster.run("provision", "db1", volumes)
    state = "cat /etc/fstab; findmnt -Rno TARGET,SOURCE /srv/busy"
    before = db1.sh(state)

    db1.sh("systemd-run --unit=user --working-directory=/srv/busy sleep infinity")
    refused = cluster.run("release", "db1", volumes, only="busy,idle", ok=False)
    assert "/srv/busy is in use by sleep (pid" in refused.output
    assert db1.sh(state) == before
    db1.sh("systemctl stop user")

    # A container's copy of the mount outlives the unmount, and shows in no table of the host's.
    db1.sh("systemd-run --unit=container unshare --mount --propagation private sleep infinity; sleep 1")
    refused = cluster.run("move", "db2", volumes, only="busy,idle", move_from="db1", move_stop_source=True, ok=False)
    assert "in the container of sleep" in refused.output
    assert db1.sh(state) == before
    db1.sh("systemctl stop container")
    assert cluster.holders("busy") == cluster.holders("idle") == ["db1"]


def test_a_raw_volume_that_carries_lvm_stays_attached(cluster):
    cluster.attach_new("db2", "carrier", 'vgcreate carrier "$disk"; lvcreate -L 8M carrier')
    refused = cluster.run("release", "db2", [{"name": "carrier"}], only="carrier", ok=False)
    assert "(LVM, RAID or LUKS) is built on it" in refused.output
    assert cluster.holders("carrier") == ["db2"]


def test_a_login_to_the_wrong_machine_proves_nothing(cluster):
    volume_id = cluster.attach_new("db1", "elsewhere")
    refused = cluster.run("release", "db2", [], only="elsewhere", server="db1", ok=False)
    assert code_of(refused) == "disk_not_found"
    assert cluster.holders("elsewhere") == ["db1"]

    task = {"stowage.openstack.volume_device_info": {"volumes": [volume_id], "timeout": "1"}}
    missing = run_playbook(cluster.project, play(task, hosts="db2"), inventory=cluster.inventory(), ok=False)
    assert "/dev/vda (1 GiB, serial root)" in missing.output


def test_a_destination_that_cannot_mount_leaves_the_source_alone(cluster):
    entry = {"name": "stays", "size": 1, "mount": "/srv/stays"}
    cluster.run("provision", "db1", [entry])
    cluster.project.calls.clear()
    refused = cluster.run("move", "db2", [entry | {"owner": "stranger"}], only="stays", move_from="db1", ok=False)
    assert code_of(refused) == "unknown_owner"
    assert not cluster.project.writes
    assert cluster["db1"].sh("findmnt -no FSTYPE /srv/stays") == "ext4"
