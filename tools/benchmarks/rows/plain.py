"""The plain modules, each on a loop. Those that openstack.cloud lacks are timed as a loop and as a list."""

from functools import partial

from tools.benchmarks import states
from tools.benchmarks.row import Row, Step, faster_than
from tools.benchmarks.tasks import OURS, PEER, listed, looped

LUKS = {"provider": "luks", "cipher": "aes-xts-plain64", "control_location": "front-end", "key_size": 256}


def beside_the_peer(name, count):
    volume_names = states.volume_names(count)

    def tasks(trial, collection):
        types = [f"{trial.project.name}-{number}" for number in range(count)]
        ids = [volume["id"] for volume in trial.project.volumes()]
        luks = {f"encryption_{key}": value for key, value in LUKS.items()}
        source = {"host": "sandbox@main#main", "volume_type": "slow"}
        loops = [
            ("volume_type", [{"name": each, "is_public": False} for each in types]),
            ("volume_type_access", [{"name": each, "project": "admin"} for each in types]),
            ("volume_type_encryption", [{"volume_type": each, **luks} for each in types]),
            ("volume_type_info", [{"name": each} for each in types]),
            ("volume_service_info", [{"binary": "cinder-volume"}] * count),
            ("volume_image_metadata", [{"volume": each, "image_metadata": {"a": "b"}} for each in volume_names]),
            ("volume_retype", [{"volume": each, "new_type": "slow"} for each in volume_names]),
            ("volume_manage", [{"name": each, "state": "absent"} for each in ids]),
            ("volume_manage", [{"name": f"new-{each}", "source_name": f"volume-{each}", **source} for each in ids]),
        ]
        return [trial.playbook(looped(module, items, collection)) for module, items in loops]

    def each_item_has(key, trial):
        found = [bool(result.get(key)) for result in trial.result["results"]]
        states.expect(f"each item's `{key}`", found, [True] * count)

    def volumes_are(wanted, trial):
        """openstack.cloud doesn't wait for all of these."""
        trial.project.until(lambda: not any(volume["status"].endswith("ing") for volume in trial.project.volumes()))
        found = [(volume["status"], volume["volume_type"]) for volume in trial.project.volumes()]
        states.expect("the volumes", found, wanted)

    has_changed, slow = partial(each_item_has, "changed"), [("available", "slow")] * count
    steps = [
        *(Step(f"`volume_{module}`", has_changed) for module in ("type", "type_access", "type_encryption")),
        Step("`volume_type_info`", partial(each_item_has, "encryption")),
        Step("`volume_service_info`", partial(each_item_has, "volume_services")),
        Step("`volume_image_metadata`", has_changed),
        Step("`volume_retype`", partial(volumes_are, slow)),
        Step("`volume_manage`, absent", partial(volumes_are, [])),
        Step("`volume_manage`", partial(volumes_are, slow)),
    ]

    def arrange(trial):
        trial.project.grant_admin()
        for each in volume_names:
            trial.project.volume(each, volume_type="fast")

    return Row(
        name,
        f"The modules for types, services, retypes and managing, each on a loop of {count}",
        steps,
        {"ours": partial(tasks, collection=OURS), "loop": partial(tasks, collection=PEER)},
        arrange,
        [faster_than("loop", 2, step.name) for step in steps],
        note="Both run the same playbooks, but for the prefix.",
    )


def hand_over(name, count):
    volume_names = sorted(states.volume_names(count))
    images = [{"volume": each, "name": each} for each in volume_names]

    def arrange(trial):
        states.make_volumes(trial, volume_names)
        trial.receiver = trial.project.neighbour()

    def as_lists(trial):
        transfer = listed("volume_transfer", volumes=volume_names, to_cloud=trial.receiver.cloud)
        return [trial.playbook(listed("volume_image", volumes=images)), trial.playbook(transfer)]

    def as_loops(trial):
        transfers = [{"volume": each, "to_cloud": trial.receiver.cloud} for each in volume_names]
        loops = [looped("volume_image", images, OURS), looped("volume_transfer", transfers, OURS)]
        return [trial.playbook(task) for task in loops]

    def check_images(trial):
        found = trial.project.api.get("image", f"/images?owner={trial.project.id}&status=active&limit=1000")["images"]
        states.expect("the images", sorted(each["name"] for each in found), volume_names)

    def check_transfers(trial):
        states.expect("the receiver's volumes", sorted(each["name"] for each in trial.receiver.volumes()), volume_names)

    return Row(
        name,
        f"{count} volumes uploaded as images, and handed to another project",
        [Step("`volume_image`", check_images), Step("`volume_transfer`", check_transfers)],
        {"ours": as_lists, "looped": as_loops},
        arrange,
        note="openstack.cloud has neither module. The receiver's requests aren't counted.",
    )
