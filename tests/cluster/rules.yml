# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Cases for "promtool test rules". Each has a look-alike that must stay quiet.
rule_files:
  - ../../ibv_health/contrib/prometheus/alerts.yml
  - ../../ibv_health/contrib/prometheus/recording.yml
evaluation_interval: 1m

tests:
  - name: down, unless the port is spare or back at once
    interval: 1m
    input_series:
      - series: ibv_health_finding{instance="n1",device="mlx5_0",port="1",code="port_down",severity="critical"}
        values: _ 1x3 stale
      - series: ibv_health_finding{instance="n2",device="mlx5_8",port="1",code="port_down",severity="notice"}
        values: 1x9
      - series: ibv_health_finding{instance="n3",device="mlx5_0",port="1",code="port_down",severity="critical"}
        values: _ _ 1 stale
    alert_rule_test:
      - {alertname: RdmaPortDown, eval_time: 1m}
      - alertname: RdmaPortDown
        eval_time: 2m
        exp_alerts:
          - exp_labels: {instance: n1, device: mlx5_0, port: "1", code: port_down, severity: critical}
            exp_annotations:
              summary: "n1 mlx5_0/1: port_down"
              description: Run ibv_health check on the node for the likely cause.
      - {alertname: RdmaPortDown, eval_time: 5m}

  - name: slow, by a minimum or by the port's own past
    interval: 1m
    input_series:
      - series: ibv_health_finding{instance="n1",device="mlx5_0",port="1",code="rate_low",severity="critical"}
        values: 1x30
      - series: ibv_health_finding{instance="n1",device="mlx5_8",port="1",code="rate_low",severity="notice"}
        values: 1x30
      - series: ibv_health_port_rate_bytes_per_second{instance="n2",device="mlx5_0",port="1"}
        values: 50e9x14 25e9x15
      - series: ibv_health_port_up{instance="n2",device="mlx5_0",port="1"}
        values: 1x30
      - series: ibv_health_port_rate_bytes_per_second{instance="down",device="mlx5_0",port="1"}
        values: 50e9x14 1.25e9x15
      - series: ibv_health_port_up{instance="down",device="mlx5_0",port="1"}
        values: 1x14 0x15
    alert_rule_test:
      - alertname: RdmaPortSlow
        eval_time: 2m
        exp_alerts:
          - exp_labels: {instance: n1, device: mlx5_0, port: "1", code: rate_low, severity: critical}
            exp_annotations:
              summary: "n1 mlx5_0/1: rate_low"
              description: The link is below the configured minimum, or below its likes. Run ibv_health check on the node.
      - {alertname: RdmaPortSlowerThanBefore, eval_time: 14m}
      - alertname: RdmaPortSlowerThanBefore
        eval_time: 25m
        exp_alerts:
          - exp_labels: {instance: n2, device: mlx5_0, port: "1", severity: warning}
            exp_annotations:
              summary: n2 mlx5_0/1 was faster before
              description: &slower >-
                The link has retrained lower, or its bond has lost a member. If that is meant, run ibv_health repaired
                on the node.

  - name: a slower port and a lost recorder stay so for days, also through a restart
    interval: 2m
    input_series:
      - {series: 'ibv_health_port_rate_bytes_per_second{instance="n1",device="a",port="1"}', values: 50e9x5 _x30 25e9x1500}
      - {series: 'ibv_health_port_up{instance="n1",device="a",port="1"}', values: 1x5 _x30 1x1500}
      - {series: 'ibv_health_port_rate_bytes_per_second{instance="meant",device="a",port="1"}', values: 50e9x5 25e9x1530}
      - {series: 'ibv_health_port_up{instance="meant",device="a",port="1"}', values: 1x1535}
      - {series: 'ibv_health_port_repaired_timestamp_seconds{instance="meant",device="a",port="1"}', values: _x30 3600x1500}
      - {series: 'ibv_health_last_sample_timestamp_seconds{instance="n1"}', values: 0 120 stale}
      - {series: 'ibv_health_last_sample_timestamp_seconds{instance="scrapped"}', values: 0 120 stale}
      - {series: 'up{instance="n1"}', values: 1x5 0x30 1x1500}
      - {series: 'up{instance="scrapped"}', values: 1 1 stale}
    alert_rule_test:
      - alertname: RdmaPortSlowerThanBefore
        eval_time: 50h
        exp_alerts:
          - exp_labels: {instance: n1, device: a, port: "1", severity: warning}
            exp_annotations: {summary: n1 a/1 was faster before, description: *slower}
      - alertname: RdmaRecorderStale
        eval_time: 50h
        exp_alerts:
          - exp_labels: {instance: n1, severity: warning}
            exp_annotations:
              summary: n1 has no new sample, so its other alerts are blind
              description: &stale Run systemctl status ibv_health-record on the node, and check its clock.
    promql_expr_test:
      - expr: count(instance:ibv_health_last_sample_timestamp_seconds:last)
        eval_time: 50h
        exp_samples: [{labels: '{}', value: 1}]

  - name: flapping, while the finding lasts
    interval: 1m
    input_series:
      - series: ibv_health_finding{instance="n1",device="mlx5_0",port="1",code="link_flap",severity="warning"}
        values: 1x9 stale
      - series: ibv_health_finding{instance="n2",device="mlx5_0",port="1",code="link_flap",severity="notice"}
        values: 1x9
    alert_rule_test:
      - alertname: RdmaPortFlapping
        eval_time: 0m
        exp_alerts:
          - exp_labels: {instance: n1, device: mlx5_0, port: "1", code: link_flap, severity: warning}
            exp_annotations:
              summary: n1 mlx5_0/1 has dropped its link
              description: Run ibv_health history --events on the node for the times.
      - {alertname: RdmaPortFlapping, eval_time: 10m}

  - name: a bond that has lost a member, and not a link that got better
    interval: 1m
    input_series:
      - series: ibv_health_finding{instance="n1",device="mlx5_bond_0",port="1",code="bond_degraded",severity="warning"}
        values: 1x9
      - series: ibv_health_finding{instance="n2",device="mlx5_0",code="baseline_differs",severity="notice"}
        values: 1x9
    alert_rule_test:
      - alertname: RdmaAdapterDegraded
        eval_time: 2m
        exp_alerts:
          - exp_labels: {instance: n1, device: mlx5_bond_0, port: "1", code: bond_degraded, severity: warning}
            exp_annotations:
              summary: "n1 mlx5_bond_0: bond_degraded"
              description: Run ibv_health check on the node for what is lost or differs.

  - name: a rack counts network ports, and those of a recorder that gives no role
    interval: 1m
    input_series:
      - {series: 'ibv_health_port_info{rack="r",instance="n1",device="a",role="network"}', values: 1}
      - {series: 'ibv_health_port_info{rack="r",instance="n1",device="b",role="virtual"}', values: 1}
      - {series: 'ibv_health_port_info{rack="r",instance="n2",device="b"}', values: 1}
      - {series: 'ibv_health_port_up{rack="r",instance="n1",device="a"}', values: 0}
      - {series: 'ibv_health_port_up{rack="r",instance="n1",device="b"}', values: 1}
      - {series: 'ibv_health_port_up{rack="r",instance="n2",device="b"}', values: 1}
    promql_expr_test:
      - expr: rack:ibv_health_ports:count - rack:ibv_health_port_up:sum
        eval_time: 0m
        exp_samples: [{labels: '{rack="r"}', value: 1}]

  - name: a fault beneath the port at once, and congestion only if it lasts
    interval: 1m
    input_series:
      - series: ibv_health_finding{instance="n1",device="mlx5_0",code="pcie_errors",severity="critical"}
        values: 1x9 stale
      - series: ibv_health_finding{instance="n2",device="mlx5_0",code="kernel_log",severity="notice"}
        values: 1x20
      - series: ibv_health_finding{instance="n3",device="mlx5_0",port="1",code="congestion",severity="notice"}
        values: 1x20
      - series: ibv_health_finding{instance="n4",device="mlx5_0",port="1",code="congestion",severity="notice"}
        values: _x5 1x9 stale
    alert_rule_test:
      - alertname: RdmaFaultBeneathPort
        eval_time: 8m
        exp_alerts:
          - exp_labels: {instance: n1, device: mlx5_0, code: pcie_errors, severity: critical}
            exp_annotations:
              summary: "n1 mlx5_0: pcie_errors"
              description: Run ibv_health history --since -15m --events on the node.
      - alertname: RdmaPortCongested
        eval_time: 15m
        exp_alerts:
          - exp_labels: {instance: n3, device: mlx5_0, port: "1", code: congestion, severity: notice}
            exp_annotations:
              summary: n3 mlx5_0/1 is mostly paused or marked
              description: Run ibv_health watch on the node, and on the peers of its job.

  - name: errors, for as long as the fault stands
    interval: 1m
    input_series:
      - series: ibv_health_finding{instance="n1",device="mlx5_0",port="1",code="counter_errors",severity="critical"}
        values: 1x9 stale
      - series: ibv_health_finding{instance="n2",device="mlx5_0",port="1",code="counter_errors",severity="notice"}
        values: 1x15
    alert_rule_test:
      - alertname: RdmaPortErrors
        eval_time: 8m
        exp_alerts:
          - exp_labels: {instance: n1, device: mlx5_0, port: "1", code: counter_errors, severity: critical}
            exp_annotations:
              summary: n1 mlx5_0/1 corrupts or loses data
              description: Run ibv_health history --since -15m on the node for the counters.
      - {alertname: RdmaPortErrors, eval_time: 10m}

  - name: unknown is unfit, and a warning is not
    interval: 1m
    input_series:
      - {series: 'ibv_health_status{instance="n1"}', values: 3x9}
      - {series: 'ibv_health_status{instance="n2"}', values: 1x9}
    alert_rule_test:
      - alertname: RdmaNodeUnfit
        eval_time: 6m
        exp_alerts:
          - exp_labels: {instance: n1, severity: critical}
            exp_annotations:
              summary: n1 is critical or cannot be judged
              description: Run ibv_health check and ibv_health doctor on the node.

  - name: stale, whether the file is old or gone, but not on a node that is off
    interval: 1m
    input_series:
      - {series: 'ibv_health_last_sample_timestamp_seconds{instance="fresh"}', values: 0+60x20}
      - {series: 'ibv_health_last_sample_timestamp_seconds{instance="old"}', values: 0 60x19}
      - {series: 'ibv_health_last_sample_timestamp_seconds{instance="gone"}', values: 0 60 stale}
      - {series: 'ibv_health_last_sample_timestamp_seconds{instance="off"}', values: 0 60 stale}
      - {series: 'up{instance="fresh"}', values: 1x20}
      - {series: 'up{instance="old"}', values: 1x20}
      - {series: 'up{instance="gone"}', values: 1x20}
      - {series: 'up{instance="off"}', values: 1 1 0x18}
    alert_rule_test:
      - {alertname: RdmaRecorderStale, eval_time: 3m}
      - alertname: RdmaRecorderStale
        eval_time: 15m
        exp_alerts:
          - exp_labels: {instance: old, severity: warning}
            exp_annotations:
              summary: old has no new sample, so its other alerts are blind
              description: *stale
          - exp_labels: {instance: gone, severity: warning}
            exp_annotations:
              summary: gone has no new sample, so its other alerts are blind
              description: *stale

  - name: the odd firmware among like adapters, and the odd rdma-core
    interval: 1m
    input_series:
      - {series: 'ibv_health_device_info{instance="n1",device="mlx5_0",board_id="A",firmware="28.39"}', values: 1x70}
      - {series: 'ibv_health_device_info{instance="n2",device="mlx5_0",board_id="A",firmware="28.39"}', values: 1x70}
      - {series: 'ibv_health_device_info{instance="n3",device="mlx5_0",board_id="A",firmware="28.36"}', values: 1x70}
      - {series: 'ibv_health_device_info{instance="n1",device="mlx5_1",board_id="B",firmware="20.31"}', values: 1x70}
      - {series: 'ibv_health_version_info{instance="n1",rdma_core="44.0"}', values: 1x70}
      - {series: 'ibv_health_version_info{instance="n2",rdma_core="65.0"}', values: 1x70}
      - {series: 'ibv_health_version_info{instance="n3",rdma_core="65.0"}', values: 1x70}
    alert_rule_test:
      - {alertname: RdmaFirmwareDiffers, eval_time: 30m}
      - alertname: RdmaFirmwareDiffers
        eval_time: 65m
        exp_alerts:
          - exp_labels: {instance: n3, board_id: A, firmware: "28.36", severity: warning}
            exp_annotations:
              summary: n3 has firmware 28.36, unlike most A adapters
              description: Install the same firmware on every adapter of this kind.
      - alertname: RdmaCoreDiffers
        eval_time: 65m
        exp_alerts:
          - exp_labels: {instance: n1, rdma_core: "44.0", severity: warning}
            exp_annotations:
              summary: n1 has rdma-core 44.0, unlike most nodes
              description: Run ibv_health versions on the node.

  - name: racks are summed apart
    interval: 1m
    input_series:
      - {series: 'ibv_health_status{rack="a",instance="n1"}', values: 0x9}
      - {series: 'ibv_health_status{rack="a",instance="n2"}', values: 0x9}
      - {series: 'ibv_health_status{rack="b",instance="n3"}', values: 2x9}
      - {series: 'ibv_health_port_received_bytes_total{rack="a",instance="n1"}', values: 0+600x9}
      - {series: 'ibv_health_port_received_bytes_total{rack="a",instance="n2"}', values: 0+1200x9}
      - {series: 'ibv_health_last_sample_timestamp_seconds{rack="a",instance="n1"}', values: 0+60x9}
      - {series: 'ibv_health_last_sample_timestamp_seconds{rack="b",instance="n3"}', values: 0x9}
    promql_expr_test:
      - expr: '{__name__=~"rack:.*"}'
        eval_time: 8m
        exp_samples:
          - {labels: 'rack:ibv_health_nodes:count{rack="a",status="0"}', value: 2}
          - {labels: 'rack:ibv_health_nodes:count{rack="b",status="2"}', value: 1}
          - {labels: 'rack:ibv_health_port_received_bytes:rate5m{rack="a"}', value: 30}
          - {labels: 'rack:ibv_health_stale_nodes:count{rack="a"}', value: 0}
          - {labels: 'rack:ibv_health_stale_nodes:count{rack="b"}', value: 1}
