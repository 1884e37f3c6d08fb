"""--nagios follows the conventions for monitoring plugins."""
import re

import pytest
from harness import TOPOLOGIES, Sim, fabricmap
from hosts import EDR, INIT, run_local

STATUSES = ["OK", "WARNING", "CRITICAL", "UNKNOWN"]
FIRST_LINE = re.compile(r"FABRICMAP [A-Z]+ (\w+) - ([^|]+?)(?: \|((?: \w+=\d+;\d*;\d*;0)+))?")


def read(result):
    """The status, the summary and the performance data."""
    status, summary, data = FIRST_LINE.fullmatch(result.out.splitlines()[0]).groups("")
    assert status == STATUSES[result.status]
    assert result.out.count("|") == bool(data) and len(result.out.encode()) < 4096
    return status, summary, {name: int(value) for name, value in re.findall(r"(\w+)=(\d+)", data)}


@pytest.mark.parametrize("changes, status, summary, count", [
    ({}, "OK", "No problems found", None),
    (EDR, "WARNING", "1 warning: mlx5_1:1 runs at 4xEDR", "warnings"),
    (INIT, "CRITICAL", "1 error: mlx5_1:1: the link is up but in Init", "errors"),
    ({"ports/1/state": None}, "UNKNOWN", "No problems found in what was read", "unread")])
def test_local(tmp_path, changes, status, summary, count):
    printed = read(run_local(tmp_path, {}, changes, args=["--nagios"]))
    assert printed[0] == status and printed[1].startswith(summary)
    assert printed[2] == {name: name == count for name in ("errors", "warnings", "notes", "unread")}


def test_names_cannot_add_performance_data_and_long_output_is_cut(tmp_path):
    names = [f"a|b=1{'é' * 100}{number}" for number in range(40)]
    result = run_local(tmp_path, {}, args=["--nagios", "--", *names])
    assert read(result)[2]["errors"] == 40
    assert "'a/b=1" in result.out and re.search(r"\nand \d+ more\n$", result.out)


def test_check_and_sm():
    with Sim(TOPOLOGIES / "leaf-spine.topo") as sim:
        assert [read(sim.fabricmap(command, "--nagios"))[0] for command in ("check", "sm")] == ["OK", "OK"]
        status, summary, _ = read(sim.fabricmap("sm", "--nagios", "--expect-master", "node01"))
        assert status == "CRITICAL" and "node01" in summary
        sim.control("set-counter", "leaf02", "21", "SymbolErrorCounter=500")
        result = sim.fabricmap("check", "--nagios")
        assert read(result)[0] == "WARNING" and "\nwarning link-errors: " in result.out


@pytest.mark.parametrize("line, cause", [
    ("check --nonsense --nagios", "--nonsense"), ("check --nagios --hosts", "not both"),
    ("sm --nagios --json", "not both"), ("local --nagios --junit -", "standard output"),
    ("check --nagios --from /nonexistent", "/nonexistent"), ("sm --nagios -C nonexistent", "device")])
def test_whatever_keeps_it_from_running_is_unknown_and_on_standard_output(line, cause):
    result = fabricmap(*line.split())
    status, summary, _ = read(result)
    assert (status, result.err) == ("UNKNOWN", "") and cause in summary
