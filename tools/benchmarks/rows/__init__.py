"""Every row, with its size."""

from tools.benchmarks.row import Goal, faster_than, within
from tools.benchmarks.rows import copies, estates, fleets, orphans, plain, restores, roles, single, volumes


def all_rows(is_tiny):
    def sized(full, tiny=2):
        return tiny if is_tiny else full

    fleet_goals = [
        faster_than("loop", 10, "fresh"),
        faster_than("async", 4, "fresh"),
        faster_than("opentofu", 3, "fresh"),
        faster_than("loop", 20, "again"),
        Goal("again", "at most 15 requests", 15, "requests"),
        faster_than("loop", 4, "fresh", contender="prefix"),
        faster_than("loop", 10, "again", contender="prefix"),
    ]
    large_goals = [
        faster_than("opentofu", 2, "fresh"),
        faster_than("opentofu", 2, "again"),
        within("threads", 1.3, "fresh"),
    ]
    provision_goals = [faster_than("loop", 4, "fresh"), faster_than("loop", 3, "again")]
    # A large row goes without openstack.cloud's loop, at some 3 s an item, unless a goal needs it.
    return [
        fleets.fleet("fleet", sized(20), sized(5, 1), fleet_goals),
        fleets.fleet("fleet-large", sized(200), sized(50), large_goals).without("prefix", "loop", "async"),
        fleets.slow("slow", sized(20), sized(5, 1), storage_s=sized(5, 1)),
        fleets.crowded("crowded", sized(3, 1), crowd=sized(10_000, 50)),
        single.ad_hoc("adhoc"),
        single.lateness("lateness", sized([0.7, 1.9, 3.3, 15], [0.7, 1.9])),
        roles.provision("provision-small", hosts=1),
        roles.provision("provision", sized(10), provision_goals),
        roles.upkeep("roles-small", hosts=1),
        *(estates.provision(f"estate-{hosts}", sized(hosts), hosts >= 100) for hosts in (10, 100, 300)),
        *(estates.upkeep(f"upkeep-{hosts}", sized(hosts), hosts >= 100) for hosts in (10, 100, 300)),
        restores.restore("restore", sized(20), sized(5, 1), has_goal=True),
        restores.restore("restore-large", sized(200), sized(50)).without("loop"),
        restores.outage("outage", sized([1, 20], [0, 1])),
        restores.verify("verify", sized(20), sized(5, 1)),
        volumes.teardown("teardown-small", sized(2, 1), servers=1),
        volumes.teardown("teardown", sized(20), sized(5)).without("loop"),
        volumes.look_up("info-small", sized(100)),
        volumes.look_up("info", sized(1000, 20)),
        volumes.boot("boot-small", sized(2, 1)),
        volumes.boot("boot", sized(20)).without("loop"),
        copies.take("snapshots-small", "snapshot", sized(2, 1)),
        copies.take("snapshots", "snapshot", sized(20), [faster_than("loop", 5, "take")]),
        copies.take("backups-small", "backup", sized(2, 1)),
        copies.take("backups", "backup", sized(20)).without("loop"),
        plain.beside_the_peer("plain", sized(20)),
        plain.hand_over("hand-over", sized(20)),
        orphans.report("orphans-small", sized(1000, 10)),
        orphans.report("orphans", sized(10_000, 1100), orphans.REPORT_GOALS),
        orphans.report("orphans-large", sized(100_000, 10), orphans.REPORT_GOALS),
        orphans.sweep("cleanup-small", sized(2, 1)),
        orphans.sweep("cleanup", sized(20)),
    ]
