"""A release that can't go through leaves every mount as it was."""

import pytest

MOUNTS = "findmnt -rno TARGET,SOURCE,VFS-OPTIONS | grep /srv/held | sort"


@pytest.fixture(scope="module")
def held(db1):
    """It has no line in fstab, so nothing there says how to mount it again."""
    script = """mkfs.ext4 -q $disk; mkdir /srv/held /srv/held-part; mount -o nodev $disk /srv/held
    mkdir /srv/held/part; mount -o bind,ro /srv/held/part /srv/held-part"""
    entry = db1.attach("held", script)
    yield entry
    db1.release(entry)


@pytest.mark.parametrize(
    ("begin", "end", "named"),
    [
        pytest.param(
            "systemd-run --unit=box unshare --mount --propagation private sleep infinity; sleep 1",
            "systemctl stop box",
            "in the container of sleep",
            id="a container",
        ),
        pytest.param(
            "truncate -s 1M /srv/held/image; losetup -f /srv/held/image", "losetup -D", "in use by loop0", id="a loop"
        ),
        pytest.param(
            "fallocate -l 1M /srv/held/swap; mkswap /srv/held/swap; swapon /srv/held/swap",
            "swapoff /srv/held/swap",
            "/srv/held/swap is in use as swap",
            id="a swap file",
        ),
    ],
)
def test_check_mode_can_tell_that_it_is_busy(db1, held, begin, end, named):
    db1.sh(begin)
    try:
        assert named in db1.refusal(held, state="released", check=True, strict=True)
    finally:
        db1.sh(end)


def test_a_service_with_mounts_of_its_own_is_no_container(db1, held):
    db1.sh("systemd-run --unit=tidy -p Type=exec -p PrivateTmp=yes -p ProtectSystem=strict sleep infinity")
    try:
        assert db1.release(held, check=True, strict=True)["changed"]
    finally:
        db1.sh("systemctl stop tidy")


def test_mounts_come_back_when_only_the_kernel_knows_of_a_user(db1, held):
    before, written = db1.sh(MOUNTS), db1.fill("/srv/held/part")
    db1.sh("""mkdir /run/kept; mount --bind --make-private /run/kept /run/kept; touch /run/kept/mounts
    unshare --mount=/run/kept/mounts true""")
    try:
        assert "the kernel still holds it" in db1.release(held, ok=False)["msg"]
    finally:
        db1.sh("umount /run/kept/mounts")
    assert (db1.sh(MOUNTS), db1.checksum("/srv/held-part")) == (before, written)
