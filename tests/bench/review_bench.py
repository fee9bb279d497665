# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Measures review against its targets."""

import json
import subprocess
import tempfile
from pathlib import Path

from fixture import OUT, TOOL, run
from fleet import Member, today
from report import race, report, scale

RAILS, PER_LEAF = 8, 32


def bench_node(work):
    """Every error counter of eight ports rises on each day of a year."""
    node = Member(work, 1, RAILS)
    for rail, device in enumerate(node.devices):
        device.port.write("gids/0", f"fe80:0000:0000:0000:946d:ae03:00cd:{0xe72c + rail:04x}")
    subprocess.run([OUT / "test-bin/simulate-year", work / "year", str((today() - 365) * 86400)], check=True)
    commands = [[TOOL, "review", "--json", "--sysroot", node.path, "--dir", work / "year",
                 f"--since={since}"] for since in ("-365d", "-1d")]
    answer = run(*commands[0][1:]).stdout
    assert json.loads(answer)["ports_on_record"] == RAILS
    (year, _), (day, _) = race(41, *commands, RACE_STATUS="1")
    report("`review` of a year", f"{year:.1f} ms; of a day {day:.1f} ms", year / day, most=2)
    report("`review` of a year, 8 bad links", f"{len(answer)} bytes; allowed 16384", len(answer) / 16384, most=1)


def write_fleet(work, count):
    """One node in a hundred has another firmware and a link that drops, and one in a thousand two crossed cables."""
    good, bad = Member(work / "good", 0xabcd, RAILS), Member(work / "bad", 0xabcd, RAILS)
    for node in good, bad:
        node.record()
        for device in node.devices:
            device.port.write("lid", "0x5")
    bad.devices[1].write("fw_ver", "28.36.1")
    for ago in 1, 2:
        bad.on(ago, 3, drops=2, symbol_error=5000)
    answers, leaves, cards = (good.answer(), bad.answer()), {}, []
    (work / f"answers{count}").write_text("".join(
        f"n{n}: " + answers[n % 100 == 0].replace("0x0200abcd", f"0x0200{n:04x}") for n in range(count)))
    for n in range(count):
        for rail in range(RAILS):
            leaf = 0x7000 + n // PER_LEAF * RAILS + (rail ^ 1 if n % 1000 == 7 and rail < 2 else rail)
            guid, port = 0x0200000000000001 | n << 32 | rail << 16, n % PER_LEAF + 1
            leaves.setdefault(leaf, []).append(f'[{port}]\t"H-{guid - 1:016x}"[1]({guid:x}) \t\t# "n{n} mlx5_{rail}" lid 5 4xNDR\n')
            cards.append(f'vendid=0x2c9\ncaguid={guid - 1:#x}\nCa\t1 "H-{guid - 1:016x}"\t\t# "n{n} mlx5_{rail}"\n'
                         f'[1]({guid:x}) \t"S-{leaf:016x}"[{port}]\t\t# lid 5 lmc 0 "leaf{leaf}" lid 1 4xNDR\n\n')
    (work / f"fabric{count}").write_text("".join(
        f'vendid=0x2c9\nSwitch\t64 "S-{leaf:016x}"\t\t# "leaf{leaf}" base port 0 lid 1 lmc 0\n{"".join(lines)}\n'
        for leaf, lines in leaves.items()) + "".join(cards))
    command = [TOOL, "review", "--from", work / f"answers{count}", "--topology", work / f"fabric{count}"]
    merged = json.loads(run(*command[1:], "--json").stdout)
    assert [merged["topology"]["known"], len(merged["links"]), len(merged["miscabled"])] == [count * RAILS, count // 100, count // 500]
    return command


def main():
    with tempfile.TemporaryDirectory() as work:
        bench_node(Path(work))
        commands = [write_fleet(Path(work) / str(count), count) for count in (10000, 1000)]
        scale("`review --from`, 10,000 nodes and 80,000 ports", *race(9, *commands, RACE_STATUS="1"))


if __name__ == "__main__":
    main()
