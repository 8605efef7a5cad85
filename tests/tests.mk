# `make test [ONLY=csv,json]` runs the unit tests, then the cases, the samples and the manual's examples.

chosen = $(if $(ONLY),$(sort $(foreach path,$(1),$(foreach word,$(ONLY_WORDS),$(if $(findstring $(word),$(path)),$(path))))),$(1))
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(call chosen,$(wildcard tests/unit/*_test.c)))
CASES := $(call chosen,$(wildcard $(addprefix tests/cases/*/*.,beam sh errors) samples/*.beam README.md docs/*.md))
RUNNER := $(BUILD)/tests/run-cases

# Cases are built with `cc`, as a user's programs are, unless $CC was given or a sanitizer needs ours.
PROGRAM_CC ?= $(if $(SANITIZE)$(filter-out file,$(origin CC)),$(CC) $(SANITIZE),cc)

.PHONY: test test-units test-cases
test: | $(AFTER_DEPS)
	$(if $(UNIT_TESTS)$(CASES),,$(error no test's path holds $(ONLY)))
	@$(if $(UNIT_TESTS),$(MAKE) test-units)
	@$(if $(CASES),$(MAKE) test-cases)

test-units: $(UNIT_TESTS)
	@status=0; for test in $^; do timeout 300 $$test || status=1; done; exit $$status

test-cases: all $(RUNNER)
	@CC='$(PROGRAM_CC)' $(RUNNER) $(BUILD)/beamcc $(CASES)

$(UNIT_TESTS): $(BUILD)/%: $(BUILD)/objects/%.o $(COMPILER_OBJECTS) $(RUNTIME)
$(RUNNER): $(call objects,$(wildcard tests/runner/*.c) compiler/support/memory.c)
$(UNIT_TESTS) $(RUNNER):
	@mkdir -p $(@D)
	@echo LINK $@
	@$(CC) $(CFLAGS) $(SANITIZE) $(LDFLAGS) -o $@ $^ -lcmocka -lm -pthread

include tests/fuzz/fuzz.mk
