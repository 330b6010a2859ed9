"""A thin client that goes straight to the services, to arrange and inspect what tests act on."""

import functools

import requests
from keystoneauth1 import session
from keystoneauth1.identity import v3

API_ROOTS = {
    "identity": "/v3",
    "placement": "",
    "image": "/v2",
    "network": "/v2.0",
    "volume": "/v3",
    "compute": "/v2.1",
}


class ApiError(Exception):
    """A service answered with 4xx or 5xx."""

    def __init__(self, response):
        super().__init__(f"{response.request.method} {response.url}: {response.status_code} {response.text}")
        self.response = response


def credentials(username, password, project_name):
    return {
        "username": username,
        "password": password,
        "project_name": project_name,
        "user_domain_id": "default",
        "project_domain_id": "default",
    }


class Api:
    """Requests as one user. `origins` maps each service to its http://host:port."""

    def __init__(self, origins, account, roots=API_ROOTS):
        self._roots = {service: f"{origins[service]}/{service}{root}" for service, root in roots.items()}
        self._http = requests.Session()
        self._http.trust_env = False
        self._http.mount("http://", requests.adapters.HTTPAdapter(pool_maxsize=64))
        login = v3.Password(auth_url=self._roots["identity"], **account)
        self._session = session.Session(auth=login, session=self._http, timeout=300)

    def request(self, method, service, path, *, version=None, check=True, headers=None, **options):
        """Return the parsed reply (None if it is empty) or, with `check=False`, the response whatever its status."""
        headers = {"Accept": "application/json", **(headers or {})}
        if version:
            headers["OpenStack-API-Version"] = f"{service} {version}"
        url = self._roots[service].format(project_id=self.project_id) + path
        response = self._session.request(url, method, headers=headers, raise_exc=False, log=False, **options)
        if not check:
            return response
        if not response.ok:
            raise ApiError(response)
        return response.json() if response.content else None

    get = functools.partialmethod(request, "GET")
    post = functools.partialmethod(request, "POST")
    put = functools.partialmethod(request, "PUT")
    patch = functools.partialmethod(request, "PATCH")
    delete = functools.partialmethod(request, "DELETE")

    @property
    def user_id(self):
        return self._session.get_user_id()

    @property
    def project_id(self):
        return self._session.get_project_id()

    def log_out(self):
        self._session.invalidate()

    def close(self):
        self._http.close()
