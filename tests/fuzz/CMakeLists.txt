# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Each fuzz_NAME.c as a test that replays corpus/NAME/, with any compiler.
add_library(fuzz_replay OBJECT EXCLUDE_FROM_ALL fuzz.c replay.c)
target_link_libraries(fuzz_replay PUBLIC ibv_health_core_san)
target_compile_options(fuzz_replay PUBLIC -UNDEBUG)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "fuzz_*.c")
foreach(source ${sources})
  string(REGEX REPLACE "^fuzz_(.*)\\.c$" "\\1" name ${source})
  file(GLOB corpus CONFIGURE_DEPENDS "corpus/${name}/*")
  test_program(replay-${name} SOURCES ${source} LIBS fuzz_replay)
  register_test(fuzz/${name} replay-${name} ${corpus})
endforeach()
