# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# The hooked provider is compiled into its test, so the sanitizers see it too.
set(upstream "${TREE}/providers/efa/efa.c" "${TREE}/providers/efa/verbs.c")
set_source_files_properties(${upstream} PROPERTIES COMPILE_OPTIONS "-Wno-error;-O0")

unit_test(efa_report test_report.c "${TOP}/providers/efa/host_info/report.c" ${upstream})
foreach(target unit-efa_report unit-efa_report-san)
  foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS)
    set_property(TARGET ${target} APPEND PROPERTY ${property} "$<TARGET_PROPERTY:efa,${property}>")
  endforeach()
  target_link_libraries(${target} PRIVATE rdma_util_pic ccan_pic)
  target_link_options(${target} PRIVATE -Wl,--wrap=efa_query_device_ctx)
endforeach()
