"""ibqueryerrors and dump_fts on fattree 32 8 (2,048 hosts), with a wire's delays"""
from bench.report import Report
from bench.rig import Fabric, fattree, same_lines


def compare(report: Report, fabric: Fabric, tool: str) -> None:
    ours, theirs = report.measure({
        f"fabricmap {tool}": lambda: fabric.ours(tool),
        f"Debian's {tool}": lambda: fabric.debian(tool),
    })
    report.target("the same lines", same_lines(ours.runs[0], theirs.runs[0]))
    report.faster(ours, theirs, 4)
    report.gentle(ours)


def run(report: Report) -> None:
    with fattree(32, 8) as fabric:
        compare(report, fabric, "ibqueryerrors")
        compare(report, fabric, "dump_fts")
