"""bw beside ib_write_bw, on Soft-RoCE in an emulated guest: only the ratio means anything"""
import statistics

from bench.report import Report
from tests.softroce.guest import Guest

# Messages for about two seconds. Both tools get the same flags and the same path.
MESSAGES = {64: 40000, 65536: 2000}
TOOLS = {"fabricmap bw": "fabricmap bw --perftest", "ib_write_bw": "ib_write_bw"}


def megabits(guest: Guest, tool: str, size: int) -> float:
    flags = f"-d rxe0 -x 1 -F -s {size} -n {MESSAGES[size]}"
    # perftest times by the processor's clock, and under emulation now and then gives no rate.
    for _ in range(5):
        result = guest.run(f"{tool} {flags} >&2 & await_listener\n{tool} {flags} 10.0.0.1")
        rows = [line.split() for line in result.out.splitlines() if line.startswith(f" {size} ")]
        if result.status == 0 and rows and 0 < float(rows[0][4]) < float("inf"):
            # The message rate is the column with the most digits.
            return float(rows[0][4]) * size * 8
        if tool != "ib_write_bw":
            break
        print("  ib_write_bw gave no rate, and is run again", flush=True)
    raise RuntimeError(f"{tool} failed:\n{result.out}{result.err}")


def compare(report: Report, guest: Guest, size: int) -> None:
    # Runs differ far more than those of the other cases, so there are more of them.
    rounds = [[megabits(guest, tool, size) for tool in TOOLS.values()]
              for _ in range(2 * report.runs + 1)]
    medians = []
    for name, rates in zip(TOOLS, zip(*rounds)):
        medians.append(statistics.median(rates))
        print(f"  {name}, {size} bytes: {medians[-1]:.1f} Mb/s "
              f"({min(rates):.1f} to {max(rates):.1f} in {len(rates)} runs)", flush=True)
    report.at_least(f"share of ib_write_bw's median at {size} bytes", medians[0] / medians[1], 0.95)


def run(report: Report) -> None:
    with Guest() as guest:
        for size in MESSAGES:
            compare(report, guest, size)
