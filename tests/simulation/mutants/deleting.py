"""Mutants of retention, cleanup and the undoing of a boot, which delete without proof or report it falsely."""

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.records import Copy
from ansible_collections.stowage.openstack.plugins.module_utils._operations.boot import job as boot_job
from ansible_collections.stowage.openstack.plugins.module_utils._operations.boot import plan as boot_plan
from ansible_collections.stowage.openstack.plugins.module_utils._operations.boot import undo
from ansible_collections.stowage.openstack.plugins.module_utils._operations.cleanup import brief_use, proof
from ansible_collections.stowage.openstack.plugins.module_utils._operations.cleanup import module as cleanup
from ansible_collections.stowage.openstack.plugins.module_utils._operations.cleanup import plan as cleanup_plan
from ansible_collections.stowage.openstack.plugins.module_utils._operations.copies import job as copy_job
from ansible_collections.stowage.openstack.plugins.module_utils._operations.copies import name as copy_name
from ansible_collections.stowage.openstack.plugins.module_utils._operations.copies import retention


def counting_claims_as_members(patch):
    def members(copies, series):
        return retention.newest_first(copy for copy in copies if copy.series == series and copy.is_good)

    patch(retention, "good_members", members)


def age_of_the_copy_not_of_its_data(patch):
    patch(Copy, "taken_at", Copy.created_at)


def ignoring_the_shared_image(patch):
    for module in (retention, copy_name):
        patch(module, "endangered_by", lambda _doomed, _backups: None)


def reporting_every_try_as_pruned(patch):
    patch(copy_job.CopyJob, "pruned", property(lambda job: list(job._pruner.tried.values())))


def ignoring_novas_history(patch):
    patch(brief_use, "spans_of_use", lambda _actions: [])


def taking_any_error_for_a_failed_creation(patch):
    patch(proof.Proofs, "of_failure", lambda _proofs, volume: "It is in error." if volume.status == "error" else None)


def trusting_the_survey(patch):
    patch(cleanup_plan, "has_changed", lambda _verdict, _seen: False)


def reporting_every_try_as_deleted(patch):
    outcome = cleanup._outcome
    patch(cleanup, "_outcome", lambda job: "deleted" if job.has_sent_delete else outcome(job))


def flagging_volumes_at_boot(patch):
    patch(boot_plan, "_flag_at_boot", lambda disk, _offer: bool(disk.wish.delete_on_termination))


def removing_every_reservation_without_a_server(patch):
    async def send(job, request, token):
        try:
            return await send_with_proof(job, request, token)
        except boot_job.Failure:
            records = await undo._records(job.tracker, request.volume_ids)
            await undo._remove(
                job.tracker, [each for each in records if not await undo._has_a_server(job.tracker, each)]
            )
            raise

    send_with_proof = boot_job.BootJob._send
    patch(boot_job.BootJob, "_send", send)


def removing_no_reservation(patch):
    async def do_nothing(_item, _records):
        pass

    patch(undo, "_remove", do_nothing)
