# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
test_program(simulate-recording SOURCES simulate_recording.c LIBS ibv_health_core)
