"""The examples that need a guest, run as they are printed."""

import json
import re
import shlex

import yaml

from tests.integration.fleets import listed
from tools.ansible_run import ROOT, play, run_playbook


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.DOTALL | re.MULTILINE)


def test_the_modules_examples(cluster):
    tasks = []
    for module in ("volume_device_info", "volume_mount", "volume_freeze"):
        source = (ROOT / "plugins/modules" / f"{module}.py").read_text()
        tasks += yaml.safe_load(re.search(r'EXAMPLES = r"""(.*?)"""', source, re.DOTALL)[1])
    playbook = blocks("roles.md", "yaml")[0]
    plays = [*yaml.safe_load(playbook), *play(*tasks, hosts="db1")]
    finished = run_playbook(cluster.project, plays, inventory=cluster.inventory())
    (device,) = finished.result("Find its disk")["devices"]
    assert (device["path"], device["size"]) == (cluster["db1"].link(cluster.volume_id("db1-raw")), 1)
    assert finished.result("Make it safe to detach")["actions"] == [
        f"unmounted {device['volume_id']} from /srv/scratch"
    ]
    assert "/srv/files" in finished.result("Freeze their filesystems")["mounts"]


def test_the_database_cluster(cluster, tmp_path):
    for block in blocks("database-cluster.md", "yaml"):
        (tmp_path / re.match(r"# (\S+)", block)[1]).write_text(block)
    script = "".join(blocks("database-cluster.md", "sh")).replace("\\\n", "")
    build, snapshot, prepare, move = (shlex.split(line)[1:] for line in script.splitlines())

    def run(arguments, ok=True):
        (tmp_path / "host_vars").mkdir(exist_ok=True)
        for name in cluster.server_ids:
            (tmp_path / "host_vars" / name).write_text(json.dumps(cluster[name].variables))
        playbook = next(word for word in arguments if word == "site.yml" or word.startswith("stowage.openstack."))
        others = [word for word in arguments if word != playbook]
        return run_playbook(cluster.project, playbook, args=others, cwd=tmp_path, ok=ok)

    cluster.boot(db3="virtio", db4="virtio")
    quorum_paths = {result["msg"] for result in run(build).results("Show the path to give the cluster manager")}
    assert quorum_paths == {cluster[name].link(cluster.volume_id("pg-quorum")) for name in ("db1", "db2", "db3")}
    assert len(cluster.project.volumes("pg-quorum")) == 1

    earlier = len(listed(cluster.project, "snapshots"))
    run(snapshot)
    assert len(listed(cluster.project, "snapshots")) == earlier + 6

    cluster["db3"].sh("echo commit > /var/lib/pgsql/wal/1; sync")
    cluster["db3"].stop_answering()
    run(prepare)
    assert "Can't reach db3" in run(move[:-2], ok=False).output
    assert cluster.holders("pg-c-data") == ["db3"]

    run(move)
    assert cluster["db4"].sh("cat /var/lib/pgsql/wal/1; stat -c %U /var/lib/pgsql") == "commit\npostgres"
    assert cluster.holders("pg-quorum") == ["db1", "db2", "db4"]
    assert not cluster["db3"].is_on
    cluster["db4"].power_off()
