"""What counts as a secret, and what masking hides and spares."""

import json
import logging
import stat
import time

import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.sdk_log import sdk_logging
from ansible_collections.stowage.openstack.plugins.module_utils._secrets import masked, masked_result, secrets_in

ID = "3fa85f64-5717-4562-b3fc-2c963f66afa6"
LOGIN = {"auth_url": "http://k/v3", "username": "admin", "project_name": "web", "password": "hunter2"}


@pytest.mark.parametrize(
    "arguments",
    [
        {"auth": LOGIN},
        {"auth": json.dumps(LOGIN)},
        {"auth": "username=admin password=hunter2"},
        {"auth": [LOGIN]},
        {"auth": "hunter2"},
        {"auth": {"auth_url": "https://admin:hunter2@k/v3"}},
        {"cloud": {"auth": LOGIN, "region_name": "web"}},
        {"cloud": {"auth": json.dumps(LOGIN)}},
        {"cloud": json.dumps({"auth": LOGIN})},
        {"cloud": [{"clouds": {"web": {"auth": LOGIN}}}]},
        {"cloud": {"regions": [{"name": "web", "values": {"Token": "hunter2"}}]}},
        {"key": "hunter2"},
        {"login_password": "hunter2", "key_name": "web"},
    ],
)
def test_secrets_are_found_in_any_shape_and_names_are_not(arguments):
    assert masked("admin web hunter2", secrets_in(arguments)) == "admin web ********"


def nested(depth, wrap):
    value = {"password": "hunter2"}
    for _ in range(depth):
        value = wrap(value)
    return value


@pytest.mark.parametrize("option", ["cloud", "auth", "password"])
@pytest.mark.parametrize(
    "make",
    [
        pytest.param(lambda: nested(20_000, lambda value: {"auth": value}), id="deep"),
        pytest.param(lambda: nested(200, lambda value: [value, value]), id="YAML aliases that double"),
        pytest.param(lambda: list(range(10**6)), id="long"),
        pytest.param(lambda: "[" * 10**6, id="deep text"),
        pytest.param(lambda: {10**5000: 10**5000}, id="a huge number"),
    ],
)
def test_huge_arguments_are_quick(option, make):
    arguments = {option: make()}
    began = time.process_time()
    assert masked("a message", secrets_in(arguments)) == "a message"
    assert time.process_time() - began < 1


@pytest.mark.parametrize("password", ["a", "1", "4562", "3fa85f64", "b3fc-2c963f", "use", "dev", "02", "not_found"])
def test_what_tasks_pass_on_survives(password):
    result = {
        "volume": {"id": ID, "size": 1, "status": "in-use", "created_at": "2026-02-02T02:02:02", "name": "data"},
        "matches": [[ID]],
        "device": "/dev/vdb",
        "failures": [{"code": "not_found", "msg": f"Volume {ID} is gone."}],
    }
    assert masked(result, secrets_in({"auth": {"password": password}})) == result


@pytest.mark.parametrize("password", ["pw", 1234, ID, 'quo"te\\', "x" * 30 + "y" * 200])
def test_a_quoted_secret_is_masked(password):
    message = masked(f"it is {json.dumps(str(password)[:40])}", secrets_in({"auth": {"password": password}}))
    assert message == 'it is "********"'


@pytest.mark.parametrize(
    "text", ["password=hunter2 x", '{"token": "a hunter2"}', "{'secret': 'hunter2'}", "http://u:hunter2@k"]
)
def test_a_login_in_the_wrong_option_is_masked_by_its_label(text):
    message = masked_result({"msg": f"Can't make \"my-token\": `size` can't be {json.dumps(text)}; fix it."}, [])["msg"]
    assert "hunter2" not in message
    assert message.startswith('Can\'t make "my-token": `size` can\'t be "')
    assert message.endswith('********"; fix it.')


@pytest.mark.parametrize("exists", [False, True])
def test_the_sdk_log_is_private_and_masked(tmp_path, exists):
    path = tmp_path / "sdk.log"
    if exists:
        path.touch(0o644)
    body = {
        "connection_info": {"data": {"keyring": "hidden}"}},
        "OS-EXT-SRV-ATTR:user_data": "hidden",
        "adminPass": 'hidden"hidden',
        "name": "kept hunter2",
    }
    with sdk_logging(str(path), "DEBUG", ["hunter2"]):
        logging.getLogger("keystoneauth.session").debug("RESP BODY: %s", json.dumps(body))
        logging.getLogger("openstack").debug('cut short: {"adminPass": "hidden')
    text = path.read_text()
    assert ("hidden" in text, '"name": "kept ********"' in text) == (False, True)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
