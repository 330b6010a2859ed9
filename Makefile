# Every target sets up what it needs, under .venv and .cache.
PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
UV := $(BIN)/uv
# The `ansible` package carries the collections that the tests compare with, so nothing needs Galaxy.
BUNDLE := .cache/bundle/ansible_collections
TREE := .cache/collections/ansible_collections

export PATH := $(BIN):$(PATH)
export ANSIBLE_COLLECTIONS_PATH := $(CURDIR)/.cache/collections
export HYPOTHESIS_STORAGE_DIRECTORY := $(CURDIR)/.cache/hypothesis

.PHONY: test setup lint unit integration test-paths test-paths-sample docs clean
test: lint unit integration

setup: .venv/ready $(TREE)/ready

lint: setup
	ruff check .
	ruff format --check .
	mypy

unit: setup
	pytest -q tests/unit

integration: setup
	pytest -q -n 4 tests/integration

test-paths: MARK := client
test-paths-sample: MARK := sample
test-paths test-paths-sample: sandbox-setup
	for via in controller module; do STOWAGE_VIA=$$via pytest -q -n 4 -m $(MARK) tests/integration || exit; done

docs: setup
	PYTHONPATH=$(ANSIBLE_COLLECTIONS_PATH) python -m tools.manual

clean:
	rm -rf .venv .cache

.venv/ready: requirements.txt tests/requirements/dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv
	$(UV) pip install --quiet --compile-bytecode --python $(BIN)/python -r tests/requirements/dev.txt
	touch $@

$(TREE)/ready: | .venv/ready
	$(UV) pip install --quiet --no-deps --python $(BIN)/python --python-version 3.12 --target .cache/bundle 'ansible==13.8.0'
	for name in openstack/cloud awx/awx; do \
	  mkdir -p $(TREE)/$${name%/*} && ln -sfn $(CURDIR)/$(BUNDLE)/$$name $(TREE)/$$name; done
	mkdir -p $(TREE)/stowage/openstack
	for part in galaxy.yml meta playbooks plugins roles; do ln -sfn $(CURDIR)/$$part $(TREE)/stowage/openstack/$$part; done
	touch $@

include $(wildcard make/*.mk)
