"""Rate limits, gateway errors, stalls, expiring tokens, and listings that can't be trusted."""

import pytest

from tests.integration.states import held_by, reserve_for_nobody

LISTING = {"method": "GET", "path": "/volumes/detail"}


@pytest.mark.parametrize(
    "fault",
    [{"status": 429, "retry_after": 1}, {"status": 502}, {"lose_reply": "reset"}, {"status": 404}],
    ids=["rate limit", "gateway error", "reset", "gateway's 404"],
)
def test_every_kind_of_read_survives_a_fault(stowage, project, fault):
    server = project.server("s")
    paths = ("/volume/v3/?$", "/compute/v2.1/?$", "/types", "/volumes/detail", "/volumes/[0-9a-f-]{36}$", "/servers/")
    rules = [project.inject(method="GET", path=path, times=1, **fault) for path in paths]
    volume = stowage.volume(name="v", size=1, volume_type="multiattach")["volume"]["id"]
    stowage.server_volume(server="s", volume="v")
    assert held_by(project, volume) == {server}
    assert [rule.hits for rule in rules] == [1] * len(rules)
    assert len(project.volumes()) == 1


def test_login_survives_a_gateway_error(stowage, project):
    rule = project.inject(path="/auth/tokens", times=2, status=503)
    assert (stowage.volume_info()["volumes"], rule.hits) == ([], 2)


def test_retry_after_is_honoured(stowage, project):
    project.inject(**LISTING, times=1, status=429, retry_after=2)
    stowage.volume_info()
    first, second = (call.at for call in project.calls if "/volumes/detail" in call.path)
    assert second - first >= 2


def test_stalled_read_is_given_up_and_sent_again(stowage, project):
    project.volume("v")
    project.inject(**LISTING, times=1, lose_reply=100)
    assert len(stowage.volume_info(api_timeout=3)["volumes"]) == 1


def test_token_that_stops_working_is_renewed(stowage, project):
    project.inject(method="POST", path="/volumes$", times=1, status=401)
    stowage.volume(name="v", size=1)
    assert (len(project.logins), len(project.volumes())) == (2, 1)


@pytest.mark.parametrize(
    "fault",
    [{"status": 500}, {"status": 404}, {"status": 200, "body": {"portal": "log in"}}],
    ids=["500", "404", "something else"],
)
def test_failed_listing_is_never_absence(stowage, project, fault):
    project.volume("v")
    project.inject(**LISTING, **fault)
    stowage.refusing("cloud_unavailable").volume(name="v", size=1, timeout=5)
    stowage.refusing("cloud_unavailable").volume(name="v", state="absent", timeout=5)


def test_listing_that_fails_halfway_is_never_absence(stowage, project):
    for name in "vabc":
        project.volume(name, wait=False)
    project.inject(**LISTING, drop_query=["name"], page_size=2)
    project.inject(path="marker=", status=500)
    stowage.refusing("cloud_unavailable").volume(name="v", size=1, timeout=5)


def test_listing_starts_again_when_its_marker_is_gone(stowage, project):
    ids = [project.volume(name) for name in "abcd"]
    project.inject(**LISTING, page_size=2)
    project.inject(path="marker=", times=1, status=404, body={"itemNotFound": {"message": "Marker not found"}})
    assert sorted(volume["id"] for volume in stowage.volume_info()["volumes"]) == sorted(ids)


def test_attachment_records_are_paged_though_cinder_gives_no_link(stowage, project):
    holders = {name: [reserve_for_nobody(project, project.volume(name))["instance"]] for name in "abcde"}
    project.inject(method="GET", path="/attachments", page_size=2)
    assert {volume["name"]: volume["holders"] for volume in stowage.volume_info()["volumes"]} == holders


def test_ignored_name_filter_matches_nothing_else(stowage, project):
    other = project.volume("other")
    project.inject(**LISTING, drop_query=["name"], page_size=1)
    assert stowage.converging.volume(name="v", size=1)["volume"]["id"] != other
    stowage.converging.volume(name="v", state="absent")
    assert [volume["id"] for volume in project.volumes()] == [other]


def test_outage_during_a_wait_is_ridden_out(stowage, project):
    rule = project.inject(method="GET", path="/volumes/[0-9a-f-]{36}$", times=8, status=503)
    assert (stowage.volume(name="v", size=1)["volume"]["status"], rule.hits) == ("available", 8)


def test_few_items_do_not_list_a_large_project_and_many_share_a_listing(stowage, project):
    project.bulk_volumes(300)
    stowage.volume(size=1, volumes=["a", "b", "c"])
    assert all("name=" in call.path for call in project.calls if "/volumes/detail" in call.path)

    names = [volume["name"] for volume in project.volumes()[:40]]
    project.calls.clear()
    assert not stowage.volume(volumes=names)["changed"]
    assert len([call for call in project.calls if "/volumes" in call.path]) == 1
