import pytest
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.microversions import (
    Feature,
    Offer,
    Service,
    Version,
)
from ansible_collections.stowage.openstack.plugins.module_utils._errors import Code
from tests.unit.things import failure_of, offer, seeded


def fits(feature, version):
    return feature.lowest <= version <= (feature.highest or version)


@st.composite
def choices(draw):
    service, major = draw(st.sampled_from([(Service.NOVA, 2), (Service.CINDER, 3)]))
    features = st.lists(st.sampled_from([feature for feature in Feature if feature.service is service]), unique=True)
    lowest, highest = sorted((draw(st.sampled_from([1, 1, 1, 50, 101])), draw(st.integers(1, 110))))
    return Offer(Version(major, lowest), Version(major, highest)), draw(features), draw(features)


@seeded
@given(choices())
def test_the_version_satisfies_every_need_or_the_error_names_one_that_cannot_be_met(choice):
    offered, needs, wants = choice
    versions = [
        Version(offered.lowest.major, minor) for minor in range(offered.lowest.minor, offered.highest.minor + 1)
    ]
    if possible := [version for version in versions if all(fits(feature, version) for feature in needs)]:
        assert offered.pick(needs) == possible[0]
        assert offered.pick(needs, wants) in possible
    else:
        failure = failure_of(offered.pick, needs, wants)
        (named,) = [feature for feature in needs if failure.cause.startswith(f"{feature.description} needs")]
        assert failure.code is Code.UNSUPPORTED
        assert not any(fits(named, version) for version in versions)
        assert all(str(part) in failure.cause for part in (named.lowest, named.release, offered.highest))


@pytest.mark.parametrize(
    ("highest", "needs", "wants", "picked"),
    [
        ("2.104", [], [], "2.1"),
        ("2.104", [Feature.MULTIATTACH, Feature.ATTACH_TAG], [], "2.60"),
        ("2.104", [Feature.ATTACH_REFUSALS], [Feature.SHELVED_ATTACH], "2.20"),
        ("2.25", [], [Feature.ACTION_EVENTS, Feature.DELETED_SERVER_ACTIONS], "2.21"),
        ("3.9", [], [Feature.VOLUME_GROUPS], "3.0"),
    ],
)
def test_picks(highest, needs, wants, picked):
    assert str(offer(highest).pick(needs, wants)) == picked
