"""The ways to log in, and the ways in which that goes wrong."""

import json
import socket

import openstack

from tests.integration.client import Client
from tests.integration.states import held_by
from tools.ansible_run import run_ad_hoc

HORIZON = """\
# This is a clouds.yaml file, which can be used by OpenStack tools as a source
# of configuration on how to connect to a cloud.
clouds:
  openstack:

    auth:

      auth_url: {auth_url}

      username: "{username}"
      project_id: {project_id}
      project_name: "{project_name}"
      user_domain_name: "Default"


    region_name: "RegionOne"


    interface: "public"
    identity_api_version: 3
"""


def do_the_main_job(project, **login):
    stowage, server = Client(project), project.server("s")
    volume = stowage.volume(name="v", size=1, **login)["volume"]["id"]
    stowage.server_volume(server="s", volume="v", **login)
    assert held_by(project, volume) == {server}
    stowage.server_volume(server="s", volume="v", state="absent", **login)
    stowage.volume(name="v", state="absent", **login)
    assert project.volumes() == []


def test_token(project):
    with openstack.connect(**project.cloud) as connection:
        auth = {"auth_url": project.cloud["auth"]["auth_url"], "token": connection.auth_token, "project_id": project.id}
    do_the_main_job(project, cloud={"auth_type": "token", "auth": auth})


def test_application_credential(project):
    body = {"application_credential": {"name": "ansible"}}
    made = project.api.post("identity", f"/users/{project.user_id}/application_credentials", json=body)
    auth = {f"application_credential_{key}": made["application_credential"][key] for key in ("id", "secret")}
    auth["auth_url"] = project.cloud["auth"]["auth_url"]
    do_the_main_job(project, cloud={"auth_type": "v3applicationcredential", "auth": auth})


def test_tls_with_a_private_ca(sandbox):
    with sandbox.project(tls=True) as project:
        cloud = {key: value for key, value in project.cloud.items() if key != "cacert"}
        do_the_main_job(project, cloud=cloud, ca_cert=project.ca_file)
        stowage = Client(project)
        stowage.refusing("untrusted_certificate").volume(name="v", size=1, cloud=cloud)
        stowage.refusing("bad_config").volume(name="v", size=1, cloud=cloud, ca_cert="/no/such.pem")
        assert stowage.volume_info(cloud=cloud, validate_certs="no")["volumes"] == []


def test_clouds_yaml_as_horizon_downloads_it(project, tmp_path):
    auth = project.cloud["auth"]
    (tmp_path / "clouds.yaml").write_text(HORIZON.format(**auth, project_id=project.id))
    env = {"OS_CLIENT_CONFIG_FILE": str(tmp_path / "clouds.yaml")}
    # It comes without the password.
    assert (
        "password"
        in run_ad_hoc(project, "stowage.openstack.volume_info", "", env=env, ok=False).failed[0]["result"]["msg"]
    )
    (tmp_path / "secure.yaml").write_text(
        json.dumps({"clouds": {"openstack": {"auth": {"password": auth["password"]}}}})
    )
    env["OS_CLIENT_SECURE_FILE"] = str(tmp_path / "secure.yaml")
    assert run_ad_hoc(project, "stowage.openstack.volume", "name=v size=1", env=env).changed


def test_wrong_password_and_wrong_region(stowage, project):
    wrong = project.cloud | {"auth": project.cloud["auth"] | {"password": "mistyped-secret"}}
    result = stowage.refusing("login_refused").volume(cloud=wrong, volumes=list("abc"), size=1, volume_type="fast")
    assert "mistyped-secret" not in json.dumps(result)
    assert len(project.logins) == 1  # more could lock the account
    assert "region" in stowage.refusing("bad_config").volume_info(region_name="Atlantis")["msg"]


def test_cloud_that_cannot_be_reached(stowage, project):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v3"
        cloud = project.cloud | {"auth": project.cloud["auth"] | {"auth_url": url}}
        assert url in stowage.refusing("cloud_unavailable").volume_info(cloud=cloud, timeout=4)["msg"]
