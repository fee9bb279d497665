# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Recorder, node_exporter and Prometheus on loopback, with the shipped rules and dashboard."""

import contextlib
import json
import re
import socket
import subprocess
import time
import urllib.error
import urllib.parse
import urllib.request

import pytest

from fixture import DOWN, TOOL, TOP
from roce_host import make_roce_host

CONTRIB = TOP / "ibv_health/contrib"
DASHBOARD = json.loads((CONTRIB / "grafana/dashboard.json").read_text())
VARIABLES = {"$rack": ".*", "$instance": "n1", "$__rate_interval": "5m"}
HTTP = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_addresses(count):
    with contextlib.ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return ["%s:%d" % each.getsockname() for each in sockets]


def eventually(function, what):
    deadline = time.monotonic() + 180
    while time.monotonic() < deadline:
        with contextlib.suppress(urllib.error.URLError):
            if result := function():
                return result
        time.sleep(0.5)
    pytest.fail(f"timed out waiting for {what}")


class Rack:
    """One node of 8 RoCE ports, and the Prometheus that scrapes it."""

    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        self.host, self.ports = make_roce_host(folder / "host")
        for port in self.ports:
            port.update({"counters/port_rcv_data": 10 ** 14, "counters/port_xmit_data": 10 ** 14})

        root = subprocess.check_output(
            [TOP / "tests/package/unpack", "prometheus", "prometheus-node-exporter"], text=True).strip()
        self.exporter, self.address = free_addresses(2)
        self.textfile = folder / "ibv_health.prom"
        (folder / "collector").mkdir()
        (folder / "collector/ibv_health.prom").symlink_to(self.textfile)
        (folder / "prometheus.yml").write_text(json.dumps({
            "global": {"scrape_interval": "2s", "evaluation_interval": "2s"},
            "rule_files": [f"{CONTRIB}/prometheus/*.yml"],
            "scrape_configs": [{"job_name": "node", "static_configs": [
                {"targets": [self.exporter], "labels": {"instance": "n1", "rack": "r1"}}]}]}))

        self.start(TOOL, "record", "--sysroot", self.host.path, "--dir", folder / "history",
                   "--textfile", self.textfile)
        self.start(f"{root}/usr/bin/prometheus-node-exporter", f"--web.listen-address={self.exporter}",
                   "--collector.disable-defaults", "--collector.textfile", "--web.disable-exporter-metrics",
                   f"--collector.textfile.directory={folder}/collector")
        self.start(f"{root}/usr/bin/prometheus", f"--web.listen-address={self.address}",
                   f"--config.file={folder}/prometheus.yml", f"--storage.tsdb.path={folder}/data")

    def start(self, *command):
        process = self.stack.enter_context(subprocess.Popen(command))
        self.stack.callback(process.kill)

    def get(self, path, **parameters):
        with HTTP.open(f"http://{self.address}/{path}?{urllib.parse.urlencode(parameters)}", timeout=60) as reply:
            return reply.read().decode()

    def query(self, expression):
        for name, value in VARIABLES.items():
            expression = expression.replace(name, value)
        return json.loads(self.get("api/v1/query", query=expression))["data"]["result"]

    def wait_for(self, expression):
        return eventually(lambda: self.query(expression), expression)


@pytest.fixture(scope="module")
def rack(tmp_path_factory):
    """The rack after one port has gone down and another has counted errors."""
    with contextlib.ExitStack() as stack:
        rack = Rack(tmp_path_factory.mktemp("rack"), stack)
        rack.wait_for("rack:ibv_health_errors:rate5m")
        assert rack.query("ibv_health_status == 0") and rack.query("node_textfile_scrape_error == 0")
        assert not rack.query("ALERTS")
        rack.healthy = rack.textfile.read_bytes()
        assert rack.host.run("repaired", "mlx5_0").returncode == 0
        rack.ports[3].update(DOWN)
        rack.ports[5].write("counters/local_link_integrity_errors", 3)
        yield rack


@pytest.mark.parametrize("alert, device", [("RdmaPortDown", "mlx5_3"), ("RdmaPortErrors", "mlx5_5")])
def test_alert_fires_for_that_port_alone(rack, alert, device):
    firing = rack.wait_for(f'ALERTS{{alertname="{alert}", alertstate="firing"}}')
    assert [(each["metric"]["instance"], each["metric"]["device"]) for each in firing] == [("n1", device)]


def test_every_dashboard_query_has_data(rack):
    queries = [target["expr"] for panel in DASHBOARD["panels"] for target in panel.get("targets", [])]
    for variable in DASHBOARD["templating"]["list"]:
        if variable["type"] == "query":
            series, label = re.fullmatch(r"label_values\((.*), (\w+)\)", variable["query"]).groups()
            queries.append(f'{{{label}!=""}} and {series}')
    assert len(queries) > 10
    for query in queries:
        rack.wait_for(query)


def test_rules_use_metrics_and_labels_that_the_recorder_writes(rack):
    groups = json.loads(rack.get("api/v1/rules"))["data"]["groups"]
    for rule in (rule for group in groups for rule in group["rules"]):
        assert rule["health"] == "ok", rule
        for metric in set(re.findall(r"\bibv_health_\w+", rule["query"])):
            rack.wait_for(metric)
        if rule["type"] == "recording":
            rack.wait_for(f'{rule["name"]}{{rack="r1"}}')
    assert rack.query('ibv_health_version_info{rdma_core!=""}')
    assert rack.query('ibv_health_device_info{type!="", board_id!="", firmware!=""}')


def test_alerts_name_codes_that_exist():
    known = "".join(path.read_text() for path in (TOP / "ibv_health/model").glob("*_codes.h"))
    patterns = re.findall(r'code=~?"([^"]+)"', (CONTRIB / "prometheus/alerts.yml").read_text())
    assert patterns
    for branch in re.findall(r"\w*\([^)]*\)\w*|\w+", "|".join(patterns)):
        before, choices, after = re.fullmatch(r"(\w*)(?:\((.*)\))?(\w*)", branch).groups("")
        for choice in choices.split("|"):
            assert f'"{before}{choice}{after}"' in known


def test_sizes_are_those_of_the_manual(rack):
    rack.wait_for("rack:ibv_health_finding:sum")
    federated = rack.get("federate", **{"match[]": '{__name__=~"rack:ibv_health_.*"}'})
    assert "n1" not in re.findall(r'instance="(.*?)"', federated)
    measured = {
        "Series for each node": len(re.findall(rb"^ibv_health_", rack.healthy, re.M)),
        "Bytes for each node": len(rack.healthy),
        "Federated series for each rack": len(re.findall(r"^rack:", federated, re.M)),
    }
    print(measured)
    manual = (TOP / "Documentation/integrations.md").read_text()
    for name, value in measured.items():
        stated = re.search(rf"^\| {name} \| ([\d,]+)", manual, re.M)[1]
        assert int(stated.replace(",", "")) == pytest.approx(value, rel=0.15), measured
