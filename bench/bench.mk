# `make bench [ONLY=route,few] [PEERS=no]` times the workloads of bench/workloads.

CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/beamcc
PEERS_BIN := $(CACHE)/peers/bin

.PHONY: bench peers
bench: peers | $(AFTER_DEPS)
	@$(MAKE) deps PACKAGES='dict-gcide isal time'
	@$(MAKE) all
	@'$(PEERS_BIN)/python' -m bench --beamcc $(BUILD)/beamcc --folder $(BUILD)/bench --data '$(CACHE)/data' \
	  $(if $(filter no,$(PEERS)),--no-peers) $(ONLY_WORDS)

peers:
	@bench/install_peers.sh '$(CACHE)/peers'
