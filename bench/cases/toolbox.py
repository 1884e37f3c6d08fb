"""ibqueryerrors and dump_fts on fattree 32 8 (2,048 hosts), with a wire's delays"""
from bench.report import Report
from bench.rig import Fabric, Run, fattree

# Debian's dump_fts leaves out a table's last LID if that is a multiple of 64, as it is here.
LAST_LID = "0x0940 "


def lines(run: Run) -> list[str]:
    return sorted(line for line in run.out.splitlines()
                  if not line.startswith(LAST_LID) and "lids dumped" not in line)


def compare(report: Report, fabric: Fabric, tool: str) -> None:
    ours, theirs = report.measure({
        f"fabricmap {tool}": lambda: fabric.ours(tool),
        f"Debian's {tool}": lambda: fabric.debian(tool),
    })
    report.target("the same lines", lines(ours.runs[0]) == lines(theirs.runs[0]))
    report.faster(ours, theirs, 4)
    report.gentle(ours)


def run(report: Report) -> None:
    with fattree(32, 8) as fabric:
        compare(report, fabric, "ibqueryerrors")
        compare(report, fabric, "dump_fts")
