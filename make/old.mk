TRAIN_VENV := .cache/train-venv
OLD_TESTS := tests/old $(patsubst %,tests/integration/test_%.py,main_job faults_attach faults_create faults_wire cleanup \
  volume volume_info server_volume copies server_boot roles)

.PHONY: old-setup test-old
old-setup: sandbox-setup $(TRAIN_VENV)/ready

test-old: old-setup
	STOWAGE_PROFILE=train pytest -q -rs -n 4 $(OLD_TESTS)

# Train's Nova and Cinder run on no later Python, and on no libraries much newer than themselves.
$(TRAIN_VENV)/ready: tests/requirements/train.txt | .venv/ready
	@$(FIND_PYTHON) 3.8 >/dev/null || { echo "Train needs Python 3.8: install it with pyenv, or put it on PATH."; exit 1; }
	$(UV) venv --quiet --clear --python "$$($(FIND_PYTHON) 3.8)" $(TRAIN_VENV)
	$(UV) pip install --quiet --compile-bytecode --exclude-newer 2021-06-01 --python $(TRAIN_VENV)/bin/python -r $<
	touch $@
