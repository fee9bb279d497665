# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
test_preload(skipping-readdir SOURCES skipping_readdir.c LIBS ${CMAKE_DL_LIBS})
test_preload(stopping-sleep SOURCES stopping_sleep.c)
test_preload(simulated-clock SOURCES simulated_clock.c)
test_preload(stuck-reads SOURCES stuck_reads.c)
test_preload(slow-sync SOURCES slow_sync.c)
