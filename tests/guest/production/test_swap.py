"""Volumes as swap."""

from tests.guest.cluster import GIB
from tests.guest.production.reboot import across_a_reboot


def area(guest, entry):
    """Its size in GiB and its priority."""
    row = guest.sh(f'grep "^$(realpath {guest.link(entry["id"])}) " /proc/swaps || true').split()
    return (round(int(row[2]) * 1024 / GIB), int(row[4])) if row else None


@across_a_reboot
def test_swap_is_made_grown_and_released(db1):
    entry = db1.attach("paging") | {"fstype": "swap", "mount_options": "pri=5"}
    assert db1.mount(entry)["actions"] == ["formatted paging as swap", "turned on paging as swap"]
    uuid = f"blkid -p -s UUID -o value {db1.link(entry['id'])}"
    before = db1.sh(uuid)
    entry = db1.grow(entry, 2)
    assert db1.mount(entry)["actions"] == ["grew the swap area of paging"]
    assert (area(db1, entry), db1.sh(uuid)) == ((2, 5), before)
    assert db1.inspect(entry)[0]["entry"] == {"fstype": "swap", "mount_options": ["pri=5"]}
    yield
    db1.cluster.project.until(lambda: area(db1, entry) == (2, 5))  # the boot doesn't wait for it
    assert not db1.mount(entry)["changed"]
    db1.release({"id": entry["id"]})
    assert area(db1, entry) is None
    assert entry["id"] not in db1.fstab


def test_swap_and_a_filesystem_never_replace_each_other(db1):
    files, by_hand = db1.attach("files", "mkfs.ext4 -q $disk"), db1.attach("old-swap", "mkswap $disk; swapon $disk")
    assert "it holds ext4, not swap" in db1.refusal(files | {"fstype": "swap"})
    assert "it holds swap, not ext4" in db1.refusal(by_hand | {"mount": "/srv/old-swap"})
    assert "is in use as swap" in db1.refusal(by_hand, state="released")
    assert db1.release(by_hand | {"fstype": "swap"})["actions"] == ["turned off old-swap as swap"]
