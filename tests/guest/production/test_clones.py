"""A clone has its source's UUID and label, by which a line of fstab may name the source."""

from tests.guest.production.reboot import across_a_reboot


def mount_by_hand(guest, name, mkfs, source="UUID=$(blkid -p -s UUID -o value $disk)"):
    script = f"""{mkfs} $disk; udevadm settle; mkdir /srv/{name}
    printf '%s /srv/{name} auto defaults 0 0\\n' "{source}" >> /etc/fstab
    systemctl daemon-reload; mount /srv/{name}"""
    return guest.attach(name, script)


@across_a_reboot
def test_a_clone_gets_tags_of_its_own_and_its_release_leaves_the_source_alone(db1):
    sources = {
        "live": mount_by_hand(db1, "live", "mkfs.ext4 -q"),
        "live-xfs": mount_by_hand(db1, "live-xfs", "mkfs.xfs -q"),
        "labelled": mount_by_hand(db1, "labelled", "mkfs.ext4 -q -L 'my data'", r"LABEL=my\\040data"),
    }
    old = {name: db1.fill(f"/srv/{name}") for name in sources}
    clones = [db1.attach_clone(f"{name}-copy", sources[name]) | {"mount": f"/srv/{name}-copy"} for name in sources]
    new = {name: db1.fill(f"/srv/{name}") for name in sources}
    lines = [line for line in db1.fstab.splitlines() if line.split()[1].removeprefix("/srv/") in sources]

    assert db1.refusal(clones[0] | {"has_source": False}).startswith("uuid_clash")
    assert [action for action in db1.mount(*clones)["actions"] if action.startswith("gave")] == [
        "gave labelled-copy a new label",
        "gave live-copy a new UUID",
        "gave live-xfs-copy a new UUID",
    ]
    assert not db1.mount(*clones)["changed"]
    yield
    assert {name: db1.checksum(f"/srv/{name}-copy") for name in sources} == old
    db1.release(*clones)
    for clone in clones:
        db1.detach(clone)
    assert {name: db1.checksum(f"/srv/{name}") for name in sources} == new
    assert len(lines) == 3
    assert set(lines) <= set(db1.fstab.splitlines())


@across_a_reboot
def test_a_source_in_the_same_list_gets_a_line_by_id(db1):
    source = mount_by_hand(db1, "listed", "mkfs.xfs -q") | {"mount": "/srv/listed"}
    old = db1.fill("/srv/listed")
    clone = db1.attach_clone("a-copy", source) | {"mount": "/srv/a-copy"}
    new = db1.fill("/srv/listed")
    db1.mount(clone, source)
    assert f"{db1.link(source['id'])} /srv/listed auto defaults," in db1.fstab
    yield
    assert (db1.checksum("/srv/a-copy"), db1.checksum("/srv/listed")) == (old, new)


def test_a_clone_that_came_up_as_its_source_is_not_released(db1):
    source = mount_by_hand(db1, "mixed", "mkfs.ext4 -q")
    clone = db1.attach_clone("mixed-copy", source) | {"mount": "/srv/mixed-copy"}
    fstab = db1.fstab
    db1.sh(f"umount /srv/mixed; mount {db1.link(clone['id'])} /srv/mixed")  # as a boot may leave it
    written = db1.fill("/srv/mixed")
    assert db1.refusal(clone, state="released").startswith("uuid_clash")
    assert db1.checksum("/srv/mixed") == written

    db1.sh(f"umount /srv/mixed; mount {db1.link(source['id'])} /srv/mixed")
    assert not db1.release(clone)["changed"]
    db1.detach(clone)
    assert db1.sh("mountpoint -q /srv/mixed; cat /etc/fstab") == fstab


def test_a_copy_of_the_root_volume_keeps_the_label_that_it_boots_by(db1):
    clone = db1.attach_clone("root-copy", {"id": db1.machine.root_id})
    try:
        assert "uuid_clash: " in db1.refusal(clone | {"mount": "/srv/rescue"})
        assert "The next boot may take either" in db1.mount(clone)["warnings"]
    finally:
        db1.detach(clone)
