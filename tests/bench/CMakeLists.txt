# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# The programs that benchmarks run.
test_program(race SOURCES race.c)
test_program(read-files SOURCES read_files.c)
test_program(port-query SOURCES port_query.c LIBS ibverbs)
target_include_directories(port-query PRIVATE ../vm)

test_preload(slow-reads SOURCES slow_reads.c)
