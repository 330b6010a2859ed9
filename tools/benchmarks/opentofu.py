"""OpenTofu as a contender. `make bench-peers` installs it."""

import json

from tools.ansible_run import ROOT
from tools.benchmarks.trial import Skipped

HOME = ROOT / ".cache/opentofu"
TOFU = HOME / "bin/tofu"
MIRROR = HOME / "plugins"
PROVIDER = "registry.terraform.io/hashicorp/openstack"  # only the provider's name within the mirror
PLAN = [TOFU, "plan", "-detailed-exitcode", "-input=false", "-no-color"]
NOTE = (
    "OpenTofu has the OpenStack provider from conda-forge, which is old (1.31) and needs a `volumev3` entry in the "
    "catalog. It is given the servers' ids, and `tofu init` isn't timed."
)


def versions():
    if not TOFU.exists():
        return "no OpenTofu"
    records = (json.loads(path.read_text()) for path in (HOME / "conda-meta").glob("*.json"))
    installed = {record["name"]: record["version"] for record in records}
    return f"OpenTofu {installed['opentofu']} with provider {installed['terraform-provider-openstack']}"


def apply(trial, fleet):
    """The command that creates and attaches `fleet`, which maps volumes' names to servers' names."""
    if not TOFU.exists():
        raise Skipped("it isn't installed, which `make bench-peers` does")
    trial.project.catalog(cinder=["block-storage", "volumev3"])
    server_ids = {volume: trial.server_ids[server] for volume, server in fleet.items()}
    configuration = {
        "terraform": {"required_providers": {"openstack": {"source": PROVIDER}}},
        "provider": {"openstack": _login(trial.project.cloud["auth"])},
        "resource": {
            "openstack_blockstorage_volume_v3": {"data": {"for_each": server_ids, "name": "${each.key}", "size": 1}},
            "openstack_compute_volume_attach_v2": {
                "data": {
                    "for_each": server_ids,
                    "instance_id": "${each.value}",
                    "volume_id": "${openstack_blockstorage_volume_v3.data[each.key].id}",
                }
            },
        },
    }
    trial.write(configuration, ".tf.json")
    # With a mirror as the only method of installation, it never asks a registry.
    settings = trial.directory / "tofurc"
    settings.write_text(
        f"provider_installation {{\n filesystem_mirror {{\n path = {json.dumps(str(MIRROR))}\n }}\n}}\n"
    )
    del trial.env["OS_CLOUD"]  # given a cloud's name, the provider also reads the user's own secure.yaml
    trial.env["TF_CLI_CONFIG_FILE"] = str(settings)
    trial.run([TOFU, "init", "-input=false", "-no-color"])
    return [TOFU, "apply", "-auto-approve", "-input=false", "-no-color"]


def _login(auth):
    same = {key: auth[key] for key in ("auth_url", "password", "user_domain_id", "project_domain_id")}
    return same | {"user_name": auth["username"], "tenant_name": auth["project_name"]}
