"""The services' configuration files. Database paths are relative, so a migrated set works in any directory."""

import configparser
import shutil

from tools.sandbox.api import credentials
from tools.sandbox.processes import VENV

REGION = "RegionOne"
BACK_ENDS = ("main", "second", "remote")
REMOTE_ZONE = "remote"
NEVER = 10**8  # seconds
UNLIMITED = -1
WORKERS = 256  # a delayed operation holds a thread, and must not hold up other projects


def database_url(name):
    return f"sqlite:///{name}.db?timeout=120"


def write_config(directory, identity_origin, password, profile):
    account = {
        "auth_type": "password",
        "auth_url": f"{identity_origin}/identity/v3",
        **credentials("admin", password, "admin"),
    }
    common = {
        "DEFAULT": {
            "state_path": directory,
            "host": "sandbox",
            "my_ip": "127.0.0.1",
            "transport_url": "fake:/",
            "executor_thread_pool_size": WORKERS,
        },
        "api": {"response_validation": "ignore"},  # by default it only logs
        "oslo_policy": {"policy_file": directory / "policy.yaml"},
        "oslo_concurrency": {"lock_path": directory / "locks"},
        "keystone_authtoken": {
            **account,
            "www_authenticate_uri": account["auth_url"],
            "service_token_roles_required": True,
            "token_cache_time": 3600,
        },
        "service_user": {**account, "send_service_user_token": True},
    }
    own = {
        "keystone": _keystone(),
        "placement": {"placement_database": _database("placement")},
        "glance-api": _glance(directory),
        "neutron": _neutron(),
        "cinder": _cinder(directory, account, profile.venv("volume")),
        "nova": _nova(directory, account),
    }
    configs = {
        name: {section: common.get(section, {}) | sections.get(section, {}) for section in common | sections}
        for name, sections in own.items()
    }
    profile.configure(configs, directory)
    for name, sections in configs.items():
        parser = configparser.ConfigParser(default_section="", interpolation=None)
        parser.read_dict(sections)
        with (directory / f"{name}.conf").open("w") as file:
            parser.write(file)
    (directory / "policy.yaml").write_text("{}")  # no overrides; a missing file is searched for at every check
    shutil.copy(profile.venv("compute") / "etc/nova/api-paste.ini", directory)


def _database(name):
    return {"connection": database_url(name), "sqlite_synchronous": False}


def _keystone():
    return {
        "database": _database("keystone"),
        "cache": {"enabled": True, "backend": "dogpile.cache.memory"},
        "identity": {"password_hash_rounds": 4},
        "token": {"expiration": 24 * 3600},
        **{section: {"key_repository": "keys"} for section in ("fernet_tokens", "fernet_receipts", "credential")},
    }


def _glance(directory):
    return {
        "DEFAULT": {"enabled_backends": "file:file"},
        "database": _database("glance"),
        "paste_deploy": {"flavor": "keystone", "config_file": VENV / "etc/glance/glance-api-paste.ini"},
        "glance_store": {"default_backend": "file"},
        "file": {"filesystem_store_datadir": directory / "images"},
    }


def _neutron():
    return {
        "DEFAULT": {
            "core_plugin": "ml2",
            "service_plugins": "router",
            "api_paste_config": VENV / "etc/neutron/api-paste.ini",
            "dhcp_agent_notification": False,
            "notify_nova_on_port_status_changes": False,
            "notify_nova_on_port_data_changes": False,
        },
        "database": _database("neutron"),
        "ml2": {
            "type_drivers": "local",
            "project_network_types": "local",
            "mechanism_drivers": "sandbox",
            "extension_drivers": "port_security",
        },
        "quotas": {"quota_driver": "neutron.db.quota.driver_null.DbQuotaDriverNull", "quota_port": UNLIMITED},
    }


def _cinder(directory, account, venv):
    quotas = ("volumes", "snapshots", "gigabytes", "backups", "backup_gigabytes")
    return {
        "DEFAULT": {
            "api_paste_config": venv / "etc/cinder/api-paste.ini",
            "resource_query_filters_file": venv / "etc/cinder/resource_filters.json",
            "image_conversion_dir": directory / "conversion",
            "enabled_backends": ",".join(BACK_ENDS),
            "volume_manager": "storage.Manager",
            "scheduler_driver": "storage.Scheduler",
            "scheduler_driver_init_wait_time": 1,
            "backup_manager": "backup.Manager",
            "backup_driver": "backup.Driver",
            "backup_max_operations": 0,
            # The daemons of one process would all write their heartbeats, and their zones, to the last one's record.
            "report_interval": NEVER // 10,
            "service_down_time": NEVER,
            **{f"quota_{name}": UNLIMITED for name in quotas},
        },
        "database": _database("cinder"),
        "nova": account,
        **{name: {"volume_driver": "storage.Driver", "volume_backend_name": name} for name in BACK_ENDS},
        # Under the name of the first, so that the usual volume types exist in both zones.
        "remote": {
            "volume_driver": "storage.Driver",
            "volume_backend_name": "main",
            "backend_availability_zone": REMOTE_ZONE,
        },
    }


def _nova(directory, account):
    return {
        "DEFAULT": {
            "compute_driver": "sandbox.Driver",
            "instances_path": directory,
            "block_device_allocate_retries": 300,
            "block_device_allocate_retries_interval": 1,
            "max_concurrent_builds": WORKERS,
            "periodic_enable": False,  # their cost grows with every server that any test leaves behind
            "report_interval": 3600,
            "service_down_time": NEVER,
        },
        "database": _database("nova"),
        "api_database": _database("nova_api"),
        "placement": account,
        "neutron": account,
        "cinder": {**account, "catalog_info": "block-storage::internalURL"},
        "vnc": {"enabled": False},
        "quota": dict.fromkeys(("instances", "cores", "ram"), UNLIMITED),
        "notifications": {"notification_format": "unversioned"},
    }
