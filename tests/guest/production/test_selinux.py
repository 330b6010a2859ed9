"""A new filesystem gets the label that the host's policy has for its directory."""

from tests.guest.production.reboot import across_a_reboot

# A distribution's policy takes minutes to install in an emulated guest. This one labels files and forbids nothing.
POLICY = """
(handleunknown allow) (mls false)
(class process (transition dyntransition)) (class file (read)) (class dir (read)) (classorder (process file dir))
(sid kernel) (sid security) (sid unlabeled) (sid fs) (sid file) (sidorder (kernel security unlabeled fs file))
(sensitivity s0) (sensitivityorder (s0)) (level low (s0)) (levelrange range (low low))
(user system_u) (role object_r) (userrole system_u object_r) (userlevel system_u low) (userrange system_u range)
(type kernel_t) (type unlabeled_t) (type var_t) (type database_t)
(typeattribute any) (typeattributeset any (all)) (roletype object_r any) (allow kernel_t self (process (all)))
(context kernel (system_u object_r kernel_t range)) (context unlabeled (system_u object_r unlabeled_t range))
(sidcontext kernel kernel) (sidcontext security kernel) (sidcontext fs kernel)
(sidcontext unlabeled unlabeled) (sidcontext file unlabeled)
(fsuse xattr ext3 kernel) (fsuse xattr ext4 kernel) (fsuse xattr xfs kernel)
(filecon "/srv/database(/.*)?" any (system_u object_r database_t range))
"""
TURN_ON = f"""
mkdir -p /etc/selinux/small/contexts/files; cd /etc/selinux/small
echo '{POLICY}' > policy.cil; secilc -o policy.bin -f contexts/files/file_contexts policy.cil
mountpoint -q /sys/fs/selinux || mount -t selinuxfs none /sys/fs/selinux
dd if=policy.bin of=/sys/fs/selinux/load bs=1M
printf 'SELINUX=permissive\\nSELINUXTYPE=small\\n' > /etc/selinux/config
"""
DIRECTORIES = "/srv/database /srv/database/lost+found /srv/no-rule"
LABELS = f"for each in {DIRECTORIES}; do stat -c %C $each | cut -d: -f3; done"


@across_a_reboot
def test_a_new_filesystem_is_labelled(db2):
    entries = [
        db2.attach("database") | {"mount": "/srv/database"},
        db2.attach("no-rule") | {"mount": "/srv/no-rule", "fstype": "xfs", "mount_options": "ro"},
    ]
    try:
        db2.sh(f"{TURN_ON}chcon system_u:object_r:var_t /srv")
        assert "labelled /srv/database for SELinux" in db2.mount(*entries)["actions"]
        assert not db2.mount(*entries)["changed"]
    finally:
        db2.sh("rm -f /etc/selinux/config")  # programs now take SELinux to be off
    yield
    assert db2.sh(LABELS).split() == ["database_t", "database_t", "var_t"]
