import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.microversions import Service
from ansible_collections.stowage.openstack.plugins.module_utils._cloud.refusals import interpret
from ansible_collections.stowage.openstack.plugins.module_utils._cloud.wire import Reply


@pytest.mark.parametrize(
    ("status", "text", "meaning"),
    [
        (
            400,
            "Volume V status must be available or downloading to reserve, but the current status is creating.",
            "Transient busy",
        ),
        (400, "Invalid volume: volume V is already attached to instances: S", "Transient busy"),
        (400, "Unable to detach volume. Volume status must be 'in-use'", "Transient busy"),
        (400, "Originating backup status must be one of available values", "Transient busy"),
        (409, "Cannot 'attach_volume' instance S while it is in vm_state building", "Transient busy"),
        (409, "Cannot 'attach_volume' instance S while it is in task_state resize_prep", "Transient busy"),
        (429, "slow down", "Transient rate_limited"),
        (409, "Cannot 'attach_volume' instance S while it is in vm_state rescued", "Failure needs_a_person"),
        (409, "Instance S is locked", "Failure server_locked"),
        (400, "Volume attachments can not be created if the volume is in an error state.", "Failure resource_error"),
        (400, "Instance S and volume V are not in the same availability_zone.", "Failure wrong_zone"),
        (403, "The maximum allowed number of disk devices (26) to attach to a single instance", "Failure disk_limit"),
        (
            413,
            "VolumeLimitExceeded: Maximum number of volumes allowed (1) exceeded for quota 'volumes'.",
            "Failure quota_exceeded",
        ),
        (403, "Quota exceeded for cores: Requested 1, but already used 2 of 2 cores", "Failure quota_exceeded"),
        (403, "Policy doesn't allow it", "Failure forbidden"),
        (400, "Cannot detach a root device volume", "Failure refused"),
        (500, "Unexpected API Error", "Unclear cloud_unavailable"),
        (404, "a gateway's", "Unclear cloud_unavailable"),
    ],
)
def test_meaning(status, text, meaning):
    failure = interpret(Service.NOVA, Reply(status, {"fault": {"message": text}}, "req-1"))
    assert (f"{type(failure).__name__} {failure.code.name.lower()}", failure.request_id) == (meaning, "req-1")
    assert text.rstrip(".") in failure.cause


def test_only_the_services_own_404_means_absent():
    assert type(interpret(Service.CINDER, Reply(404, {"itemNotFound": {"message": "no"}}))).__name__ == "Missing"


def test_413_with_a_time_to_wait_is_a_rate_limit():
    assert (
        interpret(Service.CINDER, Reply(413, {"overLimit": {"message": "rate-limited"}}, retry_after=3)).retry_after
        == 3
    )


@pytest.mark.parametrize(("status", "may_act_later"), [(500, False), (502, True), (503, False), (504, True)])
def test_a_gateway_that_gave_up_leaves_the_request_running(status, may_act_later):
    assert interpret(Service.CINDER, Reply(status)).may_act_later is may_act_later
