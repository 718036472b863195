# `make` builds the plugin and the command into $(BUILD). It installs nothing.
# `make demo`, `make test` and `make lint` first install the Debian packages that they lack.

BUILD ?= build
CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2
WARNINGS ?= -Wall -Wextra
PREFIX ?= /usr/local
PLUGIN_FOLDER := $(shell $(CC) -print-file-name=plugin)
INSTALL_FOLDER := $(PREFIX)/lib/vouch

PACKAGES := glib-2.0 jansson libxml-2.0 yaml-0.1
PACKAGE_FLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES) 2>/dev/null))
COMMON_FLAGS := -I. $(WARNINGS) -fPIC -fvisibility=hidden -MMD -MP $(PACKAGE_FLAGS)

CORE_SOURCES := $(wildcard analysis/*/*.c witness/*.c witness/clauses/*.c witness/outline/*.c witness/replay/*.c witness/validate/*.c)
DRIVER_SOURCES := $(wildcard driver/*.c)
IDE_SOURCES := $(wildcard ide/*.c ide/lsp/*.c ide/dap/*.c)
PLUGIN_SOURCES := $(wildcard plugin/*.cc plugin/*/*.cc)
LIBRARY_SOURCES := $(sort $(wildcard library/*.c))
LIBRARY_UNITS := $(BUILD)/vouch-library-ilp32.unit $(BUILD)/vouch-library-lp64.unit
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*_test.c))
TEST_SUPPORT := $(filter-out %_test.c,$(wildcard tests/unit/*.c))

objects = $(patsubst %,$(BUILD)/%.o,$(basename $(1)))
COMMAND_LIBRARIES := $(shell pkg-config --libs $(PACKAGES) 2>/dev/null) -lz3 -lgmp -lm
PLUGIN_LIBRARIES := $(shell pkg-config --libs glib-2.0 jansson 2>/dev/null)

.PHONY: all unit-tests demo test test-sanitized lint bench install uninstall clean
.SECONDARY:
.DELETE_ON_ERROR:
all: $(BUILD)/vouch.so $(BUILD)/vouch $(LIBRARY_UNITS)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) -std=c11 -D_GNU_SOURCE $(COMMON_FLAGS) $(CFLAGS) -c $< -o $@

$(BUILD)/%.o: %.cc
	@mkdir -p $(@D)
	$(CXX) -fno-rtti -isystem $(PLUGIN_FOLDER)/include $(COMMON_FLAGS) $(CXXFLAGS) -c $< -o $@

$(BUILD)/witness/replay/harness.o: $(wildcard witness/runtime/*.c)

$(BUILD)/core.a: $(call objects,$(CORE_SOURCES))
	@rm -f $@
	$(AR) rcsT $@ $^

$(BUILD)/vouch.so: $(call objects,$(PLUGIN_SOURCES)) $(BUILD)/core.a
	$(CXX) -shared -Wl,--as-needed $(LDFLAGS) $^ $(PLUGIN_LIBRARIES) -o $@

$(BUILD)/vouch: $(call objects,$(DRIVER_SOURCES) $(IDE_SOURCES)) $(BUILD)/core.a
	$(CC) $(LDFLAGS) $^ $(COMMAND_LIBRARIES) -o $@

# The library models are one unit for each data model, made by the plugin's shadow compile.
LIBRARY_FLAGS_ilp32 := -m32 -msse2 -mfpmath=sse
$(BUILD)/vouch-library-%.unit: $(wildcard library/*) $(BUILD)/vouch.so
	$(CC) -fplugin=$(abspath $(BUILD)/vouch.so) -fplugin-arg-vouch-shadow=$@ -w -fno-builtin -I. \
	    $(LIBRARY_FLAGS_$*) $(addprefix -include ,$(LIBRARY_SOURCES)) -S -o /dev/null -x c /dev/null

$(BUILD)/tests/unit/%_test: $(BUILD)/tests/unit/%_test.o $(call objects,$(TEST_SUPPORT)) $(BUILD)/core.a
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

lint:
	@scripts/install-packages lint
	scripts/lint

bench: all
	$(if $(TASKS),,$(error name a task list: make bench TASKS=tasks.tsv))
	scripts/bench --build $(BUILD) --plot $(BUILD)/cactus.svg $(BENCH_FLAGS) $(TASKS)

# The files stay together, since each finds the others by its own path. GCC and PATH get links.
install: all
	install -d $(addprefix $(DESTDIR),$(INSTALL_FOLDER) $(PREFIX)/bin $(PLUGIN_FOLDER))
	install $(BUILD)/vouch $(BUILD)/vouch.so $(DESTDIR)$(INSTALL_FOLDER)
	install -m 644 $(LIBRARY_UNITS) $(DESTDIR)$(INSTALL_FOLDER)
	ln -sfr $(DESTDIR)$(INSTALL_FOLDER)/vouch $(DESTDIR)$(PREFIX)/bin/vouch
	ln -sfr $(DESTDIR)$(INSTALL_FOLDER)/vouch.so $(DESTDIR)$(PLUGIN_FOLDER)/vouch.so

uninstall:
	rm -rf $(addprefix $(DESTDIR),$(INSTALL_FOLDER) $(PREFIX)/bin/vouch $(PLUGIN_FOLDER)/vouch.so)

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
