"""The bytes of RBD images, in the sandbox's directory.

images.py checksum POOL/IMAGE | write POOL/IMAGE OFFSET | remove POOL/START_OF_THE_NAMES
"""

import contextlib
import hashlib
import sys

import rados
import rbd

BLOCK = 2**20


@contextlib.contextmanager
def opened(path, read_only=False):
    pool, name = path.split("/")
    with (
        rados.Rados(conffile="ceph.conf") as cluster,
        cluster.open_ioctx(pool) as context,
        rbd.Image(context, name, read_only=read_only) as image,
    ):
        yield image


def blocks(path):
    """Yield the offset and bytes of each block that isn't all zeros, without reading what was never written."""
    offsets = set()

    def note(start, length, exists):
        offsets.update(range(start - start % BLOCK, start + length, BLOCK))

    with opened(path, read_only=True) as image:
        image.diff_iterate(0, image.size(), None, note, include_parent=True)
        for offset in sorted(offsets):
            if (block := image.read(offset, BLOCK)) != bytes(BLOCK):
                yield offset, block


def checksum(path):
    digest = hashlib.sha256()
    for offset, block in blocks(path):
        digest.update(offset.to_bytes(8, "big") + block)
    print(digest.hexdigest())


def write(path, offset):
    data = sys.stdin.buffer.read()
    with opened(path) as image:
        image.write(data, int(offset))


def remove(path):
    pool, start = path.split("/")
    with rados.Rados(conffile="ceph.conf") as cluster, cluster.open_ioctx(pool) as context:
        for name in (name for name in rbd.RBD().list(context) if name.startswith(start)):
            with rbd.Image(context, name) as image:
                for snapshot in list(image.list_snaps()):
                    image.remove_snap(snapshot["name"])
            rbd.RBD().remove(context, name)


def copy(source, destination):
    with opened(destination) as image:
        for offset, block in blocks(source):
            image.write(block, offset)


if __name__ == "__main__":
    {"checksum": checksum, "write": write, "remove": remove}[sys.argv[1]](*sys.argv[2:])
