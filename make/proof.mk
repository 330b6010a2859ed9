.PHONY: simulate chaos

simulate: setup
	PYTHONPATH=$(ANSIBLE_COLLECTIONS_PATH) python -m tests.simulation $(ARGS)

chaos: profile-setup
	PYTHONPATH=$(ANSIBLE_COLLECTIONS_PATH) python -m tests.chaos $(ARGS)
