"""Checking fattree 64 40 (40,960 hosts) against a plan, with and without names"""
import re

from bench.report import Report
from bench.rig import fattree


def run(report: Report) -> None:
    with fattree(64, 40, "--no-sm") as fabric:
        topology = str(fabric.topology)
        exported = fabric.ours("export", "plan", "--from", topology, wire=False).out
        without_guids = re.sub(r",(0x\w+|[AZ]-GUID)", "", exported)
        (fabric.folder / "plan.csv").write_text(without_guids)
        (fabric.folder / "new.topo").write_text(re.sub(
            r'# "(?!node0000 )[^"]+"', '# "Mellanox Technologies"', fabric.topology.read_text()))
        command = ("cabling", "--plan", "plan.csv", "--from")
        named, nameless = report.measure({
            "by name": lambda: fabric.ours(*command, topology, wire=False),
            "by position, from one host": lambda: fabric.ours(*command, "new.topo", wire=False),
        })
    report.at_most("by name", named.seconds, 3, " s")
    report.at_most("by position", nameless.seconds, 3, " s")
