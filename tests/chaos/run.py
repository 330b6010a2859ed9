"""Cycles side by side in one project, and what they leave behind."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from random import Random

from tests.chaos.cycle import Cycle, volumes_on
from tests.chaos.faults import disturb


def run_chaos(project, *, cycles, at_once, seed, show=print):
    """Shows each breach as it is found, then a summary. Returns the breaches."""
    random = Random(seed)
    project.quota(volumes=-1)
    servers = [project.server(f"server-{number}") for number in range(max(2, min(cycles, at_once) // 3))]
    rules = disturb(project, random)
    planned = [Cycle(project, f"cycle-{number}", servers, random) for number in range(cycles)]
    with ThreadPoolExecutor(at_once) as pool:
        for count, future in enumerate(as_completed([pool.submit(cycle.run) for cycle in planned]), 1):
            if breach := future.result().breach:
                show(breach)
            if count % 20 == 0:
                show(f"{count} cycles done")
    breaches = [cycle.breach for cycle in planned if cycle.breach]
    leaks = _leftovers(project, servers)

    faults, requests = Counter({kind: rule.hits for kind, rule in rules.items()}), len(project.calls)
    ends = Counter(end for cycle in planned for end in cycle.ends)
    show(f"{requests} requests, {faults.total()} faults ({faults.total() / requests:.1%}): {_listed(faults)}")
    show(f"{sum(bool(cycle.knobs) for cycle in planned)} failures ordered inside the cloud")
    show(f"{ends.total()} tasks: {_listed(ends)}")
    show(f"{cycles - len(breaches)} of {cycles} cycles converged with no duplicate and no false success")
    show(f"Leaked: {'; '.join(leaks) or 'nothing'}")
    return breaches + leaks


def _leftovers(project, servers):
    records = project.api.get("volume", "/attachments", version="3.27")["attachments"]
    return [
        *(f"volume {each['name']} ({each['id']}), {each['status']}" for each in project.volumes()),
        *(f"Cinder's attachment record {each['id']}" for each in records),
        *(f"Nova's record of {each} on {server}" for server in servers for each in volumes_on(project, server)),
    ]


def _listed(counts):
    return ", ".join(f"{name} x{count}" for name, count in counts.most_common())
