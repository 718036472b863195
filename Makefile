# `make` builds the plugin and the command into $(BUILD). It installs nothing.

BUILD ?= build
CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2
PLUGIN_INCLUDE := $(shell $(CC) -print-file-name=plugin)/include

PACKAGES := glib-2.0 jansson libxml-2.0
PACKAGE_FLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
COMMON_FLAGS := -I. -Wall -Wextra -fPIC -fvisibility=hidden -MMD -MP $(PACKAGE_FLAGS)

CORE_SOURCES := $(wildcard analysis/*/*.c witness/*.c)
DRIVER_SOURCES := $(wildcard driver/*.c)
PLUGIN_SOURCES := $(wildcard plugin/*.cc plugin/*/*.cc)
LIBRARY_SOURCES := $(sort $(wildcard library/*.c))
LIBRARY_UNITS := $(BUILD)/vouch-library-ilp32.unit $(BUILD)/vouch-library-lp64.unit
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*_test.c))
TEST_SUPPORT := $(filter-out %_test.c,$(wildcard tests/unit/*.c))

objects = $(patsubst %,$(BUILD)/%.o,$(basename $(1)))
COMMAND_LIBRARIES := $(shell pkg-config --libs $(PACKAGES)) -lz3 -lgmp -lm

.PHONY: all clean
.SECONDARY:
.DELETE_ON_ERROR:
all: $(BUILD)/vouch.so $(BUILD)/vouch $(LIBRARY_UNITS)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) -std=c11 -D_GNU_SOURCE $(COMMON_FLAGS) $(CFLAGS) -c $< -o $@

$(BUILD)/%.o: %.cc
	@mkdir -p $(@D)
	$(CXX) -fno-rtti -isystem $(PLUGIN_INCLUDE) $(COMMON_FLAGS) $(CXXFLAGS) -c $< -o $@

$(BUILD)/core.a: $(call objects,$(CORE_SOURCES))
	@rm -f $@
	$(AR) rcsT $@ $^

$(BUILD)/vouch.so: $(call objects,$(PLUGIN_SOURCES)) $(BUILD)/core.a
	$(CXX) -shared -Wl,--as-needed $(LDFLAGS) $^ $(shell pkg-config --libs glib-2.0 jansson) -o $@

$(BUILD)/vouch: $(call objects,$(DRIVER_SOURCES)) $(BUILD)/core.a
	$(CC) $(LDFLAGS) $^ $(COMMAND_LIBRARIES) -o $@

# The library models are one unit for each data model, made by the plugin's shadow compile.
LIBRARY_FLAGS_ilp32 := -m32 -msse2 -mfpmath=sse
$(BUILD)/vouch-library-%.unit: $(wildcard library/*) $(BUILD)/vouch.so
	$(CC) -fplugin=$(abspath $(BUILD)/vouch.so) -fplugin-arg-vouch-shadow=$@ -w -fno-builtin -I. \
	    $(LIBRARY_FLAGS_$*) $(addprefix -include ,$(LIBRARY_SOURCES)) -S -o /dev/null -x c /dev/null

$(BUILD)/tests/unit/%_test: $(BUILD)/tests/unit/%_test.o $(call objects,$(TEST_SUPPORT)) $(BUILD)/core.a
	$(CC) $(LDFLAGS) $^ $(COMMAND_LIBRARIES) -o $@

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
