import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._errors import Failure
from ansible_collections.stowage.openstack.plugins.module_utils._guest.wish import MOUNT, is_wanted_in_guest, wish_from
from ansible_collections.stowage.openstack.plugins.module_utils._options import Validator, suboptions

SPEC = suboptions(MOUNT)


@pytest.mark.parametrize(
    ("key", "typed", "meant"),
    [
        ("mount", " //srv/./db/ ", "/srv/db"),
        ("mount", "/", "/"),
        ("mount_options", "defaults", ()),
        ("mount_options", "", None),
        ("partition", "2", 2),
        ("mode", "0750", 0o750),
        ("mode", "750", 0o750),
        ("mode", "0o750", 0o750),
        ("mode", "000", 0),
        ("mode", 750, 0o750),
        ("mode", 0o750, 0o750),
        ("mode", 0o2770, 0o2770),
        ("mode", 1777, 0o1777),
        ("fstype", "XFS", "xfs"),
        ("format", None, None),
        ("format", False, "never"),
        ("format", "no", "never"),
        ("format", "Yes", "blank"),
        ("format", "No_Signature", "no_signature"),
        ("hide_existing", "y", True),
        ("owner", 0, "0"),
        ("mount_options", "defaults, noatime,", ("noatime",)),
        ("mount_options", ['context="a:b:c0,c1"', "ro"], ('context="a:b:c0,c1"', "ro")),
        ("mkfs_options", "-L 'my $data' -m 0", ("-L", "my $data", "-m", "0")),
        ("mkfs_options", ["-L", "it's ~", "-m", 0.5], ("-L", "it's ~", "-m", "0.5")),
    ],
)
def test_a_key_means_the_same_when_it_is_validated_again(key, typed, meant):
    tidied = Validator().tidy(SPEC, {key: typed})
    assert Validator().tidy(SPEC, tidied) == tidied
    assert getattr(wish_from(Validator().validate(SPEC, tidied)), "path" if key == "mount" else key) == meant


@pytest.mark.parametrize(
    ("key", "typed"),
    [
        ("mount", "srv"),
        ("mount", "//"),
        ("mount", "/srv/../etc"),
        ("mount", "/srv\n/dev/x /etc"),
        ("mount", "/srv /"),
        ("mount", True),
        ("partition", 0),
        ("mode", 500),
        ("mode", "u+rwx"),
        ("mode", True),
        ("fstype", "btrfs"),
        ("format", "always"),
        ("owner", 2**32),
        ("mount_options", "noatime nodev"),
        ("mount_options", "x-systemd.makefs"),
        ("mkfs_options", "-L 'open"),
    ],
)
def test_what_is_refused(key, typed):
    with pytest.raises(Failure, match=f"`{key}` can't be"):
        Validator().tidy(SPEC, {key: typed})


@pytest.mark.parametrize(
    "entry", [{"fstype": "swap"}, {"fstype": "swap", "mount": "none"}, {"fstype": "Swap", "mount": "swap"}]
)
def test_swap_needs_no_directory(entry):
    tidied = Validator().tidy(SPEC, entry)
    assert is_wanted_in_guest(tidied)
    assert wish_from(tidied).is_swap


@pytest.mark.parametrize(
    "entry", [{"fstype": "swap", "mount": "/srv"}, {"mount": "none"}, {"mount": "swap", "fstype": "xfs"}]
)
def test_swap_and_a_directory_exclude_each_other(entry):
    with pytest.raises(Failure, match=r"swap can.t be mounted|names no directory"):
        wish_from(Validator().tidy(SPEC, entry))
