# `make` builds $(BUILD)/beamcc and, beside it, the runtime that it links into programs.

VERSION := 0.1.0
BUILD ?= build
ifeq ($(origin CC),default)
CC := clang
endif
ifeq ($(origin CXX),default)
CXX := clang++
endif
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += --jobs=$(shell nproc) --no-print-directory
endif

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Werror -Wno-missing-field-initializers
COMMON := -D_GNU_SOURCE -DXXH_INLINE_ALL -DBEAMCC_VERSION='"$(VERSION)"' -Iruntime -Icompiler -I$(BUILD)/grammar
CODEGEN := -fPIC -fvisibility=hidden -ffp-contract=off -ffunction-sections -fdata-sections -MMD -MP $(SANITIZE)
C_OPTIONS := -std=gnu11 $(COMMON) $(WARNINGS) -Wmissing-prototypes
CXX_OPTIONS = -std=c++17 $(COMMON) $(WARNINGS) -fno-exceptions -fno-rtti \
  $(addprefix -isystem ,$(wildcard /usr/include/dragonbox-*))

objects = $(patsubst %,$(BUILD)/objects/%.o,$(basename $(1)))
RUNTIME_OBJECTS := $(call objects,$(wildcard runtime/*/*.c runtime/*/*.cc))
RUNTIME_HEADERS := $(patsubst runtime/%,$(BUILD)/runtime/include/%,$(wildcard runtime/*.h runtime/*/*.h))
COMPILER_OBJECTS := $(call objects,$(wildcard compiler/*/*.c)) $(BUILD)/grammar/parser.o $(BUILD)/grammar/lexer.o
RUNTIME := $(BUILD)/runtime/libbeam.a
BUNDLED := libutf8proc.a libpcre2-8.a libz.a libdeflate.a libzstd.a

.PHONY: all clean
all: $(BUILD)/beamcc $(RUNTIME) $(RUNTIME_HEADERS) $(addprefix $(BUILD)/,$(wildcard runtime/spark/*.*))

$(BUILD)/beamcc: $(call objects,compiler/main.c) $(COMPILER_OBJECTS) $(RUNTIME)
	@echo LINK $@
	@$(CC) $(CFLAGS) $(SANITIZE) $(LDFLAGS) -o $@ $^ -pthread -lm

# The libraries go into the archive, so that a built program needs only the C library.
$(RUNTIME): $(RUNTIME_OBJECTS)
	@mkdir -p $(@D)
	@{ echo create $@; printf 'addmod %s\n' $^; \
	  for library in $(BUNDLED); do echo addlib $$($(CC) -print-file-name=$$library); done; \
	  echo save; } | $(AR) -M

$(BUILD)/runtime/include/%.h: runtime/%.h
	@mkdir -p $(@D)
	@cp $< $@

$(BUILD)/runtime/spark/%: runtime/spark/%
	@mkdir -p $(@D)
	@cp $< $@

$(BUILD)/objects/%.o: %.c
	@mkdir -p $(@D)
	@echo CC $<
	@$(CC) $(C_OPTIONS) $(CODEGEN) $(CFLAGS) -c $< -o $@

$(BUILD)/objects/%.o: %.cc
	@mkdir -p $(@D)
	@echo CXX $<
	@$(CXX) $(CXX_OPTIONS) $(CODEGEN) $(CFLAGS) -c $< -o $@

$(BUILD)/grammar/parser.c $(BUILD)/grammar/parser.h &: grammar/parser.y
	@mkdir -p $(@D)
	bison -Wall -Werror --header=$(BUILD)/grammar/parser.h -o $(BUILD)/grammar/parser.c $<

$(BUILD)/grammar/lexer.c $(BUILD)/grammar/lexer.h &: grammar/lexer.l
	@mkdir -p $(@D)
	flex --header-file=$(BUILD)/grammar/lexer.h -o $(BUILD)/grammar/lexer.c $<

$(BUILD)/grammar/%.o: $(BUILD)/grammar/%.c
	@echo CC $<
	@$(CC) $(C_OPTIONS) $(CODEGEN) $(CFLAGS) -c $< -o $@

$(filter $(BUILD)/grammar/% $(BUILD)/objects/compiler/syntax/%,$(COMPILER_OBJECTS)): \
  | $(BUILD)/grammar/parser.h $(BUILD)/grammar/lexer.h

$(call objects,compiler/check/program.c): compiler/check/prelude.beam

clean:
	rm -rf $(BUILD)

PACKAGES := clang gcc flex bison libc6-dev libcmocka-dev libpcre2-dev libutf8proc-dev zlib1g-dev libdeflate-dev libisal-dev libzstd-dev \
  libxxhash-dev libdragonbox-dev libfast-float-dev python3 zstd graphviz procps
APT := $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive apt-get -qq

.PHONY: deps demo
deps:
	@missing=$$(for package in $(PACKAGES); do \
	  dpkg-query -W -f='$${Status}\n' $$package 2>/dev/null | grep -q 'ok installed' || echo $$package; done); \
	[ -z "$$missing" ] || { echo Installing $$missing; $(APT) update && $(APT) install --no-install-recommends $$missing; }

# In `make deps GOAL`, the goal waits for this and builds in a second make, which sees what was installed.
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))

DEMO := $(BUILD)/demo
demo: | $(AFTER_DEPS)
	@$(MAKE) all
	@mkdir -p $(DEMO)
	$(BUILD)/beamcc samples/partition.beam -o $(DEMO)/partition
	$(DEMO)/partition
	$(BUILD)/beamcc samples/route_orders.beam -o $(DEMO)/route_orders
	$(DEMO)/route_orders --input samples/data/orders.csv --output $(DEMO)
	head -n 4 $(DEMO)/*.csv

comma := ,
ONLY_WORDS := $(subst $(comma), ,$(ONLY))
include tests/tests.mk bench/bench.mk tests/beam/beam.mk tests/spark/spark.mk tests/lint.mk packaging/packaging.mk
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
