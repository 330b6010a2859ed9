"""Tasks in each collection's idiom: a list for this one, and a loop for openstack.cloud."""

OURS = "stowage.openstack"
PEER = "openstack.cloud"
HOST = "{{ inventory_hostname }}"
NAME = "{{ item.name }}"


def listed(module, **options):
    return {f"{OURS}.{module}": options}


def looped(module, items, collection=PEER):
    """`items` has the module's options for each turn of the loop."""
    return {f"{collection}.{module}": {option: f"{{{{ item.{option} }}}}" for option in items[0]}, "loop": items}


def peer_loop(module, **options):
    """For each entry of a host's own list."""
    return {f"{PEER}.{module}": options, "loop": "{{ stowage_volumes }}", "delegate_to": "localhost"}


def in_background(task):
    """Start all of a loop's items at once, then wait for each, as Ansible's guide to `async` does."""
    wait = {
        "ansible.builtin.async_status": {"jid": "{{ item.ansible_job_id }}"},
        "loop": "{{ started.results }}",
        "register": "job",
        "until": "job is finished",
        "retries": 600,
        "delay": 1,
    }
    return [task | {"async": 600, "poll": 0, "register": "started"}, wait]


def volumes(names, **options):
    return [{"name": name, "size": 1, **options} for name in names]


def attachments(fleet, **options):
    return [{"server": server, "volume": volume, **options} for volume, server in fleet.items()]
