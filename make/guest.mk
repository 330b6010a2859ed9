GUEST := .cache/guest
GUEST_TESTS := tests/guest
GUEST_PACKAGES := qemu-system-x86 qemu-utils mmdebstrap genext2fs e2fsprogs openssh-client uidmap

.PHONY: test-guest test-guest-production bench-guest guest-tools

test-guest: sandbox-setup $(GUEST)/root.img
	pytest -q $(GUEST_TESTS) --ignore=tests/guest/production

test-guest-production: production-setup $(GUEST)/root.img
	@qemu-img --help | grep -qw rbd && PATH="$$PATH:/usr/sbin:/sbin" command -v sfdisk >/dev/null || { \
	  echo "Guests on Ceph need more. On Debian: sudo apt-get install --no-install-recommends qemu-block-extra fdisk" >&2; \
	  exit 1; }
	STOWAGE_PROFILE=production pytest -q tests/guest/production $(ARGS)

bench-guest: setup $(GUEST)/root.img
	@python -m tests.guest.benchmark

guest-tools:
	@for program in qemu-system-x86_64 qemu-img mmdebstrap genext2fs resize2fs ssh; do \
	  PATH="$$PATH:/usr/sbin:/sbin" command -v $$program >/dev/null || { \
	    echo "The guest tests need $$program. On Debian: sudo apt-get install --no-install-recommends $(GUEST_PACKAGES)" >&2; \
	    exit 1; }; done

$(GUEST)/root.img: tests/guest/build-image | guest-tools
	tests/guest/build-image '$(CURDIR)/$(GUEST)'
