"""local as a prolog, on a copy of sysfs with 8 adapters"""
import subprocess
import tempfile
import time
from pathlib import Path

from bench.report import Report
from bench.rig import FABRICMAP, Run

ADAPTERS = 8
GID_SLOTS = 8
COUNTERS = ["symbol_error", "link_error_recovery", "link_downed", "port_rcv_errors", "port_xmit_discards",
            "port_rcv_remote_physical_errors", "port_xmit_constraint_errors", "port_rcv_constraint_errors",
            "local_link_integrity_errors", "excessive_buffer_overrun_errors", "VL15_dropped"]


def write_port(folder: Path, number: int) -> None:
    files = {"link_layer": "InfiniBand", "state": "4: ACTIVE", "phys_state": "5: LinkUp", "lid": hex(number + 1),
             "rate": "400 Gb/sec (4X NDR)", "sm_lid": "0x1", "cap_mask": "0xa751e848",
             **{f"gids/{slot}": "fe80::" for slot in range(1, GID_SLOTS)}, "gids/0": f"fe80::200:0:1:{number}",
             **{f"counters/{name}": "0" for name in COUNTERS}}
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text + "\n")


def prolog(sysfs: Path) -> Run:
    started = time.perf_counter()
    out = subprocess.run([FABRICMAP, "local", f"--sysfs={sysfs}", f"--expect-ports={ADAPTERS}", "--expect=4xNDR",
                          f"--state={sysfs}/state"],
                         stdout=subprocess.PIPE, text=True, check=False).stdout
    return Run(time.perf_counter() - started, 0, out, {})


def run(report: Report) -> None:
    with tempfile.TemporaryDirectory() as name:
        sysfs = Path(name)
        ports = [sysfs / f"class/infiniband/mlx5_{number}/ports/1" for number in range(ADAPTERS)]
        for number, port in enumerate(ports):
            write_port(port, number)
        [series] = report.measure({"fabricmap local --state": lambda: prolog(sysfs)}, runs=21)
        (ports[-1] / "counters/link_downed").write_text("1\n")
        report.target("it passes the host, and then finds the link that went down",
                      all("No problems found" in run.out for run in series.runs)
                      and "error link-flapping: mlx5_7:1" in prolog(sysfs).out)
    report.at_most("one run", series.seconds * 1000, 50, " ms")
