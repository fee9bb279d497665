# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Builds inside rdma-core, or alone on the distribution's libibverbs:
#   cmake -S ibv_health -B DIR

# The real path, so that debuggers and linters name the files that are edited.
get_filename_component(HERE "${CMAKE_CURRENT_SOURCE_DIR}" REALPATH)

if (CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.18.1)
  project(ibv_health C)
  include("${HERE}/standalone.cmake")
elseif (NO_IBV_HEALTH)
  # For distributions that package the tool apart from the libraries.
  return()
else()
  set(VERBS ibverbs)
  add_compile_definitions(${PORT_HEALTH_DEFINITIONS})
endif()

# The patchset's tag is defined by the EFA provider, which reports it. Without
# that provider's changes the version is plain rdma-core's.
get_filename_component(TAG_SOURCE "${HERE}/../providers/efa/host_info/CMakeLists.txt" ABSOLUTE)
if (EXISTS "${TAG_SOURCE}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${TAG_SOURCE}")
  file(READ "${TAG_SOURCE}" TAG)
  string(REGEX MATCH "[+]hostinfo[.][0-9]+" TAG "${TAG}")
endif()
set(IBV_HEALTH_VERSION "${PACKAGE_VERSION}${TAG}")

pkg_check_modules(IBV_HEALTH_DEPS libnl-3.0 json-c libzstd)
if (NOT IBV_HEALTH_DEPS_FOUND)
  message(FATAL_ERROR "ibv_health needs the development files of libnl-3, json-c and libzstd")
endif()

# The port health helper is linked in, so the tool runs on a stock libibverbs.
file(GLOB SOURCES CONFIGURE_DEPENDS "${HERE}/*/*.c" "${HERE}/*/*/*.c"
  "${HERE}/../libibverbs/health/*.c")

# Everything but main(); the tests link it too.
add_library(ibv_health_core STATIC ${SOURCES})
target_include_directories(ibv_health_core PUBLIC "${HERE}" "${HERE}/../libibverbs")
target_include_directories(ibv_health_core SYSTEM PUBLIC ${IBV_HEALTH_DEPS_INCLUDE_DIRS})
target_compile_definitions(ibv_health_core PUBLIC
  _GNU_SOURCE
  IBV_HEALTH_VERSION="${IBV_HEALTH_VERSION}"
  )
# libibverbs is loaded at run time. Naming it gives its headers and its RUNPATH.
target_link_libraries(ibv_health_core PUBLIC
  -Wl,--as-needed ${VERBS} ${IBV_HEALTH_DEPS_LDFLAGS} ${CMAKE_THREAD_LIBS_INIT} ${CMAKE_DL_LIBS} m rt)

rdma_executable(ibv_health "${HERE}/main.c")
target_link_libraries(ibv_health LINK_PRIVATE ibv_health_core)
# CMake pads the RUNPATH for installing with an empty entry, which makes the
# dynamic linker search the current directory for every library.
if (IN_PLACE AND BUILD_LIB)
  set_target_properties(ibv_health PROPERTIES BUILD_WITH_INSTALL_RPATH TRUE INSTALL_RPATH "${BUILD_LIB}")
endif()

file(GLOB PAGES CONFIGURE_DEPENDS RELATIVE "${HERE}" "${HERE}/man/*.md")
rdma_man_pages(${PAGES})

file(GLOB SCHEMAS CONFIGURE_DEPENDS "${HERE}/schema/*.json")
install(FILES ${SCHEMAS} DESTINATION "${CMAKE_INSTALL_DATADIR}/ibv_health/schema")

add_subdirectory(contrib)
