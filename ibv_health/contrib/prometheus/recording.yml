# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Sums for each rack, which a global Prometheus federates with
# match[]={__name__=~"rack:ibv_health_.*"}. Give each target a "rack" label.
groups:
  - name: ibv_health.racks
    rules:
      - record: rack:ibv_health_nodes:count
        expr: count_values by (rack) ("status", ibv_health_status)
      - record: rack:ibv_health_stale_nodes:count
        expr: sum by (rack) (time() - ibv_health_last_sample_timestamp_seconds > bool 120)
      - record: rack:ibv_health_ports:count
        expr: count by (rack) (ibv_health_port_info{role=~"network|"})
      - record: rack:ibv_health_port_up:sum
        expr: >-
          sum by (rack) (ibv_health_port_up
            unless on (job, instance, device, port) ibv_health_port_info{role!~"network|"})
      - record: rack:ibv_health_finding:sum
        expr: sum by (rack, code, severity) (ibv_health_finding)
      - record: rack:ibv_health_port_received_bytes:rate5m
        expr: sum by (rack) (rate(ibv_health_port_received_bytes_total[5m]))
      - record: rack:ibv_health_port_transmitted_bytes:rate5m
        expr: sum by (rack) (rate(ibv_health_port_transmitted_bytes_total[5m]))
      - record: rack:ibv_health_errors:rate5m
        expr: sum by (rack, counter) (rate(ibv_health_errors_total[5m]))
      - record: rack:ibv_health_device_info:count
        expr: count by (rack, type, board_id, firmware) (ibv_health_device_info)
      - record: rack:ibv_health_version_info:count
        expr: count by (rack, rdma_core) (ibv_health_version_info)
