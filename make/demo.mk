.PHONY: demo

demo:
	@$(MAKE) --no-print-directory --question .venv/ready $(TREE)/ready $(SANDBOX_VENV)/ready || \
	  echo 'Installing Ansible and OpenStack under .venv and .cache. Only the first run does this.'
	@$(MAKE) --no-print-directory --silent sandbox-setup
	@python -m tools.demo .cache/demo
