"""Shorthands that arrange and inspect a project's servers and volumes, unseen by its front."""

import time
from concurrent.futures import ThreadPoolExecutor

from tools.sandbox.api import ApiError


class Resources:
    """A part of Project, which provides `id`, `api`, `admin`, `sandbox` and the two microversions."""

    @staticmethod
    def until(predicate, timeout=60):
        """Poll until `predicate` returns something true, and return that."""
        deadline, pause = time.monotonic() + timeout, 0.03
        while not (outcome := predicate()):
            if time.monotonic() > deadline:
                raise TimeoutError(f"Still false after {timeout} s: {predicate}")
            time.sleep(pause)
            pause = min(pause * 1.4, 0.5)
        return outcome

    def server(self, name, wait=True, **body):
        boot = {"flavorRef": self.sandbox.flavor_ids["tiny"], "imageRef": self.sandbox.image_id, "networks": "none"}
        request = {"server": {"name": name, **boot, **body}}
        server_id = self.api.post("compute", "/servers", json=request, version=self.nova_version)["server"]["id"]
        if wait:
            self._await_server(server_id, "ACTIVE")
        return server_id

    def servers(self, *names):
        with ThreadPoolExecutor(8) as pool:
            return list(pool.map(self.server, names))

    def show_server(self, server_id):
        return self._show("compute", "server", server_id, self.nova_version)

    def server_action(self, server_id, action, until=None):
        self.api.post("compute", f"/servers/{server_id}/action", json=action, version=self.nova_version)
        if until:
            self._await_server(server_id, until)

    def delete_server(self, server_id):
        self.api.delete("compute", f"/servers/{server_id}")
        self.until(lambda: self.show_server(server_id) is None)

    def volume(self, name, size=1, wait=True, **body):
        request = {"volume": {"name": name, "size": size, **body}}
        if hints := request["volume"].pop("OS-SCH-HNT:scheduler_hints", None):
            request["OS-SCH-HNT:scheduler_hints"] = hints
        volume_id = self.api.post("volume", "/volumes", json=request, version=self.cinder_version)["volume"]["id"]
        if wait:  # `error` ends the wait too, so that a test can arrange a failed volume
            self.until(lambda: self.show_volume(volume_id)["status"] in ("available", "error"))
        return volume_id

    def volumes(self, name=None):
        found, query = [], {}
        while True:
            page = self.api.get(
                "volume", "/volumes/detail", params={"name": name, **query}, version=self.cinder_version
            )
            found += page["volumes"]
            if not page.get("volumes_links"):
                return found
            query = {"marker": found[-1]["id"]}

    def show_volume(self, volume_id):
        return self._show("volume", "volume", volume_id, self.cinder_version)

    def attach(self, server_id, volume_id, **body):
        request = {"volumeAttachment": {"volumeId": volume_id, **body}}
        path = f"/servers/{server_id}/os-volume_attachments"
        self.api.post("compute", path, json=request, version=self.nova_version)
        if self.show_server(server_id)["status"] == "SHELVED_OFFLOADED":
            return  # only Nova lists the volumes of such a server, and it already does

        def attached():
            volume = self.show_volume(volume_id)
            if volume["status"] == "in-use" and server_id in (held["server_id"] for held in volume["attachments"]):
                return True
            self.api.get("compute", f"{path}/{volume_id}")  # raises once Nova has rolled the attach back
            return False

        self.until(attached)

    def set_status(self, volume_id, status):
        self.sandbox.admin.post("volume", f"/volumes/{volume_id}/action", json={"os-reset_status": {"status": status}})
        self.until(lambda: self.show_volume(volume_id)["status"] == status)

    def quota(self, **limits):
        self.sandbox.admin.put("volume", f"/os-quota-sets/{self.id}", json={"quota_set": limits})

    def _await_server(self, server_id, status):
        def arrived():
            server = self.show_server(server_id)
            if server["status"] == "ERROR" != status:
                raise RuntimeError(f"Server {server['name']} is in ERROR: {server.get('fault')}")
            return server["status"] == status and not server["OS-EXT-STS:task_state"]

        self.until(arrived)

    def _show(self, service, kind, resource_id, version):
        try:
            return self.api.get(service, f"/{kind}s/{resource_id}", version=version)[kind]
        except ApiError as error:
            if error.response.status_code == 404:
                return None
            raise
