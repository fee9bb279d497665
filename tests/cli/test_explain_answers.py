# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""explain --from: the nodes' answers, as the real clush and pdsh gather them and as people save them."""

import itertools
import json
import subprocess
import textwrap

import pytest

from fixture import TOOL, TOP, run, validate
from segments import START, Node

WINDOW = [f"--since=@{START}", f"--until=@{START + 600}"]
NODE = f"""\
case $1 in
n5) echo "ssh: connect to host n5 port 22: No route to host" >&2; exit 255;;
n6) echo "bash: line 1: ibv_health: command not found" >&2; exit 127;;
n1) echo "Welcome to n1";;
esac
exec {TOOL} explain {" ".join(WINDOW)} --json --dir "$1"
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """n3 loses a link, n5 and n6 cannot answer, and n7 has no history."""
    folder = tmp_path_factory.mktemp("job")
    nodes = [Node(f"n{n}", ports=8) for n in range(1, 5)]
    nodes[2].drop("mlx5_5", 380)
    nodes[0].rise("mlx5_5", "local_ack_timeout_err", 381, 390, 40)
    for node in nodes:
        node.holds(1, "mlx5_5", "-", "holder", 7, "command=python", "job=4242", "library:libibverbs=65.0")
        node.write(folder)
    (folder / "node").write_text(NODE)
    return folder


@pytest.fixture(scope="module")
def answers(folder):
    return {f"n{n}": run("explain", *WINDOW, "--json", "--dir", folder / f"n{n}").stdout for n in range(1, 5)}


@pytest.fixture(scope="module")
def expected(folder):
    return json.loads(run("explain", *WINDOW, "--json", *(f"--dir={folder}/n{n}" for n in range(1, 5))).stdout)


def merge(text, *args):
    result = run("explain", "--from", "-", "--json", *args, input=text)
    assert result.returncode == 0, result.stderr
    return validate(json.loads(result.stdout), "explain")


def labelled(answers):
    return "".join(f"{name}: {line}" for name, line in answers.items())


@pytest.mark.parametrize("command", ["clush {} 2>&1", "clush -L {} 2>&1", "pdsh {} 2>&1"])
def test_real_launchers(folder, expected, command):
    text = subprocess.run(command.format("-R exec -w 'n[1-7]' bash node %h"), shell=True, cwd=folder,
                          stdout=subprocess.PIPE, text=True).stdout
    merged = merge(text)
    assert merged["no_data"] == ["n5", "n6", "n7"] and merged["suspects"][0]["host"] == "n3", text
    assert all(merged[key] == expected[key] for key in ("suspects", "victims", "userspace"))


def test_gathered_output_of_clush(folder, expected):
    text = subprocess.run("clush -b -R exec -w 'n[1-5]' bash node %h 2>&1", shell=True, cwd=folder,
                          stdout=subprocess.PIPE, text=True).stdout
    merged = merge(text)
    assert (merged["suspects"], merged["no_data"]) == (expected["suspects"], ["n5"]), text


def as_srun_cuts(answers):
    pieces = [[f"{task}: {line[at:at + 300].rstrip(chr(10))}\n" for at in range(0, len(line), 300)]
              for task, line in enumerate(answers.values())]
    return "".join(itertools.chain(*itertools.zip_longest(*pieces, fillvalue="")))


@pytest.mark.parametrize("save", [
    labelled, as_srun_cuts,
    lambda answers: "".join(answers.values()),
    lambda answers: "".join(answers.values()).replace("\n", ""),
    lambda answers: labelled(answers).replace("\n", " "),
    lambda answers: textwrap.indent(labelled(answers), "2026-01-05T10:00:01Z "),
    lambda answers: textwrap.indent(as_srun_cuts(answers), "[12:00:01] "),
    lambda answers: textwrap.indent("".join(answers.values()), "Jan  5 10:00:01 login1 pdsh[7]: "),
    lambda answers: "".join(reversed(answers.values())) * 2,
    lambda answers: "\ufeff" + labelled(answers).replace("\n", "\r\n").rstrip(),
    lambda answers: labelled(answers).encode("utf-8").replace(b"n1: ", b"\x1b[94mn1: \x1b[0m"),
    lambda answers: "$ clush -w n[1-4] ibv_health explain --json\n" + textwrap.indent(labelled(answers), "> ") + "$ ",
    lambda answers: "".join(json.dumps(json.loads(line), indent=2) + "\n" for line in answers.values()),
])
def test_answers_give_what_copies_give(answers, expected, save):
    assert merge(save(answers)) == expected


def test_a_node_whose_answer_is_cut_or_absent_has_no_data(answers):
    merged = merge(labelled({**answers, "n2": answers["n2"][:400] + "\n", "n4": '{"schema": 1}\n'}), "--nodes=n[1-4],n9")
    assert merged["no_data"] == ["n2", "n4", "n9"] and merged["suspects"][0]["host"] == "n3"
    assert {"host": "n2", "text": "its answer is cut short"} in merged["limits"]


def test_a_quiet_answer_is_one_short_line(answers):
    assert answers["n2"].count("\n") == 1 and len(answers["n2"]) <= 4096


def test_thousands_of_answers_that_srun_interleaves(answers):
    merged = merge(as_srun_cuts({n: answers["n2"].replace('"n2"', f'"m{n}"') for n in range(1500)}))
    assert (merged["nodes"], merged["no_data"]) == (1500, [])


def test_an_answer_of_endless_brackets_is_refused(answers):
    merged = merge(labelled({**answers, "n2": '{"schema":1,"record":[' + "{}," * 1_000_000 + "{}]}\n"}))
    assert {"host": "n2", "text": "its answer is too large to be one"} in merged["limits"]


def test_several_rounds_count_once(folder, expected):
    rounds = [labelled({f"n{n}": run("explain", WINDOW[0], f"--until=@{START + end}", "--json", "--dir", folder / f"n{n}").stdout
                        for n in range(1, 5)}) for end in (500, 600, 450)]
    assert merge("".join(rounds)) == expected


def test_an_answer_about_another_time_is_no_data(answers, tmp_path):
    path = Node("n3", ports=8, start=START + 3600).write(tmp_path)
    other = run("explain", f"--since=@{START + 3600}", f"--until=@{START + 4200}", "--json", "--dir", path).stdout
    merged = merge(labelled({**answers, "n3": other}))
    assert merged["no_data"] == ["n3"] and any(" later than the others" in it["text"] for it in merged["limits"])
    assert merged["until"] == "2026-01-05T03:10:00.000Z"


@pytest.mark.parametrize("message, times_out, suspects", [
    ("ssh: connect to host n3 port 22: No route to host", True, [("host", "n3", False)]),
    ("ssh: connect to host n3 port 22: No route to host", False, []),
    ("bash: line 1: ibv_health: command not found", True, [])])
def test_a_node_that_is_gone_explains_timeouts(answers, message, times_out, suspects):
    others = {name: answers[name] for name in ("n1", "n2", "n4")[not times_out:]}
    merged = merge(labelled({**others, "n3": f"{message}\n"}))
    assert [(it["cause"], it["host"], it["weak"]) for it in merged["suspects"]] == suspects


def test_an_answer_fits_through_pdsh(tmp_path):
    node = Node("n1")
    for job in range(1, 590):
        node.runs(job, job + 1, job=job, pid=job)
    node.drop("mlx5_1", 380)
    answer = run("explain", "--json", "--dir", node.write(tmp_path)).stdout
    merged = merge(answer)
    assert len(answer) <= 65536 and merged["suspects"][0]["cause"] == "link" and merged["userspace"][0]["job"] == "589"
    assert any("leaves out the earlier uses" in it["text"] for it in merged["limits"])


def test_answers_of_release_6262e27_merge_with_new_ones(answers):
    old = (TOP / "tests/samples/answers-6262e27.txt").read_text()
    for text in old, old + labelled({"n4": answers["n4"]}):
        assert [(it["cause"], it["host"], it["device"]) for it in merge(text)["suspects"]] == [("link", "n3", "mlx5_5")]
