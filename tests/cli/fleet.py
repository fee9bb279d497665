"""Fixture hosts with GUIDs of their own and days on record, and what review makes of them."""

import json
import time

from fixture import Host, run, validate

DAY_MS = 86400000
COLUMNS = "day guid device port recorded_ms down_ms drops rx_bytes tx_bytes lowest_mbps".split()


def today():
    return int(time.time()) // 86400


class Member(Host):
    def __init__(self, folder, number, rails=4, product="R9000"):
        super().__init__(folder / f"n{number}")
        self.name, self.number, self.days = f"n{number}", number, {}
        self.update({"proc/sys/kernel/hostname": self.name, "proc/sys/kernel/osrelease": "6.8.0-45-generic",
                     "sys/class/dmi/id/product_name": product})
        self.devices = self.add_devices(rails)

    def guid(self, rail):
        """Of the port. That of its card is one less."""
        return 0x0200000000000001 | self.number << 32 | rail << 16

    def add_device(self, name, port=None, *args, **options):
        rail = self.count
        own = {"gids/0": f"fe80:0000:0000:0000:0200:{self.number:04x}:{rail:04x}:0001", "lid": hex(32 * self.number + rail)}
        return super().add_device(name, {**own, **(port or {})}, *args, **options)

    def record(self, days=8):
        """Quiet links, up to yesterday."""
        for rail in range(len(self.devices)):
            for ago in range(1, days + 1):
                self.on(ago, rail)

    def on(self, ago, rail, **values):
        """Changes the row of so many days ago."""
        self.days.setdefault((-ago, rail), {
            "day": time.strftime("%F", time.gmtime((today() - ago) * 86400)), "guid": f"0x{self.guid(rail):016x}",
            "device": self.devices[rail].path.name, "port": 1, "recorded_ms": DAY_MS, "down_ms": 0, "drops": 0,
            "rx_bytes": 10**15, "tx_bytes": 10**15, "lowest_mbps": 400000, "symbol_error": 0, "port_rcv_errors": 0,
        }).update(values)

    def write_days(self):
        rows = [row for _, row in sorted(self.days.items())]
        columns = COLUMNS + sorted({key for row in rows for key in row} - set(COLUMNS))
        for month in {row["day"][:7] for row in rows}:
            lines = [columns] + [[row.get(key, "-") for key in columns] for row in rows if row["day"].startswith(month)]
            self.write(f"var/lib/ibv_health/links/{month}.tsv",
                       "ibv_health-links\t1\n" + "\n".join("\t".join(map(str, line)) for line in lines))

    def answer(self, *args):
        self.write_days()
        result = self.run("review", "--json", *args)
        assert not result.stderr and result.stdout.count("\n") == 1
        return result.stdout


class Fleet(list):
    """fleet[0] is n1."""

    def __init__(self, folder, count=6, **options):
        super().__init__()
        self.folder, self.node_args = folder, ()
        self.add(count, **options)

    def add(self, count, **options):
        self += (new := [Member(self.folder, len(self) + n + 1, **options) for n in range(count)])
        return new

    def record(self, days=8):
        for node in self:
            node.record(days)

    def answers(self):
        return "".join(f"{node.name}: {node.answer(*self.node_args)}" for node in self)

    def merge(self, *args):
        return run("review", "--from=-", *args, input=self.answers())

    def json(self, *args):
        result = self.merge("--json", *args)
        document = validate(json.loads(result.stdout), "review")
        assert result.returncode == ["ok", "warning", "critical", "unknown"].index(document["status"])
        return document

    def differences(self):
        return [(it["property"], it["value"], *it["hosts"], *it["devices"]) for it in self.json()["differences"]]

    def links(self, *args):
        return [(it["host"], it["device"]) for it in self.json(*args)["links"]]

    def crossed(self, *args):
        return [(it["host"], it["device"], it["switch"], it["expected"]) for it in self.json(*args)["miscabled"]]

    def assert_quiet(self, *args):
        result = self.merge(*args)
        assert (result.returncode, result.stdout.count("\n"), result.stderr) == (0, 3, ""), result.stdout
        return result.stdout
