"""every --from command on saved fabrics of fattree 64 40 (40,960 hosts)"""
import json
import re
from functools import partial
from pathlib import Path

from bench.report import Report
from bench.rig import Fabric, fattree

PMA_CLASS = "0x04"
FOUND = 1  # with no SM, there is always something to report

# Each is followed by the saved fabric.
COMMANDS = ["links --from", "links --json --from", "check --from", "check --html page --from",
            "cabling --plan plan.csv --from", "diff text", "snapshot copy --from",
            "export plan --from", "export slurm --from", "export dot --from",
            "export name-map --from", "export ibsim --from"]
NEED_COUNTERS = ["sm --from", "counters --from", "counters --csv --from", "counters --json --from",
                 "counters --prometheus --from"]


def add_counters(source: Path, target: Path) -> None:
    """OpenSM takes a quarter of an hour on this fabric, so a small one lends its counters."""
    with fattree(4, 2) as small:
        model = json.loads(small.ours("snapshot", "-", wire=False).out)

    def counters(record: dict[str, dict[str, str]]) -> dict[str, str]:
        return {key: value for key, value in record.get("attributes", {}).items()
                if key.startswith(PMA_CLASS)}

    host = next(node for node in model["nodes"] if node["type"] == "adapter")
    snapshot = json.loads(source.read_text())
    snapshot["parts"] += ["sms", "counters", "traffic"]
    for node in snapshot["nodes"]:
        node["attributes"] |= counters(host)
        for port in node["ports"]:
            port["attributes"] |= counters(host["ports"][0])
    target.write_text(json.dumps(snapshot))


def prepare(fabric: Fabric) -> None:
    text = fabric.topology.read_text()
    (fabric.folder / "text").write_text(text)
    (fabric.folder / "nameless").write_text(
        re.sub(r'# "(?!node0000 )[^"]+"', '# "Mellanox Technologies"', text))
    plan = fabric.ours("export", "plan", "--from", "text", wire=False).out
    (fabric.folder / "plan.csv").write_text(re.sub(r",(0x\w+|[AZ]-GUID)", "", plan))
    fabric.ours("snapshot", "--links-only", "snapshot", wire=False)
    add_counters(fabric.folder / "snapshot", fabric.folder / "full")


def measure(report: Report, fabric: Fabric, what: str, lines: list[str], limit: float = 3) -> None:
    all_series = report.measure({
        line: partial(fabric.ours, *line.split(), wire=False,
                      status=FOUND if re.match(r"(check|sm) .*(snapshot|full)", line) else 0)
        for line in lines}, runs=3)
    report.at_most(f"the slowest {what}", max(series.seconds for series in all_series), limit, " s")


def run(report: Report) -> None:
    with fattree(64, 40, "--no-sm") as fabric:
        prepare(fabric)
        measure(report, fabric, "on ibnetdiscover text",
                [f"{command} text" for command in COMMANDS]
                + ["cabling --plan plan.csv --from nameless"])
        measure(report, fabric, "on a snapshot of the links",
                [f"{command} snapshot" for command in COMMANDS])
        measure(report, fabric, "on a snapshot with every port's counters",
                [f"{command} full" for command in COMMANDS + NEED_COUNTERS], limit=5)
