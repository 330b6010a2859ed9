"""Mutants of the contest for a name."""

import math

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.records import Server
from ansible_collections.stowage.openstack.plugins.module_utils._operations import claim, lease
from ansible_collections.stowage.openstack.plugins.module_utils._operations.volume import plan as volume_plan
from ansible_collections.stowage.openstack.plugins.module_utils._operations.volume.job import VolumeJob

_Contest = claim.Contest
_next_move = claim.next_move


def no_second_listing(patch):
    look = _Contest._look

    async def commit_blindly(contest):
        if not contest.mine or contest._committed:
            return await look(contest)
        contest._listed_at = claim.now()
        return claim.Commit(await contest._name.get(min(contest.mine)))

    patch(_Contest, "_look", commit_blindly)


def no_look_after_a_lost_reply(patch):
    decide = _Contest._decide

    async def send_again(contest, unclear=None):
        if unclear:
            contest._token += "-again"
            raise unclear
        return await decide(contest)

    patch(_Contest, "_decide", send_again)


def no_wait_for_a_late_create(patch):
    patch(claim, "time_to_look", lambda _unclear: 0)


def delete_without_rename(patch):
    act = _Contest._act_on_listing

    async def delete_instead(contest, write):
        if "name" not in write.keywords:
            return await act(contest, write)
        contest._lost_name = contest._name.text
        return await contest._discard_withdrawn()

    patch(_Contest, "_act_on_listing", delete_instead)


def yielding_at_any_time(patch):
    patch(claim, "next_move", lambda *seen, **facts: _next_move(*seen, **facts | {"may_yield": True}))


def no_lease(patch):
    patch(claim, "next_move", lambda *seen, **facts: _next_move(*seen, **facts | {"is_lease_over": True}))


def endless_lease(patch):
    patch(claim, "next_move", lambda *seen, **facts: _next_move(*seen, **facts | {"is_lease_over": False}))


def acting_on_an_old_listing(patch):
    act = _Contest._act_on_listing

    def act_anyway(contest, write):
        contest._listed_at = claim.now()
        return act(contest, write)

    patch(_Contest, "_act_on_listing", act_anyway)


def no_second_chance_after_quota(patch):
    patch(_Contest, "_second_chance", lambda _contest, failure: failure)


def lease_for_the_long_dead(patch):
    patch(lease, "LONG_DEAD", math.inf)


def updating_a_server_that_has_no_host(patch):
    patch(Server, "takes_updates", True)


def committing_blindly_after_a_write_back(patch):
    find = VolumeJob._find

    def find_by_id(job):
        # Only during a restore does the job follow a claim by its id.
        job._is_restoring = True
        return find(job)

    patch(VolumeJob, "_find", find_by_id)


def leaving_a_claim_that_was_written_back(patch):
    committing_blindly_after_a_write_back(patch)
    patch(volume_plan, "PREFIX", "unused:")
    patch(volume_plan, "CLAIM", "stowage:unused")
