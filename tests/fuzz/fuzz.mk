# `make fuzz [TARGET=csv] [SECONDS=600]` runs libFuzzer under ASan and UBSan, on every target unless one is named.
# Each keeps its corpus, its log and any failing input in $(BUILD)/fuzz/runs/TARGET.

FUZZ_TARGETS := $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
FUZZ_RUNS := $(addprefix fuzz-,$(FUZZ_TARGETS))
FUZZ_SANITIZE := -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
SECONDS := 600

SEEDS_compiler := $(wildcard tests/cases/*/*.beam)
SEEDS_csv := $(wildcard tests/cases/csv/*.in tests/fuzz/seeds/*.csv)
SEEDS_json := $(wildcard tests/cases/json/*.in tests/fuzz/seeds/*.json)
SEEDS_timestamp := $(wildcard tests/fuzz/seeds/*.time)

.PHONY: fuzz $(FUZZ_RUNS)
fuzz: | $(AFTER_DEPS)
	@$(MAKE) --keep-going BUILD=$(BUILD)/fuzz SANITIZE='$(FUZZ_SANITIZE)' $(if $(TARGET),fuzz-$(TARGET),$(FUZZ_RUNS))
ifneq ($(filter compiler,$(or $(TARGET),compiler)),)
	@$(MAKE) all
	@tests/fuzz/compile_accepted.sh $(BUILD)/beamcc $(BUILD)/fuzz/runs/compiler/corpus
endif

# Leaks are not sought: a reader's paths and headers are meant to last until exit.
$(FUZZ_RUNS): fuzz-%: $(BUILD)/%_fuzz
	@mkdir -p $(BUILD)/runs/$*/corpus
	@cp --parents $(SEEDS_$*) $(BUILD)/runs/$*/corpus
	@cd $(BUILD)/runs/$* && ASAN_OPTIONS=detect_leaks=0 $(abspath $<) corpus -max_total_time=$(SECONDS) -max_len=2048 \
	  -timeout=30 2>log || { tail -n 60 log; exit 1; }
	@echo $*: $$(tail -n 1 $(BUILD)/runs/$*/log)

$(FUZZ_TARGETS:%=$(BUILD)/%_fuzz): $(BUILD)/%: $(call objects,tests/fuzz/%.c tests/fuzz/reading.c) $(COMPILER_OBJECTS) $(RUNTIME)
	@echo LINK $@
	@$(CC) $(CFLAGS) $(SANITIZE) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ -lm -pthread
