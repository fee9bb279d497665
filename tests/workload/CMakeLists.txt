# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# What the guest tests of "versions", "record" and "selftest" run beside the tool.
test_program(hold-device SOURCES hold_device.c LIBS ibverbs pthread)
test_program(hold-crowd SOURCES hold_crowd.c LIBS ibverbs)
test_program(try-access SOURCES try_access.c)

test_preload(faulty-verbs SOURCES faulty_verbs.c LIBS ibverbs ${CMAKE_DL_LIBS})
