# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Installs what ties ibv_health to a shell, systemd, Slurm, Kubernetes and Prometheus.
set(DATA "${CMAKE_INSTALL_DATADIR}/ibv_health")
set(LIBEXEC "${CMAKE_INSTALL_FULL_LIBEXECDIR}/ibv_health")
set(MADE "${CMAKE_CURRENT_BINARY_DIR}")
if (NOT SYSUSERS_DIR)
  set(SYSUSERS_DIR lib/sysusers.d)
endif()

foreach(NAME ibv_health-record.service slurm-common.sh nhc.conf node-problem-detector.json)
  configure_file(${NAME} ${NAME} @ONLY)
endforeach()

install(FILES "${MADE}/ibv_health-record.service" DESTINATION "${CMAKE_INSTALL_SYSTEMD_SERVICEDIR}")
install(FILES sysusers.conf DESTINATION "${SYSUSERS_DIR}" RENAME ibv_health.conf)
install(FILES "${MADE}/slurm-common.sh" DESTINATION "${LIBEXEC}")
foreach(NAME slurm-health-check slurm-prolog slurm-epilog slurm-selftest slurm-explain)
  configure_file(${NAME}.sh ${NAME}.sh @ONLY)
  install(PROGRAMS "${MADE}/${NAME}.sh" DESTINATION "${LIBEXEC}" RENAME ${NAME})
endforeach()
install(FILES completion.bash RENAME ibv_health
  DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install(FILES ibv_health.conf processes.conf "${MADE}/nhc.conf"
  "${MADE}/node-problem-detector.json" DESTINATION "${DATA}")
install(DIRECTORY grafana prometheus DESTINATION "${DATA}")

# Alone in its directory, so that only those who put that on PATH get it.
file(RELATIVE_PATH TOOL "${LIBEXEC}/compat" "${CMAKE_INSTALL_FULL_BINDIR}/ibv_health")
file(CREATE_LINK "${TOOL}" "${MADE}/ibstat" SYMBOLIC)
install(FILES "${MADE}/ibstat" DESTINATION "${LIBEXEC}/compat")
