"""Data that tells one moment in a volume's life from every other."""

from random import Random

GIB = 2**30
PIECE = 2**16


def scribble(project, volume_id, seed, size=1):
    """Overwrite the start of the volume, write somewhere new in its last GiB, and return its checksum."""
    random, before = Random(seed), project.checksum(volume_id)
    for offset in (0, random.randrange((size - 1) * GIB, size * GIB - PIECE)):
        project.write(volume_id, random.randbytes(PIECE), offset)
    after = project.checksum(volume_id)
    assert after != before
    return after


def restored_checksums(stowage, backup_ids):
    """Restore each backup into a new volume, and return those volumes' checksums in the same order."""
    wishes = [{"name": f"restored-{backup_id}", "backup": backup_id} for backup_id in backup_ids]
    return [stowage.project.checksum(volume["id"]) for volume in stowage.volume(volumes=wishes)["volumes"]]
