"""What all cycles share. Each step is run until it succeeds, and each success is checked against the services."""

import contextlib
import re
from functools import partial
from random import Random

from tests.chaos.faults import API_TIMEOUT
from tests.integration.client import Client, at_once
from tests.production.data import scribble
from tools.sandbox import Unsupported

MOST_RUNS = 8
_CODES_WITH_A_CAUSE = {"cloud_unavailable", "busy", "rate_limited", "timeout", "rolled_back", "resource_error"}
_LOSER = re.compile(r"(Volume|Snapshot|Backup) (\S+) lost a race")


class Breach(Exception):
    pass


class Cycle:
    """A subclass has `live`, which leaves nothing behind, and the `failures` that it may order inside the cloud."""

    failures = ()
    failure_rate = 0.4
    codes_with_a_cause = frozenset(_CODES_WITH_A_CAUSE)

    def __init__(self, name, seed):
        self.name = name
        self.random = Random(seed)
        self.knobs = self.random.choice(self.failures) if self.random.random() < self.failure_rate else {}
        self.ends = []
        """For each task, its module, and "succeeded" or its failure's code."""
        self.checksums_compared = 0
        self.losers = []
        """The noun and id of each twin that the cloud wouldn't delete, and that a task warned of."""
        self.breach = None
        self.project = None

    def run(self, project):
        self.project = project
        try:
            self.live()
        except (Breach, AssertionError) as breach:  # the client asserts what holds for every result
            self.breach = f"{self.name} (project {project.id}, {self.knobs or 'no failure ordered'}): {breach}"

    def order_failure(self):
        self.project.knobs(**self.knobs)

    def converge(self, module, final_code=None, **arguments):
        """Run a task until it succeeds or fails with `final_code`, and return its last result."""
        task = getattr(Client(self.project).regardless, module)
        timeouts = 0
        for _ in range(MOST_RUNS):
            result = task(api_timeout=API_TIMEOUT, timeout=600, **arguments)
            code = result["failures"][0]["code"] if result.get("failed") else None
            self.ends.append((module, code or "succeeded"))
            self.losers += _LOSER.findall(" ".join(result.get("warnings", ())))
            self.judge_any(result)
            if code in (None, final_code):
                return result
            expect(code in self.codes_with_a_cause, f"failure without a cause: {code}: {result['msg']}")
            timeouts += code == "timeout"
            expect(timeouts < 2, f"stuck: {result['msg']}")
        raise Breach(f"not converged after {MOST_RUNS} runs: {result['msg']}")

    def judge_any(self, result):
        """Check what must be true of every result, also of one that failed."""

    def make(self, module, rivals, identity, **options):
        """Have rivals make one thing at once, and return their results. The cure for one in error is to delete it."""
        for _ in range(MOST_RUNS):
            results = at_once(*[partial(self.converge, module, "resource_error", **identity, **options)] * rivals)
            if not any(result.get("failed") for result in results):
                return results
            self.converge(module, **identity, state="absent")
        raise Breach(f"{identity} ends in error every time")

    def delete_losers(self):
        """Do as the reader of those warnings would."""
        while self.losers:
            noun, loser_id = self.losers.pop()
            self.converge("volume" if noun == "Volume" else f"volume_{noun.lower()}", name=loser_id, state="absent")

    def delete_volume(self, name):
        self.delete_losers()
        self.converge("volume", name=name, state="absent")
        left = [volume["id"] for volume in self.project.volumes(name)]
        expect(not left, f"false success: {name} was reported absent, and the cloud has {left}")

    def fill(self, volume_id):
        """Change the volume's bytes and return their checksum, or None where volumes hold no bytes."""
        with contextlib.suppress(Unsupported):
            return scribble(self.project, volume_id, self.random.getrandbits(32))

    def expect_intact(self, volume_id, checksum):
        expect(self.project.show_volume(volume_id), f"loss: volume {volume_id} is gone")
        if checksum:
            self.checksums_compared += 1
            expect(self.project.checksum(volume_id) == checksum, f"loss: volume {volume_id} has other bytes")

    def expect_to_restore(self, checksum, **source):
        name = f"{self.name}-restored"
        (result,) = self.make("volume", 1, {"name": name}, **source)
        self.expect_intact(result["volume"]["id"], checksum)
        self.delete_volume(name)

    def expect_attached(self, server_id, volume_id, is_attached=True):
        in_cinder = server_id in (held["server_id"] for held in self.project.show_volume(volume_id)["attachments"])
        in_nova = volume_id in volumes_on(self.project, server_id)
        expect(
            in_cinder == in_nova == is_attached,
            f"false success: {volume_id} on {server_id}: reported {is_attached}, Cinder {in_cinder}, Nova {in_nova}",
        )


def volumes_on(project, server_id):
    return {each["id"] for each in project.show_server(server_id)["os-extended-volumes:volumes_attached"]}


def expect(is_true, breach):
    if not is_true:
        raise Breach(breach)


def expect_one(returned, found):
    """Rivals were given the ids `returned`, and the cloud has the resources `found` under that name."""
    ids = [each["id"] for each in found]
    expect(len(ids) == 1 and set(returned) == set(ids), f"duplicate: rivals got {returned}, and the cloud has {ids}")
    return found[0]
