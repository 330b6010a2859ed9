# Copyright (c) The stowage.openstack maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# SPDX-License-Identifier: GPL-3.0-or-later
"""The transport to a real cloud: openstacksdk's login, catalog and proxies, on a bounded pool of threads."""

from __future__ import annotations

import asyncio
import re
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from datetime import datetime
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar, cast

from .._clock import time_left
from .._errors import Code, Failure, Unclear
from .._secrets import masked, secrets_in
from .catalog import not_in_catalog, refuse_to_guess_the_region
from .config import load_region
from .microversions import Offer, Service, Version
from .refusals import interpret, one_line
from .wire import Json, Reply, Request

with suppress(ImportError):  # load_region reports it
    import requests
    from keystoneauth1 import discover, exceptions
    from keystoneauth1.identity import BaseIdentityPlugin
    from keystoneauth1.session import TCPKeepAliveAdapter
    from openstack.connection import Connection
    from openstack.exceptions import SDKException

T = TypeVar("T")

LoginCache = Callable[[str], AbstractContextManager[Json]]
"""Gives exclusive use of what is stored under a key, and stores the changes."""

_API_TIMEOUT = 60.0
_MAJOR_VERSIONS = dict.fromkeys(Service, "2") | {Service.CINDER: "3", Service.KEYSTONE: "3"}


@dataclass(frozen=True)
class _Endpoint:
    proxy: Any
    url: str
    offer: Offer


class Session:
    def __init__(self, options: Mapping[str, Any], cache: LoginCache | None = None) -> None:
        self._region = load_region(options)
        self._api_timeout = float(self._region.config.get("api_timeout") or _API_TIMEOUT)
        self._connection = Connection(config=self._region)  # the proxies hold it only weakly
        self._session = cast(Any, self._connection.session)
        self._auth = self._session.auth
        # An item makes up to two reads at once.
        threads = 2 * options["concurrency"]
        self._pool = ThreadPoolExecutor(threads)
        for scheme in ("http://", "https://"):
            self._session.session.mount(scheme, TCPKeepAliveAdapter(pool_maxsize=threads))
        self._cache_key: str | None = self._auth.get_cache_id() if cache else None
        self._cache = cache
        self._login_lock = threading.Lock()
        self.is_logged_in = False
        self._refusal: Exception | None = None
        self._stored_login: str | None = None
        self._endpoints: dict[Service, _Endpoint] = {}
        self._region_name = self._region.get_region_name()
        # A URL may have a password in it.
        self._auth_url = re.sub("//[^/]*@", "//", str(self._region.auth.get("auth_url", "")))

    @property
    def place(self) -> Json:
        """Where requests go. A login that isn't from clouds.yaml has no name, so its URL stands in."""
        login, token = self._region.auth, getattr(self._auth, "auth_ref", None)
        return {
            "name": self._auth_url if self._region.name in ("defaults", "envvars") else self._region.name,
            "region": self._region_name or None,
            "project": token.project_name if token else login.get("project_id") or login.get("project_name"),
        }

    async def send(self, request: Request) -> Reply:
        return await self._in_thread(request.service, lambda timeout: self._send(request, timeout))

    async def offer(self, service: Service) -> Offer:
        return await self._in_thread(service, lambda timeout: self._endpoint(service, timeout).offer)

    async def project_id(self) -> str | None:
        await self.offer(Service.CINDER)
        project_id: str | None = await self._in_thread("Keystone", lambda _timeout: self._session.get_project_id())
        return project_id

    def store_login(self) -> None:
        """For a token that was renewed on the way."""
        if self._cache_key and self.is_logged_in and self._auth.get_auth_state() != self._stored_login:
            with self._stored() as stored:
                stored["login"] = self._stored_login = self._auth.get_auth_state()

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        self._session.session.close()

    async def _in_thread(self, speaker: Service | str, call: Callable[[float], T]) -> T:
        # Half of the time that is left, so that a stalled request can still be followed by a look.
        timeout = min(self._api_timeout, max(time_left() / 2, 0.5))
        try:
            return await asyncio.get_running_loop().run_in_executor(self._pool, call, timeout)
        except (exceptions.ClientException, SDKException, requests.RequestException) as error:
            failure = self._translate(speaker, error)
            # Keystone quotes a malformed login, which may come from clouds.yaml and not from the task.
            failure.cause = masked(failure.cause, secrets_in({"auth": self._region.auth}))
            raise failure from None

    def _send(self, request: Request, timeout: float) -> Reply:
        endpoint = self._endpoint(request.service, timeout)
        response = endpoint.proxy.request(
            request.path,
            request.method,
            params=request.query,
            json=request.body,
            headers=dict(request.headers),
            microversion=str(request.version) if request.version else None,
            endpoint_override=endpoint.url,
            timeout=timeout,
            skip_cache=True,
            raise_exc=False,
            # Whatever clouds.yaml says: the SDK would send a POST again, and make a second volume.
            connect_retries=0,
            status_code_retries=0,
        )
        return _reply(response)

    def _endpoint(self, service: Service, timeout: float) -> _Endpoint:
        if service not in self._endpoints:
            with self._login_lock:
                if service not in self._endpoints:
                    self._session.timeout = timeout
                    self._endpoints[service] = self._connect(service)
        return self._endpoints[service]

    def _connect(self, service: Service) -> _Endpoint:
        with self._stored() as stored:
            if not self.is_logged_in:
                self._log_in(stored)
            if isinstance(self._auth, BaseIdentityPlugin) and not self._region.get_endpoint(service.value):
                self._check_catalog(service)
            proxy = self._region.get_session_client(
                service.value, version=_MAJOR_VERSIONS[service], allow_version_hack=True
            )
            key = repr((service.value, proxy.region_name, proxy.interface, proxy.service_name, proxy.endpoint_override))
            if key not in stored:
                stored[key] = _discover(service, proxy)
            url, lowest, highest = stored[key]
        return _Endpoint(proxy, url, Offer(Version(*lowest), Version(*highest)))

    def _check_catalog(self, service: Service) -> None:
        settings = self._region
        catalog = self._auth.get_access(self._session).service_catalog
        kind = {
            "service_type": settings.get_service_type(service.value),
            "service_name": settings.get_service_name(service.value),
        }
        region = settings.get_region_name(service.value)
        regions = {each.region_name for each in catalog.get_endpoint_data_list(interface=None, **kind)} - {None}
        if not catalog.get_endpoint_data_list(interface=None, region_name=region, **kind):
            raise not_in_catalog(service, region, regions)
        if not region:
            interface = settings.get_interface(service.value)
            urls = {name: catalog.get_urls(interface=interface, region_name=name, **kind) for name in regions}
            refuse_to_guess_the_region(service, {name: found[0] for name, found in urls.items() if found})
            self._region_name = " or ".join(sorted(name for name, found in urls.items() if found))

    def _log_in(self, stored: Json) -> None:
        if "login" in stored:
            self._auth.set_auth_state(stored["login"])
        if self._refusal:  # every item would try again, and a few tries lock an account
            raise self._refusal
        try:
            self._session.get_auth_headers()
        except exceptions.Unauthorized as refusal:
            self._refusal = refusal
            raise
        if self._cache_key:
            stored["login"] = self._stored_login = self._auth.get_auth_state()
        self.is_logged_in = True

    def _stored(self) -> AbstractContextManager[Json]:
        return self._cache(self._cache_key) if self._cache and self._cache_key else nullcontext({})

    def _translate(self, speaker: Service | str, error: Exception) -> Failure:
        text = one_line(str(error))
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            return Failure(Code.UNTRUSTED_CERTIFICATE, "the cloud's TLS certificate can't be verified")
        if isinstance(error, exceptions.HttpError) and error.response is not None:
            # The services' own refusals come as replies, so this is from the login.
            failure = interpret("Keystone", _reply(error.response))
            if error.http_status in (400, 401, 403, 404):
                return Failure(Code.LOGIN_REFUSED, failure.cause, request_id=failure.request_id)
            return failure
        if isinstance(error, exceptions.CatalogException):
            cause = f"the catalog offers no {speaker} ({text})"
            return Failure(Code.BAD_CONFIG, cause, "check the region, the interface and that the login has a project")
        if isinstance(error, exceptions.ConnectionError | exceptions.DiscoveryFailure | requests.RequestException):
            what = "didn't answer in time" if isinstance(error, exceptions.ConnectTimeout) else "can't be reached"
            who = speaker if self.is_logged_in else f"Keystone at {self._auth_url}"
            unclear = Unclear(Code.CLOUD_UNAVAILABLE, f"{who} {what}")
            unclear.may_act_later = "Failed to establish a new connection" not in str(error)
            return unclear
        return Failure(Code.BAD_CONFIG, f"the cloud's settings are unusable ({text})")


