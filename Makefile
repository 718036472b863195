# `make` builds the plugin and the command into $(BUILD). It installs nothing.
# `make demo`, `make test` and `make lint` first install the Debian packages that they lack.

BUILD ?= build
CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2
WARNINGS ?= -Wall -Wextra
PREFIX ?= /usr/local
INSTALL_NAME ?= vouch

# The GCC that will load the plugin. CC and CXX compile Vouch itself, so they must be native.
TARGET_CC ?= $(CC)
PLUGIN_FOLDER := $(shell $(TARGET_CC) -print-file-name=plugin)
# The C objects suit every GCC, so builds for several can share this folder.
C_BUILD ?= $(BUILD)

PACKAGES := glib-2.0 jansson libxml-2.0 yaml-0.1 libelf
PACKAGE_FLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES) 2>/dev/null))
COMMON_FLAGS := -I. $(WARNINGS) -fPIC -fvisibility=hidden -MMD -MP $(PACKAGE_FLAGS)

CORE_SOURCES := $(wildcard analysis/*/*.c witness/*.c witness/clauses/*.c witness/outline/*.c witness/replay/*.c witness/validate/*.c)
DRIVER_SOURCES := $(wildcard command/*.c driver/*.c driver/*/*.c)
IDE_SOURCES := $(wildcard ide/*.c ide/lsp/*.c ide/dap/*.c)
PLUGIN_SOURCES := $(filter-out plugin/loader.cc,$(wildcard plugin/*.cc plugin/*/*.cc))
LIBRARY_SOURCES := $(sort $(wildcard library/*.c))
DATA_MODELS := $(shell scripts/describe-compiler data-models $(TARGET_CC))
LIBRARY_UNITS := $(DATA_MODELS:%=$(BUILD)/vouch-library-%.unit)
CMAKE_FILES := $(patsubst cmake/%,$(BUILD)/%,$(wildcard cmake/*.cmake))
PRODUCTS := $(addprefix $(BUILD)/,vouch vouch.so vouch-gcc.so vouch-compiler.ini vouch.1) $(LIBRARY_UNITS) $(CMAKE_FILES)
VERSION := $(shell sed -n 's/.*VOUCH_VERSION "\(.*\)"/\1/p' analysis/version.h)
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*_test.c))
TEST_SUPPORT := $(filter-out %_test.c,$(wildcard tests/unit/*.c))

objects = $(patsubst %.c,$(C_BUILD)/%.o,$(patsubst %.cc,$(BUILD)/%.o,$(1)))
COMMAND_LIBRARIES := $(shell pkg-config --libs $(PACKAGES) 2>/dev/null) -lz3 -lgmp -lm
PLUGIN_LIBRARIES := $(shell pkg-config --libs glib-2.0 jansson 2>/dev/null)

.PHONY: all unit-tests demo test test-sanitized fuzz-quick lint bench install uninstall package vsix clean always
.SECONDARY: $(call objects,$(wildcard tests/unit/*.c))
.DELETE_ON_ERROR:
all: $(PRODUCTS)

# It changes only with the compiler, and then the plugin is built again.
$(BUILD)/vouch-compiler.ini: always
	@mkdir -p $(@D)
	@scripts/describe-compiler record $(TARGET_CC) >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

$(C_BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) -std=c11 -D_GNU_SOURCE $(COMMON_FLAGS) $(CFLAGS) -c $< -o $@

$(BUILD)/%.o: %.cc $(BUILD)/vouch-compiler.ini
	@mkdir -p $(@D)
	$(CXX) -fno-rtti -isystem $(PLUGIN_FOLDER)/include $(COMMON_FLAGS) $(CXXFLAGS) -c $< -o $@

$(C_BUILD)/driver/report/html.o: $(wildcard driver/report/page/*)
$(C_BUILD)/witness/replay/harness.o: $(wildcard witness/runtime/*.c)

$(C_BUILD)/core.a: $(call objects,$(CORE_SOURCES))
	@rm -f $@
	$(AR) rcsT $@ $^

$(BUILD)/vouch.so: $(BUILD)/plugin/loader.o $(BUILD)/vouch-gcc.so
	$(CXX) -shared -Wl,--as-needed $(LDFLAGS) $< -o $@

$(BUILD)/vouch-gcc.so: $(call objects,$(PLUGIN_SOURCES)) $(C_BUILD)/core.a
	$(CXX) -shared -Wl,--as-needed $(LDFLAGS) $^ $(PLUGIN_LIBRARIES) -o $@

# A worker is accepted only if it was built from the same sources, on whichever machine.
$(C_BUILD)/sources.o: $(sort $(wildcard analysis/*.h analysis/*/*.[ch] driver/*.[ch] driver/executor/*.[ch]))
	@mkdir -p $(@D)
	@echo "const char vouch_sources[] = \"$$(cat $^ | sha256sum | cut -c 1-16)\";" | $(CC) -fPIC -c -x c - -o $@

$(BUILD)/vouch: $(call objects,$(DRIVER_SOURCES) $(IDE_SOURCES)) $(C_BUILD)/sources.o $(C_BUILD)/core.a
	$(CC) $(LDFLAGS) $^ $(COMMAND_LIBRARIES) -o $@

# The library models are one unit for each data model, made by the plugin's shadow compile.
$(BUILD)/vouch-library-%.unit: $(wildcard library/*) $(BUILD)/vouch.so
	$(TARGET_CC) -fplugin=$(BUILD)/vouch.so -fplugin-arg-vouch-shadow=$@ -std=gnu17 -w -fno-builtin -I. \
	    $$(sed -n 's/^$*=//p' $(BUILD)/vouch-compiler.ini) $(addprefix -include ,$(LIBRARY_SOURCES)) \
	    -S -o /dev/null -x c /dev/null

$(BUILD)/vouch.1: $(BUILD)/vouch scripts/manual-page.awk
	$< --help | awk -v version=$(VERSION) -f scripts/manual-page.awk >$@

$(BUILD)/%.cmake: cmake/%.cmake analysis/version.h
	@mkdir -p $(@D)
	sed 's/@VERSION@/$(VERSION)/' $< >$@

$(BUILD)/tests/unit/%_test: $(C_BUILD)/tests/unit/%_test.o $(call objects,$(TEST_SUPPORT)) $(C_BUILD)/core.a
	$(CC) $(LDFLAGS) $^ $(COMMAND_LIBRARIES) -o $@

unit-tests: $(UNIT_TESTS)

# A second make sees the packages that were just installed, and uses every core unless told otherwise.
IN_PARALLEL = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all

demo:
	@scripts/install-packages build
	@echo "Building Vouch; the first time, this takes a few minutes."
	@$(MAKE) -s $(IN_PARALLEL) all
	@scripts/demo $(BUILD)

test:
	@scripts/install-packages test
	@$(MAKE) $(IN_PARALLEL) all unit-tests
	VOUCH_BUILD=$(BUILD) tests/run

test-sanitized:
	@$(MAKE) $(IN_PARALLEL) unit-tests BUILD=$(BUILD)/sanitized CFLAGS="-Og -g1 $(SANITIZERS)" \
	    LDFLAGS="$(SANITIZERS)"
	G_SLICE=always-malloc tests/run $(UNIT_TESTS:$(BUILD)/%=$(BUILD)/sanitized/%)

fuzz-quick: all
	scripts/fuzz --build $(BUILD)

lint:
	@scripts/install-packages lint
	scripts/lint

bench: all
	$(if $(TASKS),,$(error name a task list: make bench TASKS=tasks.tsv))
	scripts/bench --build $(BUILD) --plot $(BUILD)/cactus.svg $(BENCH_FLAGS) $(TASKS)

export PREFIX DESTDIR INSTALL_NAME PLUGIN_FOLDER
install: all
	scripts/install add $(PRODUCTS)

uninstall:
	scripts/install remove

package: all
	scripts/package $(BUILD) $(VERSION) $(PRODUCTS)

vsix:
	VOUCH_BUILD=$(BUILD) scripts/vscode package

clean:
	rm -rf $(BUILD)

-include $(shell find $(sort $(BUILD) $(C_BUILD)) -name '*.d' 2>/dev/null)
