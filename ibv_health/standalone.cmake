# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Stands in for rdma-core's build system when the tool is built alone, on the
# distribution's libibverbs.
include(CheckStructHasMember)
include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

if (NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "The type of build" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
add_compile_options(-Wall -Wextra -Wno-sign-compare -Wno-unused-parameter)

set(CMAKE_INSTALL_SYSTEMD_SERVICEDIR "${CMAKE_INSTALL_PREFIX}/lib/systemd/system"
  CACHE PATH "Location for systemd service files")

# The release is the default base, or that of the rdma-core tree that we are in.
if (EXISTS "${HERE}/../buildlib/upstream.lock")
  file(STRINGS "${HERE}/../buildlib/upstream.lock" RELEASE REGEX "^[0-9]" LIMIT_COUNT 1)
else()
  file(STRINGS "${HERE}/../CMakeLists.txt" RELEASE REGEX "^set.PACKAGE_VERSION ")
endif()
string(REGEX MATCH "[0-9]+[.][0-9]+" PACKAGE_VERSION "${RELEASE}")

pkg_check_modules(LIBIBVERBS IMPORTED_TARGET libibverbs)
if (NOT LIBIBVERBS_FOUND)
  message(FATAL_ERROR "ibv_health needs the development files of libibverbs: libibverbs-dev or rdma-core-devel")
endif()
set(VERBS PkgConfig::LIBIBVERBS)

set(CMAKE_REQUIRED_INCLUDES ${LIBIBVERBS_INCLUDE_DIRS})
check_struct_has_member("struct ibv_port_attr" active_speed_ex infiniband/verbs.h HAVE_SPEED_EX)
if (NOT HAVE_SPEED_EX)
  add_compile_definitions(PORT_HEALTH_NO_SPEED_EX)
endif()

function(rdma_executable NAME)
  add_executable(${NAME} ${ARGN})
  install(TARGETS ${NAME} DESTINATION "${CMAKE_INSTALL_BINDIR}")
endfunction()

find_program(PANDOC_EXECUTABLE pandoc)
function(rdma_man_pages)
  if (NO_MAN_PAGES OR NOT PANDOC_EXECUTABLE)
    message(STATUS "Leaving out the man pages, which need pandoc")
    return()
  endif()
  foreach(SOURCE ${ARGN})
    get_filename_component(PAGE "${SOURCE}" NAME_WLE)
    string(REGEX MATCH "[0-9]$" SECTION "${PAGE}")
    add_custom_command(OUTPUT "${PAGE}" DEPENDS "${HERE}/${SOURCE}" VERBATIM
      COMMAND "${PANDOC_EXECUTABLE}" -s -t man "${HERE}/${SOURCE}" -o "${PAGE}")
    add_custom_target("man-${PAGE}" ALL DEPENDS "${PAGE}")
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${PAGE}"
      DESTINATION "${CMAKE_INSTALL_MANDIR}/man${SECTION}")
  endforeach()
endfunction()
