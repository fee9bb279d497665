# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Runs rdma-core's own CMake over the prepared tree and adds our tests.
# ./build.sh drives this file; ibv_health/ also builds on its own.
cmake_minimum_required(VERSION 3.18.1)
project(rdma-hostinfo C)

set(RDMA_CORE_BASE "" CACHE STRING "Upstream release; empty for the default")
option(BUILD_TESTING "Build the tests, which need cmocka" OFF)
option(IN_PLACE "Run from the build directory" ON)
option(NO_PYVERBS "Leave out the Python bindings" ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(TREE "${PROJECT_BINARY_DIR}/tree")
set(OUT "${PROJECT_BINARY_DIR}/out")
execute_process(
  COMMAND ${CMAKE_COMMAND} -E env "RDMA_CORE_BASE=${RDMA_CORE_BASE}"
    "${PROJECT_SOURCE_DIR}/buildlib/prepare.sh" "${TREE}"
  RESULT_VARIABLE failed)
if (failed)
  message(FATAL_ERROR "Could not prepare the rdma-core source")
endif()
add_subdirectory("${TREE}" "${OUT}")

if (BUILD_TESTING)
  # Our own code only: a newer compiler may well warn about upstream's.
  target_compile_options(ibv_health_core PUBLIC -Werror)
  enable_testing()
  add_subdirectory(tests)
endif()
