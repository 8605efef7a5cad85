# `make lint` checks all the C and Python; `make format` lays it out.

SOURCES := $(shell find compiler runtime tests -name '*.[ch]' -o -name '*.cc')
TIDY_C := $(addprefix tidy/,$(filter %.c,$(SOURCES)))
TIDY_CXX := $(addprefix tidy/,$(filter %.cc,$(SOURCES)))

.PHONY: lint lint-format lint-python format $(TIDY_C) $(TIDY_CXX)
lint: | $(AFTER_DEPS)
	@$(MAKE) deps PACKAGES='clang-format clang-tidy'
	@$(MAKE) --keep-going --output-sync lint-format lint-python $(TIDY_C) $(TIDY_CXX)

lint-format:
	@clang-format --dry-run -Werror $(SOURCES)

lint-python: peers spark-env
	@'$(PEERS_BIN)/ruff' check --quiet
	@'$(PEERS_BIN)/ruff' format --check --quiet
	@'$(PEERS_BIN)/mypy'
	@'$(PEERS_BIN)/mypy' --python-executable '$(SPARK_ENV)/bin/python' runtime/spark

$(TIDY_C): tidy/%: $(BUILD)/grammar/parser.h $(BUILD)/grammar/lexer.h
	@clang-tidy --quiet $* -- $(C_OPTIONS) -fno-caret-diagnostics

$(TIDY_CXX): tidy/%:
	@clang-tidy --quiet $* -- $(CXX_OPTIONS) -fno-caret-diagnostics

format: peers
	@clang-format -i $(SOURCES)
	@'$(PEERS_BIN)/ruff' format --quiet
