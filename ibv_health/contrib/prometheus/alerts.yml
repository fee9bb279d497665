# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Alerts on the metrics of "ibv_health record --textfile". Those that come from
# a finding keep its severity label, so each node's configuration decides which
# ports are spare and what is too slow.
groups:
  - name: ibv_health.ports
    rules:
      - alert: RdmaPortDown
        expr: >-
          ibv_health_finding{code=~"port_(down|disabled|not_active|missing)|roce_disabled", severity!="notice"}
        for: 30s
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: {{ $labels.code }}"
          description: Run ibv_health check on the node for the likely cause.

      - alert: RdmaPortSlow
        expr: ibv_health_finding{code=~"(rate|width|mtu)_low|port_differs", severity!="notice"}
        for: 30s
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }}: {{ $labels.code }}"
          description: The link is below the configured minimum, or below its likes. Run ibv_health check on the node.

      # Each port's best rate, for as long as its node is a target or until ibv_health repaired.
      - record: port:ibv_health_port_rate_bytes_per_second:max
        expr: >-
          max without (best) (
            label_replace(ibv_health_port_rate_bytes_per_second and ibv_health_port_up == 1, "best", "now", "", "")
            or (last_over_time(port:ibv_health_port_rate_bytes_per_second:max[1d])
              and on (job, instance) (up or ibv_health_port_up)
              unless on (job, instance, device, port) time() - ibv_health_port_repaired_timestamp_seconds < 600))

      # This one needs no configured minimum.
      - alert: RdmaPortSlowerThanBefore
        expr: >-
          ibv_health_port_rate_bytes_per_second < port:ibv_health_port_rate_bytes_per_second:max
          and ibv_health_port_up == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }} was faster before"
          description: The link has retrained lower, or its bond has lost a member. If that is meant, run ibv_health repaired on the node.

      - alert: RdmaAdapterDegraded
        expr: ibv_health_finding{code=~"(bond|pcie)_degraded|baseline_differs", severity!="notice"}
        for: 30s
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}: {{ $labels.code }}"
          description: Run ibv_health check on the node for what is lost or differs.

      - alert: RdmaPortFlapping
        expr: ibv_health_finding{code="link_flap", severity!="notice"}
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }} has dropped its link"
          description: Run ibv_health history --events on the node for the times.

      - alert: RdmaPortErrors
        expr: ibv_health_finding{code="counter_errors", severity!="notice"}
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }} corrupts or loses data"
          description: Run ibv_health history --since -15m on the node for the counters.

      - alert: RdmaFaultBeneathPort
        expr: >-
          ibv_health_finding{severity!="notice",
            code=~"(pcie|firmware|fec)_errors|kernel_log|pause_storm|temperature_high"}
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}: {{ $labels.code }}"
          description: Run ibv_health history --since -15m --events on the node.

      # The finding is a notice, and one burst holds it for ten minutes.
      - alert: RdmaPortCongested
        expr: ibv_health_finding{code="congestion"}
        for: 15m
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }} is mostly paused or marked"
          description: Run ibv_health watch on the node, and on the peers of its job.

  - name: ibv_health.nodes
    rules:
      - alert: RdmaNodeUnfit
        expr: ibv_health_status >= 2
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} is critical or cannot be judged"
          description: Run ibv_health check and ibv_health doctor on the node.

      # The file may be old or, after a restart of the node, gone. So this remembers it.
      - record: instance:ibv_health_last_sample_timestamp_seconds:last
        expr: >-
          ibv_health_last_sample_timestamp_seconds
          or (last_over_time(instance:ibv_health_last_sample_timestamp_seconds:last[1d])
            and on (job, instance) up)

      - alert: RdmaRecorderStale
        expr: >-
          time() - instance:ibv_health_last_sample_timestamp_seconds:last > 120
          and on (job, instance) up == 1
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} has no new sample, so its other alerts are blind"
          description: Run systemctl status ibv_health-record on the node, and check its clock.

  # The fleet is what this Prometheus scrapes, and its version the commonest.
  - name: ibv_health.fleet
    rules:
      - alert: RdmaFirmwareDiffers
        expr: >-
          count by (instance, type, board_id, firmware) (ibv_health_device_info{firmware!=""})
          and on (type, board_id, firmware) (
            count by (type, board_id, firmware) (ibv_health_device_info{firmware!=""})
            < on (type, board_id) group_left
            max by (type, board_id) (
              count by (type, board_id, firmware) (ibv_health_device_info{firmware!=""})))
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} has firmware {{ $labels.firmware }}, unlike most {{ $labels.board_id }} adapters"
          description: Install the same firmware on every adapter of this kind.

      - alert: RdmaCoreDiffers
        expr: >-
          ibv_health_version_info{rdma_core!=""}
          and on (rdma_core) (
            count by (rdma_core) (ibv_health_version_info{rdma_core!=""})
            < scalar(max(count by (rdma_core) (ibv_health_version_info{rdma_core!=""}))))
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} has rdma-core {{ $labels.rdma_core }}, unlike most nodes"
          description: Run ibv_health versions on the node.
