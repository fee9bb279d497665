# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# The programs that guest tests run.
test_program(crash SOURCES crash.c)
test_program(efa-raw SOURCES efa_raw.c)
test_program(efa-report SOURCES efa_report.c LIBS efa ibverbs)
test_program(port-health SOURCES port_health.c LIBS ibverbs)

# host.sh builds the emulator, since the demo needs it too. This target tells
# clang-tidy and editors how, and is left out where there is no kernel source.
execute_process(
  COMMAND bash -c ". buildlib/common.sh; . buildlib/kernel.sh; need_kernel 6.12; echo \"$KERNEL_SOURCE/$EFA_DIR\""
  WORKING_DIRECTORY "${TOP}"
  OUTPUT_VARIABLE driver OUTPUT_STRIP_TRAILING_WHITESPACE)
if (driver)
  file(GLOB sources CONFIGURE_DEPENDS efa_sim/*.c)
  add_library(efa-sim OBJECT EXCLUDE_FROM_ALL ${sources})
  target_include_directories(efa-sim SYSTEM PRIVATE efa_sim "${driver}")
endif()

test_preload(port-speed SOURCES port_speed.c)
target_link_options(port-speed PRIVATE
  "-Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/port_speed.map")
