# `make bench [ONLY=route,few] [PEERS=no]` times the workloads of bench/workloads.

CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/beamcc
PEERS_BIN := $(CACHE)/peers/bin

.PHONY: bench peers
bench: peers | $(AFTER_DEPS)
	@$(MAKE) deps PACKAGES='dict-gcide isal time'
	@$(MAKE) all
	@'$(PEERS_BIN)/python' -m bench --beamcc $(BUILD)/beamcc --folder $(BUILD)/bench --data '$(CACHE)/data' \
	  $(if $(filter no,$(PEERS)),--no-peers) $(ONLY_WORDS)

# `make bench-spark [ONLY=speed|traffic]` times `beamcc spark` on two executors.
.PHONY: bench-spark
bench-spark: peers spark-env | $(AFTER_DEPS)
	@$(MAKE) deps PACKAGES=dict-gcide
	@$(MAKE) all
	@$(WITH_SPARK) '$(PEERS_BIN)/python' -m bench.spark --beamcc $(BUILD)/beamcc --folder $(BUILD)/bench-spark \
	  --data '$(CACHE)/data' $(ONLY_WORDS)

peers:
	@tests/install_env.sh '$(CACHE)/peers' bench/peers.txt

# `make sweep [ONLY=join,compile] [CLOCK=cpu]` ranks the jobs of bench/sweep by their gap to the faster peer.
.PHONY: sweep
sweep: peers | $(AFTER_DEPS)
	@$(MAKE) deps PACKAGES=time
	@$(MAKE) all
	@'$(PEERS_BIN)/python' -m bench.sweep --beamcc $(BUILD)/beamcc --folder $(BUILD)/sweep \
	  $(if $(filter cpu,$(CLOCK)),--cpu) $(ONLY_WORDS)
