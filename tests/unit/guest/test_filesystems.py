import os

from ansible_collections.stowage.openstack.plugins.module_utils._guest import filesystems
from ansible_collections.stowage.openstack.plugins.module_utils._guest.filesystems import Content

MIB = 2**20


def test_a_file_is_probed_formatted_and_grown_by_the_real_programs(module, tmp_path):
    image = tmp_path / "$HOME ~"
    image.write_bytes(bytes(8 * MIB))
    assert filesystems.probe(module, str(image)) == Content()

    filesystems.make(module, str(image), "ext4", ["-L", "$HOME"])
    assert filesystems.probe(module, str(image)) == Content(("ext4",), has_zeroed_edges=False)
    assert image.read_bytes()[1024 + 120 :].startswith(b"$HOME\0")  # the label in the superblock

    os.truncate(image, 16 * MIB)
    assert filesystems.size(module, str(image), "", "ext4") == 8 * MIB
    filesystems.grow(module, str(image), "", "ext4")
    assert filesystems.size(module, str(image), "", "ext4") == 16 * MIB
