"""What `adopt` writes is read back by Ansible as the same text."""

from ansible.parsing.dataloader import DataLoader
from ansible.template import Templar
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.stowage.openstack.plugins.module_utils._cloud.records import Volume
from ansible_collections.stowage.openstack.plugins.module_utils._operations.fleet.adopt import entry_for
from ansible_collections.stowage.openstack.plugins.plugin_utils._roles.adoption import document
from tests.unit.roles.plays import described
from tests.unit.things import seeded

ID = "6f1c2d3e-8a4b-4c5d-9e0f-123456789abc"
PIECES = [
    *"\n\r\t\x85\u2028\ufeff\x1b :#-'\"\\!&*[]{}|>%@`=~é😀",
    "{{ 6*7 }}",
    "{%",
    "{#",
    "#jinja2:",
    "010",
    "1e3",
    "no",
    "<<",
    "---",
]
TEXT = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)


@seeded
@given(name=TEXT, description=TEXT, volume_type=TEXT)
def test_text_from_the_cloud_stays_text(tmp_path_factory, name, description, volume_type):
    volume = Volume({"id": ID, "name": name, "size": 1, "description": description, "volume_type": volume_type})
    entry = entry_for(volume, namesakes=[volume])
    path = tmp_path_factory.getbasetemp() / "stowage.yml"
    path.write_text(document([], [{"id": ID, "name": name, "entry": entry}]), encoding="utf-8")
    loader = DataLoader()
    read = Templar(loader).template(loader.load_from_file(str(path), trusted_as_template=True))
    assert read == {"stowage_volumes": [entry]}
    assert described("provision", volumes=read["stowage_volumes"]).entries[0]["volume"] == entry
