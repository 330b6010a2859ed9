"""A stand-in for AWX's API that stores what it is sent, so that the real modules of awx.awx can run."""

import json
import threading
from collections import defaultdict
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

_TEMPLATES = ("job_templates", "workflow_job_templates")


class Store:
    def __init__(self):
        self._objects = {}
        self.surveys = {}
        self.links = defaultdict(list)
        """From an object's id and a relation's name to ids."""
        self.writes = 0

    def add(self, kind, /, **fields):
        number = len(self._objects) + 1
        url = f"/api/v2/{kind}/{number}/"
        own = {"id": number, "url": url, "type": kind[:-1], "scm_revision": ""}
        self._objects[number] = (
            kind,
            {"summary_fields": {}} | fields | own | {"related": {"survey_spec": f"{url}survey_spec/"}},
        )
        return self[number]

    def __getitem__(self, number):
        return self._objects[int(number)][1]

    def every(self, kind):
        kinds = _TEMPLATES if kind == "unified_job_templates" else (kind,)
        return [fields for its_kind, fields in self._objects.values() if its_kind in kinds]

    def linked(self, fields, relation):
        return [self[number] for number in self.links[fields["id"], relation]]

    def get(self, query, kind, number=None, relation=None):
        if relation == "survey_spec":
            return 200, self.surveys.get(int(number), {})
        if number and not relation:
            return 200, self[number]
        if relation == "workflow_nodes":
            nodes = self.every("workflow_job_template_nodes")
            own = [each for each in nodes if each["workflow_job_template"] == int(number)]
            found = [each | {"success_nodes": self.links[each["id"], "success_nodes"]} for each in own]
        else:
            found = self.linked(self[number], relation) if relation else self.every(kind)
        found = [fields for fields in found if _meets(fields, query)]
        return 200, {"count": len(found), "next": None, "results": found}

    def write(self, body, kind, number=None, relation=None):
        self.writes += 1
        if not number:
            return 201, self.add(kind, **body)
        if relation == "survey_spec":
            self.surveys[int(number)] = body
            return 200, {}
        if relation == "create_approval_template":
            known = {key: body[key] for key in ("name", "description", "timeout")}  # AWX drops the rest
            approval = self.add("workflow_approval_templates", **known)
            self[number]["unified_job_template"] = approval["id"]
            self[number]["related"]["unified_job_template"] = approval["url"]
            return 201, approval
        if relation:
            links = self.links[int(number), relation]
            (links.remove if body.get("disassociate") else links.append)(body["id"])
            return 204, None
        self[number].update(body)
        return 200, self[number]


def _meets(fields, query):
    results = {key: str(fields.get(key.removeprefix("or__"))) == value for key, value in query.items()}
    alternatives = [results.pop(key) for key in list(results) if key.startswith("or__")]
    return all(results.values()) and any(alternatives or [True])


class _Handler(BaseHTTPRequestHandler):
    def _answer(self):
        url, store = urlsplit(self.path), self.server.store
        parts = url.path.strip("/").split("/")[2:]
        if self.command == "GET":
            status, reply = store.get(dict(parse_qsl(url.query)), *parts)
        else:
            status, reply = store.write(json.loads(self.rfile.read(int(self.headers["Content-Length"]))), *parts)
        self.send_response(status)
        self.send_header("X-API-Product-Name", "AWX")
        self.send_header("X-API-Product-Version", "24.6.1")
        self.end_headers()
        self.wfile.write(b"" if reply is None else json.dumps(reply).encode())

    do_GET = do_POST = do_PATCH = _answer

    def log_message(self, *_arguments):
        pass


@contextmanager
def serve(store):
    """Yields the environment in which awx.awx talks to it."""
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.store = store
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield {"CONTROLLER_HOST": f"http://127.0.0.1:{server.server_port}", "CONTROLLER_OAUTH_TOKEN": "a-token"}
        finally:
            server.shutdown()
