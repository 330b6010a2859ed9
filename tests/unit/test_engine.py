"""The wait loop, the pool and the shared reads, on a virtual clock."""

import asyncio
import itertools

import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._clock import now
from ansible_collections.stowage.openstack.plugins.module_utils._cloud.cloud import Cloud
from ansible_collections.stowage.openstack.plugins.module_utils._cloud.wire import Reply
from ansible_collections.stowage.openstack.plugins.module_utils._engine.context import TaskContext
from ansible_collections.stowage.openstack.plugins.module_utils._engine.job import Job, Plan
from ansible_collections.stowage.openstack.plugins.module_utils._engine.report import report
from ansible_collections.stowage.openstack.plugins.module_utils._engine.scheduler import carry_out
from ansible_collections.stowage.openstack.plugins.module_utils._engine.tracker import Pending, Tracker
from ansible_collections.stowage.openstack.plugins.module_utils._errors import Code, Transient
from tests.simulation import loop
from tests.unit.things import id_of, offer, volume


def a_run(cloud=None, **options):
    return TaskContext({"timeout": 600, "wait": True, "concurrency": 20} | options, cloud)


@pytest.mark.parametrize(("jobs", "most_polls_in_15_s"), [(1, 23), (2, 30), (20, 26)])
def test_a_wait_ends_within_half_a_second_or_15_percent_and_backs_off(jobs, most_polls_in_15_s):
    async def polls():
        moments = []

        async def observe():
            moments.append(now() - began)

        began, context = now(), a_run()
        context.jobs_under_way = jobs
        await Tracker(context, "wait").wait(observe, lambda _seen: Pending("ever") if moments[-1] < 600 else None)
        return moments

    moments = loop.run(polls())
    assert all(later - earlier <= max(0.5, 0.15 * earlier) for earlier, later in itertools.pairwise([0, *moments]))
    assert len(moments) < 110
    assert sum(moment < 15 for moment in moments) <= most_polls_in_15_s


class Chore(Job):
    """Its one step takes `seconds` in the cloud."""

    def __init__(self, run, seconds, does=lambda: None):
        super().__init__(run, "do it", "chore")
        self.seconds, self.does, self.began = seconds, does, None

    async def observe(self):
        return self.began is not None and now() - self.began >= self.seconds

    def plan(self, seen):
        return Plan(True, () if seen else ("work",))

    async def apply(self, step, seen):
        self.does()
        self.began, self.tracker.changes = now(), [step]
        return lambda is_done: None if is_done else Pending("the chore")

    def view(self, seen):
        return {}


def test_timeout_counts_from_each_items_turn_and_a_bug_in_one_spares_the_others():
    async def main():
        run = a_run(timeout=10, concurrency=2)
        jobs = [Chore(run, 99), Chore(run, 1, does=lambda: 1 / 0), *(Chore(run, 8) for _number in range(6))]
        await carry_out(run, jobs)
        return report(run, jobs, {}, is_single=False), [job.began for job in jobs[2:]]

    result, starts = loop.run(main())
    assert [outcome["code"] for outcome in result["outcomes"]] == ["timeout", "internal_error", *[None] * 6]
    assert "ZeroDivisionError" in result["traceback"]
    assert starts == sorted(starts)
    assert all(third - first >= 8 for first, third in zip(starts, starts[2:], strict=False))


def test_busy_with_nothing_going_on_is_given_up_long_before_the_timeout():
    def refuse():
        raise Transient(Code.BUSY, "it is busy")

    async def main():
        run = a_run()
        job = Chore(run, 1, does=refuse)
        await carry_out(run, [job])
        return job.tracker.failure.code, now() - run.began < 45

    assert loop.run(main()) == (Code.BUSY, True)


class Listings:
    def __init__(self, size):
        self.rows = [volume(str(number)).json for number in range(size)]
        self.requests = self.rows_sent = 0

    async def offer(self, _service):
        return offer("3.71")

    async def send(self, request):
        query = request.query
        rows = [row for row in self.rows if query.get("name") in (None, row["name"])]
        start = [row["id"] for row in rows].index(query["marker"]) + 1 if "marker" in query else 0
        page = rows[start : start + min(int(query.get("limit", 1000)), 1000)]
        self.requests, self.rows_sent = self.requests + 1, self.rows_sent + len(page)
        return Reply(200, {"volumes": page, "volumes_links": [{"rel": "next"}] * (start + len(page) < len(rows))})


@pytest.mark.parametrize(
    ("project", "asked", "requests", "rows"),
    [(10_000, 3, 3, 3), (10_000, 20, 21, 820), (100, 20, 1, 100), (2_500, 200, 3, 2_500)],
)
def test_reads_are_chosen_by_cost(project, asked, requests, rows):
    async def main():
        volumes = Cloud(cloud).cinder.volumes
        return await asyncio.gather(*(volumes.find(str(number)) for number in range(asked)))

    cloud = Listings(project)
    assert [found.id for found in loop.run(main())] == [id_of(number) for number in range(asked)]
    assert (cloud.requests, cloud.rows_sent) == (requests, rows)
