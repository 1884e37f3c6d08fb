"""a site file with a line for each of 2,048 hosts, and for ten times as many"""
from functools import partial

from bench.report import Report
from bench.rig import fattree


def run(report: Report) -> None:
    sizes = {"usual": 2048, "tenfold": 20480}
    with fattree(4, 2, "--no-sm") as fabric:
        for size, hosts in sizes.items():
            (fabric.folder / size).write_text("".join(
                f"expect-ports = gpu{host}=8\nignore = link-errors:gpu{host}\n" for host in range(hosts)))
        usual, tenfold = report.measure({
            f"local --site, {size}": partial(fabric.ours, "local", "--site", size, wire=False, status=None)
            for size in sizes})
        report.target("the file is obeyed", "expect-ports, ignore." in tenfold.runs[0].out)
        report.at_most("times as long", tenfold.seconds / usual.seconds, 20)
