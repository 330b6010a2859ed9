"""The floor: the least that a script can do, with no Ansible, no SDK, no retries and no care for rivals.

bare.py AUTH_FILE fleet FLEET_FILE    create and attach what is missing; the file maps volumes to servers
bare.py AUTH_FILE list                print the number of volumes, after listing them in detail
"""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import urllib3

THREADS = 20
POLL_S = 0.25


class Cloud:
    def __init__(self, auth):
        self._http = urllib3.PoolManager(maxsize=THREADS, retries=False)
        user = {"name": auth["username"], "password": auth["password"], "domain": {"id": auth["user_domain_id"]}}
        scope = {"project": {"name": auth["project_name"], "domain": {"id": auth["project_domain_id"]}}}
        login = {"auth": {"identity": {"methods": ["password"], "password": {"user": user}}, "scope": scope}}
        reply = self._http.request("POST", f"{auth['auth_url']}/auth/tokens", json=login)
        self._headers = {"X-Auth-Token": reply.headers["X-Subject-Token"], "Accept": "application/json"}
        urls = {service["type"]: service["endpoints"][0]["url"] for service in reply.json()["token"]["catalog"]}
        self.cinder, self.nova = urls["block-storage"], urls["compute"]

    def call(self, url, body=None):
        reply = self._http.request("POST" if body else "GET", url, json=body, headers=dict(self._headers))
        if reply.status >= 400:
            raise RuntimeError(f"{url}: {reply.status} {reply.data}")
        return reply.json()

    def volumes(self):
        page = self.call(f"{self.cinder}/volumes/detail")
        yield from page["volumes"]
        while page.get("volumes_links"):
            page = self.call(page["volumes_links"][0]["href"])
            yield from page["volumes"]

    def wait(self, volume_id, wanted):
        while True:
            time.sleep(POLL_S)
            status = self.call(f"{self.cinder}/volumes/{volume_id}")["volume"]["status"]
            if status == wanted:
                return
            if status == "error":
                raise RuntimeError(f"Volume {volume_id} is in error")


def provide(cloud, fleet):
    existing = {volume["name"] for volume in cloud.volumes()}
    server_ids = {server["name"]: server["id"] for server in cloud.call(f"{cloud.nova}/servers")["servers"]}

    def create_and_attach(name):
        volume_id = cloud.call(f"{cloud.cinder}/volumes", {"volume": {"name": name, "size": 1}})["volume"]["id"]
        cloud.wait(volume_id, "available")
        url = f"{cloud.nova}/servers/{server_ids[fleet[name]]}/os-volume_attachments"
        cloud.call(url, {"volumeAttachment": {"volumeId": volume_id}})
        cloud.wait(volume_id, "in-use")

    with ThreadPoolExecutor(THREADS) as pool:
        list(pool.map(create_and_attach, [name for name in fleet if name not in existing]))


def main(auth_file, job, fleet_file=None):
    cloud = Cloud(json.loads(Path(auth_file).read_text()))
    if job == "fleet":
        provide(cloud, json.loads(Path(fleet_file).read_text()))
    else:
        print(len(list(cloud.volumes())))


main(*sys.argv[1:])
