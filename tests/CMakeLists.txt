# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Registers the tests, which are found by name:
#   FOLDER/NAME.test       a script; exit 77 is a skip
#   FOLDER/NAME.slow.test  the same, run only by "./build.sh test --all"
#   FOLDER/test_NAME.py    pytest; test_NAME_slow.py likewise
#   FOLDER/CMakeLists.txt  programs, through the functions below

get_directory_property(CMAKE_C_FLAGS DIRECTORY "${TREE}" DEFINITION CMAKE_C_FLAGS)
include_directories(SYSTEM "${OUT}/include")
add_compile_options(-std=gnu11 -Werror)
add_compile_definitions(_GNU_SOURCE)
set(TOP "${PROJECT_SOURCE_DIR}")
set(SANITIZE -fsanitize=address,undefined -fno-sanitize-recover=all)

find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
add_custom_target(test-programs)

# tool_variant(NAME FLAG...) is the tool's library once more, with other flags.
function(tool_variant NAME)
  get_target_property(sources ibv_health_core SOURCES)
  add_library(${NAME} STATIC EXCLUDE_FROM_ALL ${sources})
  foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS LINK_LIBRARIES)
    get_target_property(value ibv_health_core INTERFACE_${property})
    set_property(TARGET ${NAME} APPEND PROPERTY ${property} ${value})
    set_property(TARGET ${NAME} APPEND PROPERTY INTERFACE_${property} ${value})
  endforeach()
  target_compile_options(${NAME} PUBLIC ${ARGN})
  target_link_options(${NAME} PUBLIC ${ARGN})
endfunction()
tool_variant(ibv_health_core_san ${SANITIZE} -O1)

function(register_test NAME)
  add_test(NAME ${NAME} COMMAND ${ARGN})
  set_tests_properties(${NAME} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1500
    ENVIRONMENT "RDMA_CORE_BASE=${RDMA_CORE_BASE};OUT=${OUT};PYTHONDONTWRITEBYTECODE=1")
  if (NAME MATCHES "slow$")
    set_tests_properties(${NAME} PROPERTIES LABELS slow TIMEOUT 5400)
  endif()
endfunction()

# test_program(NAME SOURCES file... [LIBS lib...]) builds ${OUT}/test-bin/NAME.
function(test_program NAME)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBS" ${ARGN})
  add_executable(${NAME} EXCLUDE_FROM_ALL ${ARG_SOURCES})
  target_link_libraries(${NAME} PRIVATE ${ARG_LIBS})
  set_target_properties(${NAME} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${OUT}/test-bin")
  add_dependencies(test-programs ${NAME})
endfunction()

# test_preload(NAME SOURCES file... [LIBS lib...]) builds ${OUT}/test-bin/libNAME.so.
function(test_preload NAME)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBS" ${ARGN})
  add_library(${NAME} MODULE EXCLUDE_FROM_ALL ${ARG_SOURCES})
  target_link_libraries(${NAME} PRIVATE ${ARG_LIBS})
  set_target_properties(${NAME} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${OUT}/test-bin")
  add_dependencies(test-programs ${NAME})
endfunction()

# unit_test(NAME file...) is a cmocka program on the tool's code, built plain as
# unit-NAME and with the sanitizers as unit-NAME-san.
function(unit_test NAME)
  test_program(unit-${NAME} SOURCES ${ARGN} LIBS ibv_health_core PkgConfig::CMOCKA)
  test_program(unit-${NAME}-san SOURCES ${ARGN} LIBS ibv_health_core_san PkgConfig::CMOCKA)
  register_test(unit/${NAME} unit-${NAME})
  register_test(unit/${NAME}-san unit-${NAME}-san)
endfunction()

test_program(ibv_health-san SOURCES "${TOP}/ibv_health/main.c" LIBS ibv_health_core_san)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${TOP}/tests" "*/*.test")
foreach(script ${scripts})
  string(REGEX REPLACE "\\.test$" "" name ${script})
  register_test(${name} "${TOP}/tests/${script}")
endforeach()
# They run two guests, and compare speeds.
set_tests_properties(vm/selftest-rails vm/selftest-rails-faults.slow PROPERTIES PROCESSORS 2)
# The longest start first. One of them runs the default tests, on all cores.
set_tests_properties(portable/arm64.slow PROPERTIES COST 1500)
set_tests_properties(package/bare-debian-13.slow PROPERTIES COST 2000 RUN_SERIAL ON)

file(GLOB modules CONFIGURE_DEPENDS RELATIVE "${TOP}/tests" "*/test_*.py")
foreach(module ${modules})
  string(REGEX REPLACE "test_(.*)\\.py$" "\\1" name ${module})
  register_test(${name} "${PYTHON_EXECUTABLE}" -m pytest -q -p no:cacheprovider
    "${TOP}/tests/${module}")
endforeach()

file(GLOB lists CONFIGURE_DEPENDS "*/CMakeLists.txt")
foreach(list ${lists})
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
