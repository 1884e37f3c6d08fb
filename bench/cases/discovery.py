"""ibnetdiscover on fattree 32 8 (2,048 hosts), with a wire's delays"""
from bench.report import Report
from bench.rig import fattree, same_lines


def run(report: Report) -> None:
    with fattree(32, 8) as fabric:
        ours, theirs = report.measure({
            "fabricmap": lambda: fabric.ours("ibnetdiscover"),
            "Debian's": lambda: fabric.debian("ibnetdiscover"),
        })
    report.target("the same lines", same_lines(ours.runs[0], theirs.runs[0]))
    report.faster(ours, theirs, 4.2)
    report.at_most("share of its MADs", 100 * ours.most("mads") / theirs.most("mads"), 88, "%")
    report.gentle(ours)
