# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
test_program(simulate-recording SOURCES simulate_recording.c LIBS ibv_health_core)
test_program(simulate-incident SOURCES simulate_incident.c incident.c LIBS ibv_health_core)
test_program(simulate-year SOURCES simulate_year.c LIBS ibv_health_core)
