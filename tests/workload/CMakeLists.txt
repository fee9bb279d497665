# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# What the guest tests of "versions" and "selftest" run beside the tool.
test_program(hold-device SOURCES hold_device.c LIBS ibverbs pthread)

add_library(faulty-verbs MODULE EXCLUDE_FROM_ALL faulty_verbs.c)
target_link_libraries(faulty-verbs PRIVATE ibverbs ${CMAKE_DL_LIBS})
set_target_properties(faulty-verbs PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${OUT}/test-bin")
add_dependencies(test-programs faulty-verbs)
