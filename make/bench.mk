OPENTOFU := .cache/opentofu

.PHONY: bench bench-peers

# make bench ROWS="fleet adhoc" CONTENDERS="ours loop" SCALE=tiny RUNS=1; ARGS=--list names the rows.
bench: sandbox-setup
	@python -m tools.benchmarks $(ROWS) $(CONTENDERS:%=--contender %) $(SCALE:%=--scale %) $(RUNS:%=--runs %) $(ARGS)

bench-peers: $(OPENTOFU)/bin/tofu

$(OPENTOFU)/bin/tofu:
	micromamba create --yes --quiet --prefix '$(CURDIR)/$(OPENTOFU)' --override-channels --channel conda-forge \
	  opentofu terraform-provider-openstack
