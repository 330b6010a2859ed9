from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.records import Action
from ansible_collections.stowage.openstack.plugins.module_utils._operations.cleanup.brief_use import (
    spanning,
    spans_of_use,
)
from tests.unit.things import ago, seeded, volume

TAKES, GIVES_BACK = ["create", "attach_volume"], ["detach_volume", "delete"]
seconds = st.integers(0, 12)
histories = st.lists(st.lists(st.tuples(seconds, st.sampled_from([*TAKES, *GIVES_BACK, "reboot"]))), max_size=3)


@seeded
@given(histories, seconds, seconds)
def test_a_volume_may_have_been_used_if_one_server_took_and_gave_back_during_its_life(histories, created, age):
    subject = volume(created_at=ago(seconds=-created), updated_at=ago(seconds=-created - age))
    spans = [
        span
        for history in histories
        for span in spans_of_use(Action({"action": name, "start_time": ago(seconds=-at)}) for at, name in history)
    ]
    expected = any(
        created <= start <= end <= created + age and first in TAKES and second in GIVES_BACK
        for history in histories
        for start, first in history
        for end, second in history
    )
    assert spanning([subject], spans) == ({subject.id} if expected else set())
