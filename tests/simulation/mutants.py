"""The engine with one step taken out, to show that the simulation notices. Each is a function of `setattr`."""

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.records import Volume
from ansible_collections.stowage.openstack.plugins.module_utils._engine import item
from ansible_collections.stowage.openstack.plugins.module_utils._operations import claim
from ansible_collections.stowage.openstack.plugins.module_utils._operations.attachment import job as attachment_job
from ansible_collections.stowage.openstack.plugins.module_utils._operations.attachment.steps import IN_TRANSIT

_Contest = claim.Contest
_next_move = claim.next_move


def no_second_listing(patch):
    look = _Contest._look

    async def commit_blindly(contest):
        if not contest.mine or contest._committed:
            return await look(contest)
        contest._listed_at = claim.now()
        return claim.Commit(Volume({"id": min(contest.mine)}))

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


def _until_at_rest(seen):
    return item.Pending("the volume to come to rest") if seen.volume.status in IN_TRANSIT else None


def trusting_the_status_for_attach(patch):
    """Which ends `in-use` also when a shared volume's attach is rolled back."""
    plan = attachment_job.AttachmentJob.plan

    def plan_by_status(job, seen):
        is_done = job.wish.is_present and job._request_id and seen.volume.status == "in-use"
        return attachment_job.AttachmentPlan(seen) if is_done else plan(job, seen)

    patch(attachment_job, "judge_attach", _until_at_rest)
    patch(attachment_job.AttachmentJob, "plan", plan_by_status)


def trusting_cinder_for_detach(patch):
    plan = attachment_job.AttachmentJob.plan

    def plan_by_cinder(job, seen):
        is_done = not (job.wish.is_present or seen.cinder_lists)
        return attachment_job.AttachmentPlan(seen) if is_done else plan(job, seen)

    patch(attachment_job, "judge_detach", _until_at_rest)
    patch(attachment_job.AttachmentJob, "plan", plan_by_cinder)


def no_deadline(patch):
    patch(item, "within", lambda _seconds, work: work)
