"""What a user is told when no cloud can be made of the configuration."""

import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._cloud import config
from ansible_collections.stowage.openstack.plugins.module_utils._cloud.options import CONNECTION
from ansible_collections.stowage.openstack.plugins.module_utils._errors import Code, Failure

ENTRY = "{auth: {auth_url: 'http://127.0.0.1:9/v3', username: u, password: hunter2, project_id: p, user_domain_id: d}}"
ONE = f"clouds:\n  prod: {ENTRY}\n"
TWO = f"{ONE}  test: {ENTRY}\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(config.loader, "CONFIG_SEARCH_PATH", [])
    for name in ("OS_CLIENT_CONFIG_FILE", "OS_CLIENT_SECURE_FILE"):
        monkeypatch.delenv(name)

    def load(text, env=(), **options):
        if text is not None:
            (tmp_path / "clouds.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
        for name, value in dict(env).items():
            monkeypatch.setenv(name, value)
        return config.load_region(dict.fromkeys(CONNECTION) | options)

    return load


@pytest.mark.parametrize(
    ("text", "env", "options", "words"),
    [
        pytest.param(None, {}, {}, "no clouds.yaml was found", id="nothing at all"),
        pytest.param(None, {}, {"cloud": "prod"}, "no clouds.yaml was found", id="a name but no file"),
        pytest.param(ONE, {"OS_CLIENT_CONFIG_FILE": "typo.yaml"}, {}, "typo.yaml can't be read", id="a missing file"),
        pytest.param(ONE, {}, {"cloud": {"region_name": "R"}}, "give all of it", id="a dictionary with no login"),
        pytest.param("", {}, {}, "describes no cloud", id="empty file"),
        pytest.param(TWO, {}, {}, "one of prod, test", id="two clouds"),
        pytest.param(ONE, {}, {"cloud": "porD"}, 'no cloud "porD"', id="mistyped name"),
        pytest.param(
            ONE, {"OS_INTERFACE": "public"}, {}, "set `cloud` or OS_CLOUD to one of prod", id="stray variable"
        ),
        pytest.param("clouds:\n  a:\n    password: hunter2: x\n", {}, {}, "at line 3", id="broken YAML"),
        pytest.param("clouds:\n  a:\n    password: *hunter2\n", {}, {}, "at line 3", id="unquoted star"),
        pytest.param("clouds:\n  a: {auth: {password: hunter2}}\n", {}, {}, "auth_url", id="no auth_url"),
        pytest.param("- hunter2\n", {}, {}, "can't be read", id="a list"),
        pytest.param("clouds:\n  prod:\n", {}, {}, "", id="an empty cloud"),
        pytest.param(ONE.encode("utf-16"), {}, {}, "UTF-8", id="UTF-16"),
        pytest.param(ONE, {}, {"auth_type": "telepathy"}, "telepathy", id="unknown auth_type"),
        pytest.param(ONE, {}, {"ca_cert": "/no/ca.pem"}, "/no/ca.pem", id="no CA file"),
    ],
)
def test_bad_configuration(load, text, env, options, words):
    with pytest.raises(Failure) as caught:
        load(text, env, **options)
    said = f"{caught.value.cause}; {caught.value.cure}"
    assert (caught.value.code, words in said, "hunter2" in said, "\n" in said) == (
        Code.BAD_CONFIG,
        True,
        False,
        False,
    ), said


def test_lone_cloud_needs_no_name_and_keeps_its_interface(load):
    region = load(ONE.replace("{auth:", "{interface: internal, auth:"))
    assert (region.name, region.get_interface()) == ("prod", "internal")


LOGIN = {"auth_url": "http://127.0.0.1:9/other", "token": "t", "project_name": "mine", "project_domain_id": "d"}


@pytest.mark.parametrize("options", [{"cloud": {"auth": LOGIN}}, {"auth": LOGIN}], ids=["cloud", "auth"])
@pytest.mark.parametrize(
    ("text", "env"),
    [
        pytest.param(ONE.replace("{auth:", "{region_name: R, verify: false, auth:"), {}, id="a lone cloud"),
        pytest.param(TWO, {"OS_CLOUD": "prod"}, id="OS_CLOUD"),
        pytest.param(None, {"OS_PROJECT_ID": "p", "OS_REGION_NAME": "R", "OS_AUTH_TYPE": "password"}, id="openrc"),
        pytest.param("clouds: [", {}, id="a broken file"),
    ],
)
def test_a_whole_login_takes_nothing_from_elsewhere(load, text, env, options):
    region = load(text, env, auth_type="token", **options)
    assert (region.auth, region.get_region_name(), region.get_requests_verify_args()[0]) == (LOGIN, "", True)


@pytest.mark.parametrize(
    "options", [{"cloud": {"cloud": "prod", "auth": {"project_id": "q"}}}, {"auth": {"project_id": "q"}}]
)
def test_part_of_a_login_adjusts_the_named_cloud(load, options):
    region = load(ONE, **options)
    assert (region.name, region.auth["username"], region.auth["project_id"]) == ("prod", "u", "q")


def test_options_override_the_file(load):
    region = load(ONE, interface="admin", validate_certs=False, api_timeout=5)
    assert (region.get_interface(), region.get_requests_verify_args()[0], region.config["api_timeout"]) == (
        "admin",
        False,
        5,
    )
