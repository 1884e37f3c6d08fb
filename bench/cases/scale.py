"""ibnetdiscover on fattree 64 40 (40,960 hosts), in plain ibsim"""
from bench.report import Report
from bench.rig import fattree, same_lines


def run(report: Report) -> None:
    with fattree(64, 40, "--no-sm") as fabric:
        [ours] = report.measure({"fabricmap": lambda: fabric.ours("ibnetdiscover", wire=False)}, 3)
        [theirs] = report.measure({"Debian's": lambda: fabric.debian("ibnetdiscover", wire=False)}, 1)
    report.target("the same lines", same_lines(ours.runs[0], theirs.runs[0]))
    report.faster(ours, theirs, 8)
    report.at_most("memory", max(run.megabytes for run in ours.runs), 80, " MB")
