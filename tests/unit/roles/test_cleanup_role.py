import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._errors import Failure
from ansible_collections.stowage.openstack.plugins.plugin_utils._roles.cleanup import list_orphans
from tests.unit.roles.plays import described

A, B = (f"00000000-0000-4000-8000-00000000000{last}" for last in "ab")


@pytest.mark.parametrize(
    ("variables", "options"),
    [
        ({"orphan_ids": [A, B]}, {"volumes": [A, B]}),
        ({"orphan_ids": f"{A},{B}", "cleanup_volumes": B.upper()}, {"volumes": [B]}),
        ({"orphan_ids": [A], "cleanup_volumes": []}, {"volumes": []}),
        ({"orphan_ids": None, "cleanup_whole_project": "yes"}, {"volumes": [], "whole_project": True}),
        ({"orphan_ids": "", "orphan_kinds": "", "cleanup_min_age": ""}, {"volumes": [], "kinds": []}),
        ({"orphan_ids": [], "orphan_kinds": ["failed"], "cleanup_kinds": ""}, {"volumes": [], "kinds": ["failed"]}),
        ({"orphan_ids": [], "orphan_kinds": ["failed"], "cleanup_kinds": "unattached"}, {"volumes": [], "kinds": []}),
        (
            {"orphan_ids": [], "orphan_summary": {"as_of": "2027-01-01T00:00:00Z"}},
            {"volumes": [], "idle_since": "2027-01-01T00:00:00+00:00"},
        ),
    ],
)
def test_variables_only_narrow_a_proposal(variables, options):
    assert described("cleanup", **variables)["cleanup"]["options"] == options


@pytest.mark.parametrize("scope", ["name_pattern", "metadata", "volumes"])
@pytest.mark.parametrize("blank", [None, "", " \n"])
def test_a_blank_scope_is_an_error_beside_a_wider_one(scope, blank):
    with pytest.raises(Failure, match=f"`stowage_cleanup_{scope}` is blank"):
        described("cleanup", cleanup_whole_project=True, **{f"cleanup_{scope}": blank})


def test_a_preview_of_a_cleanup_says_nowhere_that_it_deleted():
    orphan = {"id": A, "name": "a\nDeleted: 9", "size": 2, "kind": "failed", "idle_days": 3.0, "evidence": "It failed."}
    result = {"deleted": [orphan], "repaired": [], "marked": [], "kept": [], "summary": {"deleted": {"count": 1}}}
    listing = list_orphans({}, result, is_check=True)
    assert listing["lines"][1:] == [
        "Would be deleted: 1, with 2 GiB",
        f"  {A} 'a\\nDeleted: 9', 2 GiB, failed, idle for 3.0 days. It failed.",
    ]
    assert "deleted" not in listing["totals"]
