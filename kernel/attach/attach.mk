# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Adds the version report to the efa driver whose kbuild file includes this one,
# as its last line. Our sources are compiled where they stand.

# A Makefile may also be read by a plain make, before it calls kbuild.
ifdef obj
hostinfo-top := $(abspath $(dir $(lastword $(MAKEFILE_LIST)))/../..)
hostinfo-core := efa_host_info.o efa_host_info_send.o efa_host_info_sysfs.o
hostinfo-objs := $(hostinfo-core) efa_host_info_attach.o

ifeq ($(filter efa_main.o,$(efa-y) $(efa-objs)),)
$(error The version report hooks into efa_main.o, which is not part of efa.ko here)
endif
efa-y += $(hostinfo-objs)

# Before Linux 6.10, $(src) is relative to $(srctree) in a build of the kernel.
hostinfo-driver := $(addprefix -I,$(wildcard $(src) $(srctree)/$(src)))
hostinfo-flags := $(hostinfo-driver) -I$(hostinfo-top)/kernel/efa \
	-I$(hostinfo-top)/kernel-headers/efa_host_info
# Before Linux 5.14, unless the distribution has taken that change
ifneq ($(shell grep -s rdma_set_device_sysfs_group $(srctree)/include/rdma/ib_verbs.h),)
hostinfo-flags += -DEFA_ATTACH_NO_DEVICE_GROUP
endif
$(foreach o,$(hostinfo-objs),$(eval CFLAGS_$(o) += $(hostinfo-flags)))
CFLAGS_efa_main.o += $(hostinfo-driver) -include $(hostinfo-top)/kernel/attach/efa_host_info_hooks.h

$(addprefix $(obj)/,$(hostinfo-core)): $(obj)/%.o: $(hostinfo-top)/kernel/efa/%.c FORCE
	$(call if_changed_rule,cc_o_c)

$(obj)/efa_host_info_attach.o: $(hostinfo-top)/kernel/attach/efa_host_info_attach.c FORCE
	$(call if_changed_rule,cc_o_c)
endif
