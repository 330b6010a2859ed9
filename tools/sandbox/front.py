"""One project's gateway to the cloud: it forwards requests, logs them and applies the project's rules."""

import functools
import json
import re
import time
from dataclasses import dataclass
from typing import Any

import urllib3

from tools.sandbox import disguise
from tools.sandbox.loopback import Handler, LoopbackServer
from tools.sandbox.rules import Rule, Rules

HOP_HEADERS = {"connection", "content-length", "host", "keep-alive", "server", "transfer-encoding"}
VERSION_HEADERS = ("OpenStack-API-Version", "X-OpenStack-Nova-API-Version")
VERSION_DOCUMENT = re.compile(r"/\w+(/v[\d.]+)?/?")
JSON = {"Content-Type": "application/json"}


@dataclass
class Call:
    at: float
    method: str
    path: str  # with the service's prefix and the query: /volume/v3/volumes/detail?name=x
    version: str  # the microversion asked for, such as "3.60", or ""
    body: Any  # the request's JSON, or None
    status: int | None = None  # the cloud's answer, even where the reply was lost; None until it comes

    @property
    def is_login(self):
        return self.method == "POST" and self.path.partition("?")[0].endswith("/auth/tokens")

    @property
    def is_write(self):
        return self.method not in ("GET", "HEAD") and not self.is_login


class Front(LoopbackServer):
    def __init__(self, origins, project_id, tls_context=None):
        self.calls = []
        self.rules = Rules()
        self.caps = {}
        self.cinder_types = None
        self.project_id = project_id
        self.upstreams = {
            service: urllib3.connection_from_url(origin, maxsize=64, retries=False, timeout=None)
            for service, origin in origins.items()
        }
        self._links = re.compile("|".join(rf"{re.escape(origin)}\b" for origin in origins.values()).encode())
        super().__init__(_Exchange, tls_context)

    def relink(self, content):
        """Point every link to a service at this front."""
        return self._links.sub(self.origin.encode(), content)

    def close(self):
        try:
            super().close()
        finally:
            for upstream in self.upstreams.values():
                upstream.close()


class _Exchange(Handler):
    def relay(self):
        front, body = self.server, self.read_body()
        if front.closing.is_set():
            return self.hang_up()
        version = next((self.headers[name].split()[-1] for name in VERSION_HEADERS if self.headers[name]), "")
        is_json = body and "json" in self.headers.get("Content-Type", "")
        call = Call(time.time(), self.command, self.path, version, json.loads(body) if is_json else None)
        front.calls.append(call)
        rules = front.rules.striking(self.command, self.path, body)

        if front.closing.wait(sum(rule.delay_s for rule in rules)):
            return self.hang_up()
        self.run_hooks(rule.before for rule in rules)
        call.status, content, headers = self.obtain_reply(call, body, rules)
        self.run_hooks(rule.after for rule in rules)

        loss = next((rule.lose_reply for rule in rules if rule.lose_reply is not None), None)
        if loss is None:
            return self.answer(call.status, content, headers)
        if loss == "504":
            return self.answer(504, b"Gateway Time-out")
        front.closing.wait(0 if loss == "reset" else loss)
        return self.hang_up()

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = relay

    def hang_up(self):
        self.close_connection = True

    def run_hooks(self, hooks):
        for hook in filter(None, hooks):
            try:
                hook()
            except BaseException as error:  # pytest's own failures too; closing the project raises it
                self.server.errors.append(error)

    def obtain_reply(self, call, body, rules):
        service = re.split("[/?]", self.path)[1]
        caps = [rule.max_version for rule in rules if rule.max_version]
        cap = next((cap for cap in caps if disguise.service_of(cap) == service), self.server.caps.get(service))
        if refusing := next((rule for rule in rules if rule.status), None):
            return _refusal(refusing)
        if service not in self.server.upstreams:
            return _refusal(Rule(status=404))
        if cap and disguise.exceeds(call.version, cap):
            return _refusal(Rule(status=406, body=disguise.version_refusal(call.version, cap)))

        headers = _end_to_end(self.headers)
        if cap and call.version == "latest":
            headers = {name: value.replace("latest", cap) for name, value in headers.items()}
        path = functools.reduce(lambda path, rule: rule.rewrite_query(path), rules, self.path)
        try:
            reply = self.server.upstreams[service].urlopen(self.command, path, body or None, headers, redirect=False)
        except urllib3.exceptions.HTTPError as error:
            return 502, f"The {service} service did not answer: {error}".encode(), {}

        content = self.server.relink(reply.data)
        if (edits := self.edits(cap, rules)) and reply.status < 400 and content.startswith(b"{"):
            document = json.loads(content)
            self.run_hooks(functools.partial(edit, document) for edit in edits)
            content = json.dumps(document).encode()
        relinked = {
            name: self.server.relink(text.encode()).decode() for name, text in _end_to_end(reply.headers).items()
        }
        return reply.status, content, relinked

    def edits(self, cap, rules):
        """The functions that change this reply's JSON in place."""
        front, edits = self.server, []
        if cap and VERSION_DOCUMENT.fullmatch(self.path):
            edits.append(functools.partial(disguise.advertise, cap))
        if front.cinder_types is not None and self.path.startswith("/identity/v3/auth/"):
            edits.append(functools.partial(disguise.rename_cinder, front.cinder_types, front.project_id))
        return edits + [rule.edit_reply for rule in rules if rule.edit_reply]


def _end_to_end(headers):
    return {name: value for name, value in headers.items() if name.lower() not in HOP_HEADERS}


def _refusal(rule):
    headers = {} if rule.retry_after is None else {"Retry-After": rule.retry_after}
    if rule.body is None:
        return rule.status, b"Refused by the front", headers
    return rule.status, json.dumps(rule.body).encode(), headers | JSON
