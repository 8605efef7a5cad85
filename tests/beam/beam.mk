# `make test-beam [COUNT=300] [SEED=1]` compares random pipelines with Apache Beam.

COUNT ?= 300
SEED ?= 1
BEAM_ENV := $(CACHE)/beam

.PHONY: test-beam beam-env
# With conda-forge's packages, Beam crashes in protobuf's C++ implementation.
test-beam: export PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION := python
test-beam: beam-env | $(AFTER_DEPS)
	@$(MAKE) all
	@'$(BEAM_ENV)/bin/python' -m tests.beam --beamcc $(BUILD)/beamcc --count $(COUNT) --seed $(SEED)

beam-env:
	@tests/install_env.sh '$(BEAM_ENV)' tests/beam/packages.txt
