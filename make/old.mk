TRAIN_VENV := .cache/train-venv
# These are about Ansible, Keystone or the project's own tools, or hold the simulation's model to the newest release.
NOT_ON_TRAIN := awx catalog demo examples install logins model_contract paths peer sandbox
OLD_TESTS := tests/old $(filter-out $(NOT_ON_TRAIN:%=tests/integration/test_%.py),$(wildcard tests/integration/test_*.py))

.PHONY: old-setup test-old
old-setup: sandbox-setup $(TRAIN_VENV)/ready

test-old: old-setup
	STOWAGE_PROFILE=train pytest -q -rs -n 4 $(OLD_TESTS) $(ARGS)

# Train's Nova and Cinder run on no later Python, and on no libraries much newer than themselves.
$(TRAIN_VENV)/ready: tests/requirements/train.txt | .venv/ready
	@$(FIND_PYTHON) 3.8 >/dev/null || { echo "Train needs Python 3.8: install it with pyenv, or put it on PATH."; exit 1; }
	$(UV) venv --quiet --clear --python "$$($(FIND_PYTHON) 3.8)" $(TRAIN_VENV)
	$(UV) pip install --quiet --compile-bytecode --exclude-newer 2021-06-01 --python $(TRAIN_VENV)/bin/python -r $<
	touch $@
