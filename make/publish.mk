PUBLISH_VENV := $(CURDIR)/.cache/publish-venv
GALAXY_VENV := $(CURDIR)/.cache/galaxy-venv
DIST := $(CURDIR)/.cache/dist
# The tarball, installed. Most checks read this, since it is what users get.
INSTALLED := $(DIST)/ansible_collections/stowage/openstack
ANSIBLE_TEST = $(wildcard $(PUBLISH_VENV)/lib/*/site-packages/ansible_test)
WITH_LINTERS := PATH="$(PUBLISH_VENV)/bin:$$PATH"
# uv looks on PATH, where pyenv hides the versions that aren't selected.
FIND_PYTHON := PATH="$$(printf '%s:' $$(pyenv root 2>/dev/null)/versions/3.*/bin)$$PATH" \
  $(UV) python find --system --no-project --no-python-downloads 2>/dev/null

# The slowest first, so that both cores stay busy.
PUBLISH_CHECKS := lint-galaxy lint-ansible lint-docs lint-modules lint-imports lint-changelog lint-image
.PHONY: dist changelog lint-publish $(PUBLISH_CHECKS) test-versions test-too-old test-oldest test-newest
lint: lint-publish

dist: setup
	rm -rf $(DIST)
	ansible-galaxy collection build --output-path $(DIST)
	ANSIBLE_COLLECTIONS_PATH=$(DIST) ansible-galaxy collection install --offline $(DIST)/*.tar.gz

changelog: $(PUBLISH_VENV)/ready
	$(WITH_LINTERS) antsibull-changelog release

lint-publish: export PYTHONWARNINGS := ignore:DSA is deprecated
lint-publish: setup $(PUBLISH_VENV)/ready $(GALAXY_VENV)/ready
	$(MAKE) --no-print-directory --jobs=2 --keep-going --output-sync $(PUBLISH_CHECKS)

$(PUBLISH_CHECKS): $(PUBLISH_VENV)/ready

# The importer exits with 0 after a warning.
lint-galaxy: dist $(GALAXY_VENV)/ready
	cd $(DIST) && PATH="$(GALAXY_VENV)/bin:$$PATH" GALAXY_IMPORTER_ANSIBLE_LOCAL_TMP=$(DIST)/tmp \
	  python -m galaxy_importer.main *.tar.gz >importer.log 2>&1 || { cat importer.log; exit 1; }
	! grep -E '^(WARNING|ERROR)' $(DIST)/importer.log

lint-ansible: setup
	$(WITH_LINTERS) ansible-lint --offline --profile production

lint-docs: dist
	$(WITH_LINTERS) ANSIBLE_COLLECTIONS_PATH=$(DIST) antsibull-docs lint-collection-docs --plugin-docs $(INSTALLED)

lint-modules: dist
	cd $(INSTALLED) && $(WITH_LINTERS) ANSIBLE_COLLECTIONS_PATH=$(DIST) \
	  python $(ANSIBLE_TEST)/_util/controller/sanity/validate-modules/validate.py \
	  --arg-spec --collection ansible_collections/stowage/openstack plugins/modules/*.py

lint-imports: dist
	@for job in 3.10:all 3.9:guest; do \
	  if ! python=$$($(FIND_PYTHON) $${job%:*}); then \
	    echo "SKIPPED: there is no Python $${job%:*}, so the imports are checked on the default one"; python=python; fi; \
	  $$python -I -S -B tests/publish/import_modules.py $${job#*:} $(INSTALLED) $(ANSIBLE_TEST)/../ansible || exit; done

lint-changelog:
	$(WITH_LINTERS) antsibull-changelog lint
	$(WITH_LINTERS) antsibull-changelog lint-changelog-yaml --strict changelogs/changelog.yaml

# After `create`, the steps of the image's build that need neither an engine nor a registry.
lint-image: dist
	$(WITH_LINTERS) ansible-builder create --context $(DIST)/context
	cd $(DIST)/context/_build && ANSIBLE_COLLECTIONS_PATH=../collections \
	  ansible-galaxy collection install --offline -r requirements.yml
	$(WITH_LINTERS) ansible-builder introspect $(DIST)/context/collections | grep openstacksdk

$(PUBLISH_VENV)/ready $(GALAXY_VENV)/ready: $(CURDIR)/.cache/%-venv/ready: tests/requirements/%.txt | .venv/ready
	$(UV) venv --quiet --clear --python $(BIN)/python $(@D)
	$(UV) pip install --quiet --python $(@D)/bin/python -r $<
	touch $@

VERSION_TESTS := tests/integration/test_main_job.py tests/publish/test_role_job.py \
  tests/integration/test_secrets.py \
  tests/integration/test_fleet.py::test_a_fleet_with_nothing_to_change_costs_one_task_a_host_and_a_few_requests
test-versions: test-too-old test-oldest test-newest

test-too-old: setup
	$(UV) venv --quiet --clear .cache/too-old-venv \
	  --python "$$(for version in 3.9 3.10 3.11; do $(FIND_PYTHON) $$version && break; done)"
	$(UV) pip install --quiet --python .cache/too-old-venv/bin/python 'ansible-core==2.15.*'
	.cache/too-old-venv/bin/ansible-playbook stowage.openstack.plan </dev/null 2>&1 | grep 'needs Python 3.10 and'

# ansible-core 2.16 runs on Python 3.10 to 3.12.
test-oldest: PYTHONS := 3.10 3.11 3.12
test-newest: PYTHONS := 3.15 3.14 3.13 3.12 3.11
test-oldest test-newest: test-%: sandbox-setup
	$(UV) venv --quiet --clear .cache/$*-venv \
	  --python "$$(for version in $(PYTHONS); do $(FIND_PYTHON) $$version && break; done)"
	$(UV) pip install --quiet --compile-bytecode --python .cache/$*-venv/bin/python -r tests/requirements/$*.txt
	@.cache/$*-venv/bin/python --version
	@$(UV) pip freeze --quiet --python .cache/$*-venv/bin/python | grep -E '^(ansible-core|openstacksdk)='
	STOWAGE_ANSIBLE_BIN=$(CURDIR)/.cache/$*-venv/bin pytest -q -n 2 $(VERSION_TESTS)

