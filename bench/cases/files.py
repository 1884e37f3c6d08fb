"""Reading saved fabrics of fattree 64 40 (40,960 hosts)"""
from bench.report import Report
from bench.rig import fattree


def run(report: Report) -> None:
    with fattree(64, 40, "--no-sm") as fabric:
        fabric.ours("snapshot", "--links-only", "fabric.json", wire=False)
        topology = str(fabric.topology)
        text, snapshot, _ = report.measure({
            "topology text": lambda: fabric.ours("links", "1", "--from", topology, wire=False),
            "snapshot": lambda: fabric.ours("links", "1", "--from", "fabric.json", wire=False),
            "diff of the two": lambda: fabric.ours("diff", topology, "fabric.json", wire=False),
        })
    report.at_most("topology text", text.seconds, 1, " s")
    report.at_most("snapshot", snapshot.seconds, 2, " s")
