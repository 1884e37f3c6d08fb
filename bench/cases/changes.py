"""a cable that is pulled while cabling scans fattree 32 8, with a wire's delays"""
from bench.report import Report
from bench.rig import FABRICMAP, fattree

# The MAD before which it is pulled, and the cable: on the way to most nodes, to a pod, to a host.
PULLS = [(100, "leaf00-00 17"), (10000, "spine00-00 17"), (20000, "leaf00-00 17"),
         (20000, "leaf07-15 16")]


def run(report: Report) -> None:
    with fattree(32, 8, "--no-sm") as fabric:
        command = "cabling", "--plan", str(fabric.topology)
        before = fabric.ours(*command)
        for moment, cable in PULLS:
            pull = {"MADWIRE_AT": str(moment), "MADWIRE_DO": f"{FABRICMAP} sim unplug {cable}"}
            [during] = report.measure({
                f"{cable} at MAD {moment}": lambda: fabric.ours(*command, status=None, settings=pull)
            }, runs=1)
            after = fabric.ours(*command, status=1)
            fabric.control("plug", *cable.split())
            report.target("true of the fabric before or after",
                          during.runs[0].out in (before.out, after.out))
            report.at_most("time added", during.seconds - after.seconds, 5, " s")
