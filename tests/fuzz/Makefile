# The fuzz targets, with only the sources that they reach. scripts/fuzz runs this from the top folder.

BUILD ?= build
FUZZ := $(BUILD)/fuzz
CLANG ?= clang

PACKAGES := glib-2.0 jansson libxml-2.0 yaml-0.1
SANITIZERS := address,undefined -fno-sanitize-recover=all
FLAGS := -std=c11 -D_GNU_SOURCE -I. -O1 -g1 -MMD -MP $(shell pkg-config --cflags $(PACKAGES))

SOURCES := $(wildcard $(patsubst %,analysis/%/*.c,acsl options results specification system triage)) \
    $(patsubst %,analysis/cfa/%.c,flow opcodes print storage unit validate) \
    $(patsubst %,witness/%.c,clauses/from_c clauses/operand files graphml_read locate parcel read) \
    $(patsubst %,witness/%.c,validate/expression witness yaml_read yaml_tree) \
    $(wildcard witness/outline/*.c) analysis/sharing/dossier.c driver/embedded.c driver/executor/frame.c \
    ide/framing.c tests/fuzz/support.c

.SECONDARY:
.DELETE_ON_ERROR:

$(FUZZ)/%_fuzz: $(FUZZ)/tests/fuzz/%_fuzz.o $(FUZZ)/parsers.a
	$(CLANG) -fsanitize=fuzzer,$(SANITIZERS) $^ $(shell pkg-config --libs $(PACKAGES)) -o $@

$(FUZZ)/parsers.a: $(SOURCES:%.c=$(FUZZ)/%.o)
	@rm -f $@
	$(AR) rcsT $@ $^

$(FUZZ)/%.o: %.c
	@mkdir -p $(@D)
	$(CLANG) $(FLAGS) -fsanitize=fuzzer-no-link,$(SANITIZERS) -c $< -o $@

-include $(shell find $(FUZZ) -name '*.d' 2>/dev/null)
