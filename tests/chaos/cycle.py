"""One volume's life. Each step is run until it succeeds, and each success is checked against the services."""

from functools import partial

from tests.chaos.faults import API_TIMEOUT, IN_THE_CLOUD
from tests.integration.client import Client, at_once

_MOST_RUNS = 8
_CODES_WITH_A_CAUSE = {"cloud_unavailable", "busy", "rate_limited", "timeout", "rolled_back", "resource_error"}


class Breach(Exception):
    pass


class Cycle:
    def __init__(self, project, name, servers, random):
        self.name = name
        self.knobs = random.choice(IN_THE_CLOUD) if random.random() < 0.2 else {}
        self.ends = []
        """For each task, "succeeded" or its failure's code."""
        self.breach = None
        self._project = project
        self._servers = random.sample(servers, random.choice((1, 1, 1, 2)))
        self._rivals = random.choice((1, 1, 2))

    def run(self):
        self._project.knobs(**self.knobs)
        try:
            volume_id = self._provide()
            for state in ("present", "absent"):
                at_once(*(partial(self._attachment, server, volume_id, state) for server in self._servers))
            self._delete()
        except Breach as breach:
            self.breach = f"{self.name}: {breach}"
        return self

    def _provide(self):
        for _ in range(_MOST_RUNS):
            ids = at_once(*[self._create] * self._rivals)
            if None not in ids:
                found = self._ids_with_the_name()
                _expect(found == set(ids) == {ids[0]}, f"duplicate: the rivals got {ids}, and the cloud has {found}")
                return ids[0]
            self._delete()  # the cure for a volume in error
        raise Breach("the volume ends in error every time")

    def _create(self):
        wish = {"name": self.name, "size": 1, "volume_type": "multiattach" if len(self._servers) > 1 else None}
        result = self._converge("volume", wish, final_code="resource_error")
        if result.get("failed"):
            return None
        volume_id = result["volume"]["id"]
        found = self._project.show_volume(volume_id)
        is_true = found and (found["name"], found["status"], found["metadata"]) == (self.name, "available", {})
        _expect(is_true, f"false success: {volume_id} was returned, and is {found}")
        return volume_id

    def _attachment(self, server_id, volume_id, state):
        self._converge("server_volume", {"server": server_id, "volume": self.name, "state": state})
        in_cinder = server_id in (held["server_id"] for held in self._project.show_volume(volume_id)["attachments"])
        in_nova = volume_id in volumes_on(self._project, server_id)
        is_true = in_cinder == in_nova == (state == "present")
        _expect(is_true, f"false success: reported {state} on {server_id}; Cinder: {in_cinder}, Nova: {in_nova}")

    def _delete(self):
        self._converge("volume", {"name": self.name, "state": "absent"})
        left = self._ids_with_the_name()
        _expect(not left, f"false success: reported absent, and the cloud has {left}")

    def _converge(self, module, arguments, final_code=None):
        task = getattr(Client(self._project).regardless, module)
        for _ in range(_MOST_RUNS):
            result = task(api_timeout=API_TIMEOUT, timeout=300, **arguments)
            code = result["failures"][0]["code"] if result.get("failed") else None
            self.ends.append(code or "succeeded")
            if code in (None, final_code):
                return result
            _expect(code in _CODES_WITH_A_CAUSE, f"failure without a cause: {code}: {result['msg']}")
        raise Breach(f"not converged after {_MOST_RUNS} runs: {result['msg']}")

    def _ids_with_the_name(self):
        return {volume["id"] for volume in self._project.volumes(self.name)}


def volumes_on(project, server_id):
    return [each["id"] for each in project.show_server(server_id)["os-extended-volumes:volumes_attached"]]


def _expect(is_true, breach):
    if not is_true:
        raise Breach(breach)
