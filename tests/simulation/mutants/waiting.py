"""Mutants that judge too early, or wait for ever."""

from ansible_collections.stowage.openstack.plugins.module_utils._engine import tracker
from ansible_collections.stowage.openstack.plugins.module_utils._operations.attachment import job as attachment_job
from ansible_collections.stowage.openstack.plugins.module_utils._operations.attachment.steps import IN_TRANSIT


def _until_at_rest(seen):
    return tracker.Pending("the volume to come to rest") if seen.volume.status in IN_TRANSIT else None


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


def unclear_write_as_no_change(patch):
    write = tracker.Tracker.write

    async def count_only_success(self, request):
        try:
            return await write(self, request)
        except tracker.Unclear:
            self.changes.pop()
            raise

    patch(tracker.Tracker, "write", count_only_success)


def no_deadline(patch):
    patch(tracker, "within", lambda _seconds, work: work)
