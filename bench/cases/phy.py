"""check --phy on fattree 32 8 (12,288 ports), beside ibqueryerrors and mstlink, with a wire's delays"""
import json

from bench.report import Report
from bench.rig import MADWIRE, ROOT, Fabric, Run, fattree

FOUND = 1
LEAF, PORT = "leaf07-15", "20"
PORTS = 12288


def mstlink(fabric: Fabric) -> Run:
    """The module and the errors of one port."""
    links = json.loads(fabric.ours("links", f"{LEAF} port {PORT}", "--json", wire=False).out)
    lid = links["links"][0]["ports"][0]["lid"]
    preload = f"{MADWIRE.with_name('mstflint_tables.so')}:{fabric.on_wire()['LD_PRELOAD']}"
    return fabric.run([str(ROOT / "build/mstflint/bin/mstlink"), "-d", f"lid-{lid}", "-p", PORT, "-m", "-c"],
                      settings={"LD_PRELOAD": preload})


def register_reads(fabric: Fabric) -> int:
    log = fabric.run(["sh", "-c", "fabricmap check --phy --debug 2>&1"], wire=False, status=FOUND).out
    return log.count("Get MlnxRegister[")


def run(report: Report) -> None:
    with fattree(32, 8) as fabric:
        fabric.control("set-light", LEAF, PORT, "lane=2", "rx=-15")
        ours, theirs = report.measure({
            "fabricmap check --phy": lambda: fabric.ours("check", "--phy", status=FOUND),
            "ibqueryerrors": lambda: fabric.debian("ibqueryerrors"),
        })
        report.measure({
            "fabricmap phy, both ends of one link": lambda: fabric.ours("phy", LEAF, PORT),
            "mstlink -m -c, one port": lambda: mstlink(fabric),
        })
        ports = json.loads(fabric.ours("phy", "--json", wire=False).out)["ports"]
        reads = register_reads(fabric)
    covered = sum(port["module"] is not None and port["raw_ber"] is not None for port in ports)
    report.target("finds the one weak lane",
                  all("1 warning, 1 note.\n" in run.out and f"{LEAF} port {PORT} receives" in run.out
                      and "Not checked" not in run.out for run in ours.runs))
    report.target(f"covers {PORTS:,} ports", covered == PORTS, str(covered))
    report.at_most("register reads a port", reads / PORTS, 8)
    report.faster(ours, theirs, 1)
    report.gentle(ours)
