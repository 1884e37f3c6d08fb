"""all counters of fattree 32 8 as metrics, from a saved topology, with a wire's delays"""
import re

from bench.report import Report
from bench.rig import fattree


def run(report: Report) -> None:
    with fattree(32, 8) as fabric:
        saved = fabric.debian("ibnetdiscover", "--cache", "cache", wire=False)
        (fabric.folder / "saved.topo").write_text(saved.out)
        ours, theirs = report.measure({
            "fabricmap counters --prometheus --topology":
                lambda: fabric.ours("counters", "--prometheus", "--topology", "saved.topo"),
            "ibqueryerrors --counters --skip-sl --load-cache":
                lambda: fabric.debian("ibqueryerrors", "--counters", "--skip-sl",
                                      "--load-cache", "cache"),
        })
    ports = len(re.findall(r"^infiniband_\w+_symbol_error_total\{", ours.runs[0].out, re.MULTILINE))
    report.target("covers 12,288 ports", ports == 12288, str(ports))
    report.faster(ours, theirs, 10)
    report.gentle(ours)
