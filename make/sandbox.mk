SANDBOX_VENV := .cache/sandbox-venv
SETUP_production := production-setup
SETUP_train := old-setup

.PHONY: sandbox sandbox-setup profile-setup
integration: sandbox-setup

sandbox-setup: setup $(SANDBOX_VENV)/ready

profile-setup: sandbox-setup $(SETUP_$(STOWAGE_PROFILE))

sandbox: profile-setup
	python -m tools.sandbox

$(SANDBOX_VENV)/ready: tests/requirements/sandbox.txt | .venv/ready
	$(UV) venv --quiet --clear --python $(BIN)/python $(SANDBOX_VENV)
	$(UV) pip install --quiet --compile-bytecode --python $(SANDBOX_VENV)/bin/python -r $<
	touch $@
