import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._errors import Failure
from ansible_collections.stowage.openstack.plugins.module_utils._guest.mounts import Mount
from tests.unit.guest.hosts import LINE, LINK, OWN, release_plan

LIVE = Mount("vdc", "/live", "ext4")
LVM = {"devices": {"TYPE=LVM2_member": {"vdb"}}, "groups": ("my-vg",)}


def case(name, line, fate, mounts=(OWN, LIVE), **given):
    return pytest.param(line, {"mounts": mounts, **given}, fate, id=name)


@pytest.mark.parametrize(
    ("line", "given", "fate"),
    [
        case("by id", f"{LINK} /anywhere", "goes"),
        case("by id, with the disk gone", f"{LINK}-part1 /anywhere", "goes", mounts=(), disk=None),
        case("by UUID", "UUID=own /srv", "goes"),
        case("by a link for its label", r"/dev/disk/by-label/my\x20data /idle", "goes"),
        case("by the kernel's name", "/dev/vdb /srv", "goes"),
        case("by that name, but not mounted", "/dev/vdb /idle", "needed_at_boot"),
        case("by that name, with another disk there", "/dev/vdb /live", "stays"),
        case("a disk whose name will change", "/dev/vdc /live", "warns"),
        case("another disk for its directory", "UUID=other /srv", "stays"),
        case("its twin's", "UUID=twin /live", "stays"),
        case("its twin's, not mounted", "UUID=twin /idle", "stays"),
        case("shared, and the entry's directory", "UUID=twin /srv", "goes", path="/srv"),
        case("shared, and in use in the twin's place", "UUID=twin /srv", "uuid_clash", path="/restore"),
        case("its absent source's", f"UUID=own /idle ext4 nofail\n{LINE}", "warns"),
        case("its absent source's, in use", f"UUID=own /srv\n{LINK} /restore", "uuid_clash"),
        case("a bind mount of it", "/srv/www /var/www none bind", "goes"),
        case("a bind mount of a bind mount", "/b/c /c none bind\n/srv/b /b none bind", "goes"),
        case("a bind mount of a disk inside it", "/srv/in/www /var/www none bind\nUUID=other /srv/in", "stays"),
        case("a bind mount of a longer name", "/srv2/www /var/www none bind", "stays"),
        case("a swap file", "/srv/swap none swap", "goes"),
        case("an overlay", "overlay /top overlay lowerdir=/a:/srv/b", "goes"),
        case("a share with a like name", "//srv/share /mnt cifs", "stays"),
        case("a logical volume", "/dev/my-vg/a /a", "goes", **LVM),
        case("a logical volume, as mapped", "/dev/mapper/my--vg-a /a", "goes", **LVM),
        case("another group's", "/dev/mapper/my--vg--2-a /a ext4 nofail", "warns", **LVM),
        case("a UUID that may be inside it", "UUID=closed /a", "needed_at_boot", **LVM),
        case("a UUID that can't be inside it", "UUID=closed /a", "stays"),
    ],
)
def test_what_becomes_of_the_first_line(line, given, fate):
    try:
        plan = release_plan(line, **given)
    except Failure as failure:
        found = failure.code.name.lower()
    else:
        is_taken = line.splitlines()[0] in [each.text for each in plan.lines]
        found = "goes" if is_taken else "warns" if plan.warnings else "stays"
    assert found == fate
