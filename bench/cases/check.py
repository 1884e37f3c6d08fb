"""check on fattree 32 8 (2,048 hosts), beside ibqueryerrors, with a wire's delays"""
from bench.report import Report
from bench.rig import fattree

# ibqueryerrors exits with 1 when it finds errors, as check does.
FOUND = 1


def run(report: Report) -> None:
    with fattree(32, 8) as fabric:
        fabric.control("set-counter", "leaf07-15", "16", "SymbolErrorCounter=500")
        ours, theirs = report.measure({
            "fabricmap check": lambda: fabric.ours("check", status=FOUND),
            "ibqueryerrors": lambda: fabric.debian("ibqueryerrors", status=FOUND),
        })
    report.target("both find the one bad link",
                  all("1 warning, 1 note.\n" in run.out and "leaf07-15 port 16" in run.out
                      for run in ours.runs)
                  and all("SymbolErrorCounter == 500" in run.out for run in theirs.runs))
    report.faster(ours, theirs, 5.5)
    report.gentle(ours)
