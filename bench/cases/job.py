"""check --job for 64 of the 2,048 hosts of fattree 32 8, beside check --routes, with a wire's delays"""
from bench.report import Report
from bench.rig import fattree

FOUND = 1
# The tree has 256 machines of 8 adapters, so these jobs have 512 of its 2,048 adapters.
TOGETHER = "node[0000-0063]"
SCATTERED = "node[" + ",".join(f"{number:04}" for number in range(0, 256, 4)) + "]"


def run(report: Report) -> None:
    with fattree(32, 8) as fabric:
        fabric.control("set-counter", "leaf00-00", "17", "SymbolErrorCounter=500")
        fabric.control("set-counter", "leaf07-15", "16", "SymbolErrorCounter=500")
        together, scattered, routes = report.measure({
            "check --job, hosts together": lambda: fabric.ours("check", "--job", TOGETHER, status=FOUND),
            "check --job, hosts scattered": lambda: fabric.ours("check", "--job", SCATTERED, status=FOUND),
            "check --routes": lambda: fabric.ours("check", "--routes", status=FOUND),
        })
    report.target("the jobs have the fault on their paths, and not the other",
                  all("leaf00-00 port 17" in run.out and "leaf07-15 port 16" not in run.out
                      for run in together.runs + scattered.runs))
    report.at_most("time of hosts together, over that of --routes", together.seconds / routes.seconds, 1)
    report.at_most("time of hosts scattered, over that of --routes", scattered.seconds / routes.seconds, 1)
    report.gentle(scattered)
