PRODUCTION_VENV := .cache/production-venv
PRODUCTION_PACKAGES := ceph-mon ceph-osd ceph-common python3-rbd mariadb-server-core mariadb-client-core qemu-utils
PRODUCTION_TESTS := tests/production tests/integration
# Debian builds Ceph's bindings for its own Python only.
DEBIAN_PYTHON := /usr/bin/python3

.PHONY: test-production production-setup production-tools

test-production: production-setup
	STOWAGE_PROFILE=production pytest -q -n 4 $(PRODUCTION_TESTS) $(ARGS)

production-setup: production-tools sandbox-setup $(PRODUCTION_VENV)/ready

production-tools:
	@for package in $(PRODUCTION_PACKAGES); do \
	  dpkg-query -W -f '$${Status}' $$package 2>/dev/null | grep -q 'ok installed' || { \
	    echo "$$package is missing. As root: apt-get install --no-install-recommends $(PRODUCTION_PACKAGES)" >&2; \
	    exit 1; }; done

$(PRODUCTION_VENV)/ready: tests/requirements/production.txt tests/requirements/sandbox.txt | production-tools .venv/ready
	$(UV) venv --quiet --clear --python $(DEBIAN_PYTHON) $(PRODUCTION_VENV)
	$(UV) pip install --quiet --compile-bytecode --python $(PRODUCTION_VENV)/bin/python -r $<
	ln -s /usr/lib/python3/dist-packages/rados.*.so /usr/lib/python3/dist-packages/rbd.*.so \
	  $(PRODUCTION_VENV)/lib/python3*/site-packages
	touch $@
