"""What names and retention count on in Train's snapshots and backups."""

import openstack
import pytest

from tests.integration.states import copies, take


@pytest.mark.parametrize("noun", ["snapshot", "backup"])
def test_slow_copy_ends_with_the_users_description_and_metadata(stowage, project, noun):
    project.volume("v")
    project.knobs(**{f"{noun}_s": 4})
    getattr(stowage.converging, f"volume_{noun}")(volume="v", name="c", description="mine", metadata={"a": "b"})
    (copy,) = copies(project, noun)
    users = {key: value for key, value in copy["metadata"].items() if not key.startswith("stowage:")}
    assert (copy["name"], copy["description"], users) == ("c", "mine", {"a": "b"})


@pytest.mark.parametrize("noun", ["snapshot", "backup"])
def test_copy_is_shaped_as_the_sdk_shapes_it(stowage, project, noun):
    project.volume("v")
    copy = getattr(stowage, f"volume_{noun}")(volume="v", name="c")[noun]
    with openstack.connect(**project.cloud) as connection:
        assert copy == getattr(connection.block_storage, f"get_{noun}")(copy["id"]).to_dict(computed=False)


def test_backup_of_a_snapshot_is_as_old_as_the_snapshot(project):
    volume = project.volume("v")
    snapshot = take(project, "snapshot", volume)
    project.age(snapshot, days=90)
    take(project, "backup", volume, snapshot_id=snapshot)
    assert copies(project, "backup")[0]["data_timestamp"] == copies(project, "snapshot")[0]["created_at"]