def _discover(service: Service, proxy: Any) -> tuple[str, tuple[int, ...], tuple[int, ...]]:
    if service is Service.NEUTRON:
        return proxy.get_endpoint(), (2, 0), (2, 0)
    url = proxy.get_endpoint(skip_discovery=True) or ""
    if service is Service.CINDER and (root := re.match(r".*/v3(?=/|$)", url)):
        # keystoneauth would need three requests: one without a token, one without the slash, and this one.
        with suppress(exceptions.ClientException):
            for offered in discover.Discover(proxy.session, f"{root[0]}/", authenticated=True).version_data():
                if offered["version"][0] == 3 and offered["max_microversion"]:
                    return url, offered["min_microversion"], offered["max_microversion"]
    found = proxy.get_endpoint_data()
    if service is Service.CINDER and found and (old := re.search(r"/(v[12])(/[^/]+)?/?$", found.url)):
        cause = f"the catalog offers only Cinder's API {old[1]}, at {found.url}, and this collection needs v3"
        cure = "ask the cloud's operator to add v3, or give its URL as `block_storage_endpoint_override` in clouds.yaml"
        raise Failure(Code.UNSUPPORTED, cause, cure)
    if found is None:
        raise Failure(Code.BAD_CONFIG, f"the catalog offers no {service}")
    # keystoneauth hides a failed discovery, which would make a new cloud look like a very old one.
    if service in (Service.GLANCE, Service.KEYSTONE) and found.api_version:
        return found.url, (2, 0), (2, 0)
    if not found.max_microversion:
        raise Unclear(Code.CLOUD_UNAVAILABLE, f"{service} at {found.url} doesn't say which API versions it offers")
    return found.url, found.min_microversion, found.max_microversion


def _reply(response: requests.Response) -> Reply:
    headers = response.headers
    try:
        body = response.json()
    except ValueError:
        body = None
    date = _http_date(headers.get("Date"))
    wait = headers.get("Retry-After", "")
    until = _http_date(wait)
    return Reply(
        response.status_code,
        body if isinstance(body, dict) else None,
        headers.get("X-OpenStack-Request-Id") or headers.get("X-Compute-Request-Id"),
        int(wait) if wait.isdecimal() else (until - date).total_seconds() if until and date else 0,
        date,
    )


def _http_date(text: str | None) -> datetime | None:
    try:
        return parsedate_to_datetime(text or "")
    except ValueError:
        return None
