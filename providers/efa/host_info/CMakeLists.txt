# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# The real path, so that debuggers and linters name the files that are edited.
get_filename_component(HERE "${CMAKE_CURRENT_SOURCE_DIR}" REALPATH)
get_filename_component(PROVIDER "${CMAKE_CURRENT_SOURCE_DIR}" DIRECTORY)

publish_headers(infiniband efadv_host_info.h)

# The version is compiled in, so that a static program reports its own.
foreach(LIB efa efa-static)
  if (TARGET ${LIB})
    target_sources(${LIB} PRIVATE "${HERE}/report.c")
    target_include_directories(${LIB} PRIVATE
      "${PROVIDER}" "${PROJECT_SOURCE_DIR}/kernel-headers/efa_host_info")
    target_compile_definitions(${LIB} PRIVATE
      EFA_USERSPACE_VERSION="${PACKAGE_VERSION}+hostinfo.3")
  endif()
endforeach()

rdma_man_pages(man/efadv_query_host_info.3.md)
