"""Creating volumes and attaching them to servers."""

from functools import partial

from tools.benchmarks import opentofu, states
from tools.benchmarks.row import Row, Step
from tools.benchmarks.tasks import OURS, PEER, attachments, in_background, listed, looped, volumes

REQUEST_DELAY_S = 0.05


def fleet(name, count, servers, goals):
    wanted = states.fleet_of(count, servers)
    return Row(
        name,
        f"{count} volumes created and attached over {servers} servers",
        states.fresh_and_again(partial(states.expect_attached, fleet=wanted)),
        _contenders(wanted, steps=2),
        partial(states.make_servers, fleet=wanted),
        goals,
        opentofu.NOTE,
    )


def slow(name, count, servers, storage_s):
    wanted = states.fleet_of(count, servers)

    def arrange(trial):
        states.make_servers(trial, wanted)
        trial.project.knobs(create_s=storage_s, attach_s=storage_s)
        trial.project.inject(delay_s=REQUEST_DELAY_S)

    return Row(
        name,
        f"{count} volumes over {servers} servers, with {storage_s} s a create, {storage_s} s an attach "
        f"and {REQUEST_DELAY_S * 1000:.0f} ms on each request",
        [Step("fresh", partial(states.expect_attached, fleet=wanted))],
        _contenders(wanted, steps=1),
        arrange,
        note=f"The loops are left out: one item at a time, they would wait {2 * count * storage_s} s for the storage "
        f"alone. Nova attaches to each server one volume at a time. {opentofu.NOTE}",
    ).without("prefix", "loop", "threads")


def crowded(name, count, crowd):
    wanted = states.fleet_of(count, 1)

    def arrange(trial):
        states.make_servers(trial, wanted)
        trial.project.bulk_volumes(crowd)

    return Row(
        name,
        f"{count} volumes created and attached in a project of {crowd:,}",
        states.fresh_and_again(partial(states.expect_attached, fleet=wanted, by_name=True)),
        _contenders(wanted, steps=2),
        arrange,
    ).without("prefix", "async", "opentofu", "threads")


def _contenders(wanted, steps):
    def loops(collection):
        return [looped("volume", volumes(wanted), collection), looped("server_volume", attachments(wanted), collection)]

    lists = [listed("volume", volumes=volumes(wanted)), listed("server_volume", attachments=attachments(wanted))]
    in_async = [task for loop in loops(PEER) for task in in_background(loop)]
    return {
        "ours": lambda trial: [trial.playbook(*lists)] * steps,
        "prefix": lambda trial: [trial.playbook(*loops(OURS))] * steps,
        "loop": lambda trial: [trial.playbook(*loops(PEER))] * steps,
        "async": lambda trial: [trial.playbook(*in_async)] * steps,
        "opentofu": lambda trial: [opentofu.apply(trial, wanted)] * steps,
        "threads": lambda trial: [trial.bare("fleet", trial.write(wanted))] * steps,
    }
