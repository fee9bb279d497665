# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# What the guest tests of "versions" and "selftest" run beside the tool.
test_program(hold-device SOURCES hold_device.c LIBS ibverbs pthread)

test_preload(faulty-verbs SOURCES faulty_verbs.c LIBS ibverbs ${CMAKE_DL_LIBS})
