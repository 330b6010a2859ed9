SANDBOX_VENV := .cache/sandbox-venv

.PHONY: sandbox sandbox-setup
integration: sandbox-setup

sandbox-setup: setup $(SANDBOX_VENV)/ready

sandbox: sandbox-setup
	python -m tests.sandbox

$(SANDBOX_VENV)/ready: tests/requirements/sandbox.txt | .venv/ready
	$(UV) venv --quiet --clear --python $(BIN)/python $(SANDBOX_VENV)
	$(UV) pip install --quiet --compile-bytecode --python $(SANDBOX_VENV)/bin/python -r $<
	touch $@
