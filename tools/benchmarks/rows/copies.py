"""Taking snapshots and backups, and listing them."""

from functools import partial

from tools.benchmarks import states
from tools.benchmarks.row import Row, Step
from tools.benchmarks.tasks import OURS, PEER, listed, looped


def take(name, kind, count, goals=()):
    names, module = states.volume_names(count), f"volume_{kind}"
    # openstack.cloud matches a name across the project, so each copy gets its own.
    wanted = [{"volume": volume, "name": f"{volume}-nightly"} for volume in names]

    def commands(trial, task, collection):
        return [trial.playbook(task), trial.playbook({f"{collection}.{module}_info": {}})]

    def check_listing(trial):
        found = sorted(copy["name"] for copy in trial.result[f"{module}s"])
        states.expect(f"the listed {kind}s", found, sorted(copy["name"] for copy in wanted))

    return Row(
        name,
        f"{count} {kind}s taken with `{module}`, and listed with `{module}_info`",
        [Step("take", partial(states.expect_copies, kind=kind, count=count)), Step("list", check_listing)],
        {
            "ours": partial(commands, task=listed(module, volumes=wanted), collection=OURS),
            "loop": partial(commands, task=looped(module, wanted), collection=PEER),
        },
        partial(states.make_volumes, names=names),
        list(goals),
    )
