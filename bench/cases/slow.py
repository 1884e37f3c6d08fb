"""one slow switch or PMA on fattree 4 4, beside Debian's tools, with a wire's delays"""
import json
import re

from bench.report import Report
from bench.rig import Fabric, Run, fattree, same_lines

# Our own leaf, a spine that the first routes pass, and a leaf in another pod.
SWITCHES = ["leaf00-00", "spine00-00", "leaf03-01"]
SWITCH_MS = [50, 150, 300]
PMA_MS = [300, 900]


def verdict(run: Run) -> object:
    report = json.loads(run.out)
    return report["complete"], report["findings"]


def address_of(name: str, topology: Run) -> tuple[str, str]:
    """A switch's GUID and LID."""
    found = re.search(rf'^Switch\s+\d+ "S-(\w+)"\s+# "{name}" .* lid (\d+)', topology.out, re.M)
    assert found
    return f"0x{found[1]}", found[2]


def slow_switch(report: Report, fabric: Fabric, name: str, ms: int, usual: list[Run]) -> None:
    topology, check = usual
    slow = {"MADWIRE_SLOW_GUID": address_of(name, topology)[0], "MADWIRE_SLOW_US": f"{ms}000"}
    ours, theirs, checked = report.measure({
        f"{name} at {ms} ms": lambda: fabric.ours("ibnetdiscover", settings=slow),
        "  Debian's": lambda: fabric.debian("ibnetdiscover", settings=slow),
        "  check": lambda: fabric.ours("check", "--json", settings=slow),
    }, runs=1)
    report.target("the whole map, and no new finding",
                  same_lines(ours.runs[0], topology) and verdict(checked.runs[0]) == verdict(check),
                  f"Debian's map is {'whole' if same_lines(theirs.runs[0], topology) else 'not'}")
    report.gentle(ours)


def slow_pma(report: Report, fabric: Fabric, ms: int, usual: list[Run]) -> None:
    topology, check = usual
    slow = {"MADWIRE_SLOW_LID": address_of(SWITCHES[-1], topology)[1],
            "MADWIRE_SLOW_US": f"{ms}000"}
    ours, _ = report.measure({
        f"check, a PMA at {ms} ms": lambda: fabric.ours("check", "--json", settings=slow),
        "  Debian's ibqueryerrors": lambda: fabric.debian("ibqueryerrors", settings=slow),
    }, runs=1)
    report.target("complete, and no new finding", verdict(ours.runs[0]) == verdict(check))


def run(report: Report) -> None:
    with fattree(4, 4) as fabric:
        usual = [fabric.ours("ibnetdiscover"), fabric.ours("check", "--json")]
        for name, ms in zip(SWITCHES, SWITCH_MS):
            slow_switch(report, fabric, name, ms, usual)
        for ms in PMA_MS:
            slow_pma(report, fabric, ms, usual)
