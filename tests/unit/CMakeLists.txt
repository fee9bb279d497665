# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Each test_NAME.c here is one cmocka program.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "test_*.c")
foreach(source ${sources})
  string(REGEX REPLACE "^test_(.*)\\.c$" "\\1" name ${source})
  unit_test(${name} ${source})
endforeach()
