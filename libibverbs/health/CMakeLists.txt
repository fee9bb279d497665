# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# The real path, so that debuggers and linters name the files that are edited.
get_filename_component(HERE "${CMAKE_CURRENT_SOURCE_DIR}" REALPATH)

publish_headers(infiniband port_health.h)

# Releases before 49 know no XDR. ibv_health reads the result too.
file(STRINGS "${PROJECT_SOURCE_DIR}/libibverbs/verbs.h" SPEED_EX REGEX "active_speed_ex;")
set(PORT_HEALTH_DEFINITIONS "")
if (NOT SPEED_EX)
  set(PORT_HEALTH_DEFINITIONS PORT_HEALTH_NO_SPEED_EX)
endif()
set(PORT_HEALTH_DEFINITIONS "${PORT_HEALTH_DEFINITIONS}" CACHE INTERNAL "")

foreach(LIB ibverbs ibverbs-static)
  if (TARGET ${LIB})
    target_sources(${LIB} PRIVATE
      "${HERE}/evaluate.c"
      "${HERE}/query.c"
      "${HERE}/strings.c"
      )
    target_compile_definitions(${LIB} PRIVATE ${PORT_HEALTH_DEFINITIONS})
  endif()
endforeach()

rdma_man_pages(man/ibv_query_port_health.3.md)
rdma_alias_man_pages(
  ibv_query_port_health.3 ibv_port_health_check_str.3
  ibv_query_port_health.3 ibv_port_health_status_str.3
  )
