"""The thaw is on time, and says who did it."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

# A splice from an empty pipe counts as a write in progress, and a freeze waits for those.
STALL = "import os; os.splice(os.pipe()[0], os.open('/srv/second/stall', os.O_WRONLY | os.O_CREAT), 1)"
LIKE_THE_AGENT = "cp /bin/sleep /opt/qemu-ga; systemd-run -p Type=exec /opt/qemu-ga 30"
TIMEOUT = 5


@pytest.fixture(scope="module")
def pair(db1):
    entries = [db1.attach(name) | {"mount": f"/srv/{name}"} for name in ("first", "second")]
    db1.mount(*entries)
    return [entry["id"] for entry in entries]


@pytest.mark.parametrize("is_killed", [False, True], ids=["the task waits", "the task is killed"])
def test_a_stalled_flush_does_not_hold_up_the_thaw_of_another_filesystem(db1, pair, is_killed):
    until = db1.cluster.project.until
    db1.sh(f'systemd-run --unit=stall python3 -c "{STALL}"')
    until(lambda: db1.sh("cat /proc/$(systemctl show -P MainPID stall)/wchan").startswith("pipe_"))
    with ThreadPoolExecutor() as pool:
        try:
            task = pool.submit(db1.call, "volume_freeze", ok=False, volumes=pair, timeout=TIMEOUT)
            until(lambda: db1.sh("grep -sl second /run/stowage/freeze-* || true"))
            if is_killed:
                db1.sh("kill -9 $(pgrep --oldest --full '^python3 .*volume_freeze')")
            began = time.monotonic()
            written = db1.fill("/srv/first")  # it waits for the thaw
            assert 1 < time.monotonic() - began < TIMEOUT + 10
            assert not task.done()
        finally:
            db1.sh("systemctl stop stall")
    assert is_killed or "ran out while /srv/second was being flushed" in task.result()["msg"]
    until(lambda: not db1.sh("ls /run/stowage | grep freeze- || true"))
    assert db1.takes_writes("/srv/second")
    assert db1.checksum("/srv/first") == written


@pytest.mark.parametrize(
    ("meanwhile", "ended_by"),
    [
        ("fsfreeze --unfreeze /srv/first", "other"),
        (f"{LIKE_THE_AGENT}; fsfreeze --unfreeze /srv/first", "agent"),
    ],
    ids=["other", "agent"],
)
def test_the_thaw_says_what_ended_the_freeze(db1, pair, meanwhile, ended_by):
    token = db1.call("volume_freeze", volumes=pair)["token"]
    db1.sh(meanwhile)
    thawed = db1.call("volume_freeze", state="thawed", token=token)
    assert (thawed["held"], thawed["ended_by"]) == (False, ended_by)
    assert db1.takes_writes("/srv/second")
    assert db1.call("volume_freeze", state="thawed", token=token)["ended_by"] == "timeout"
