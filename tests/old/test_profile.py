"""The profile runs Train itself, and the shared drivers fit it."""

import pytest


@pytest.mark.parametrize(("service", "highest", "beyond"), [("compute", "2.79", "2.80"), ("volume", "3.59", "3.60")])
def test_versions_end_where_trains_do(project, service, highest, beyond):
    answers = [project.api.get(service, "/limits", version=version, check=False) for version in (highest, beyond)]
    assert [answer.status_code for answer in answers] == [200, 406]


def test_hypervisor_hears_of_a_grown_disk(stowage, project):
    server, volume = project.server("s"), project.volume("v")
    project.attach(server, volume)
    events = []
    project.hypervisor(lambda *event, **keywords: events.append((*event, keywords)))
    stowage.volume(name="v", size=2)
    assert events == [("extend", server, volume, {"size": 2})]
