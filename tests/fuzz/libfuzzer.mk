# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Builds the targets with clang into the current directory; "run" sets TOP and OUT.
PACKAGES := libnl-3.0 json-c libzstd
SANITIZE := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
CFLAGS := -std=gnu11 -O1 -g -MMD -MP $(SANITIZE) -fsanitize=fuzzer-no-link \
	-D_GNU_SOURCE -DIBV_HEALTH_VERSION='"fuzz"' \
	-I$(TOP)/ibv_health -I$(TOP)/libibverbs -isystem $(OUT)/include \
	$(shell pkg-config --cflags $(PACKAGES))
LIBS := -L$(OUT)/lib -Wl,-rpath,$(OUT)/lib -libverbs $(shell pkg-config --libs $(PACKAGES))
SOURCES := $(wildcard $(TOP)/ibv_health/*/*.c $(TOP)/ibv_health/*/*/*.c $(TOP)/libibverbs/health/*.c)

.SECONDARY:

bin/%: obj/tests/fuzz/fuzz_%.o obj/tests/fuzz/fuzz.o tool.a
	mkdir -p $(@D)
	clang $(SANITIZE) -fsanitize=fuzzer -o $@ $^ $(LIBS)

tool.a: $(SOURCES:$(TOP)/%.c=obj/%.o)
	$(RM) $@
	$(AR) qcs $@ $^

obj/%.o: $(TOP)/%.c
	mkdir -p $(@D)
	clang $(CFLAGS) -c -o $@ $<

-include $(wildcard obj/*/*/*.d obj/*/*/*/*.d)
