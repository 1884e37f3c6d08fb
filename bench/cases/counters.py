"""all counters of fattree 32 8 as metrics, in one run and from the exporter, with a wire's delays"""
import contextlib
import gzip
import re
import subprocess
import time
import urllib.request
from typing import Iterator

from bench.report import Report, Series
from bench.rig import FABRICMAP, Fabric, Run, fattree, wire_counts

THEIRS = "ibqueryerrors --counters --skip-sl --load-cache"
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def samples(run: Run, pattern: str) -> list[str]:
    return re.findall(rf"^{pattern}.* (\S+)$", run.out, re.MULTILINE)


def scrape(url: str) -> Run:
    """Timed from the request to the last byte of the compressed reply."""
    # The exporter lets the fabric rest after a sweep, for up to a second.
    time.sleep(1)
    started = time.perf_counter()
    with DIRECT.open(urllib.request.Request(url, headers={"Accept-Encoding": "gzip"})) as reply:
        body = reply.read()
    run = Run(time.perf_counter() - started, 0, gzip.decompress(body).decode(), {})
    run.counts = {name: int(samples(run, f"fabricmap_sweep_{name}")[0])
                  for name in ("mads", "smps")}
    return run


@contextlib.contextmanager
def exporter(report: Report, fabric: Fabric) -> Iterator[str]:
    """Gives its URL, once it has discovered the fabric and found which links are idle."""
    with subprocess.Popen([FABRICMAP, "counters", "--listen", "0", "--rediscover", "3600"],
                          env=fabric.on_wire(), stderr=subprocess.PIPE, text=True) as server:
        assert server.stderr
        try:
            url = re.findall(r"http://\S+", server.stderr.readline())[0]
            smps = [scrape(url).counts["smps"] for _ in range(3)]
            print(f"  SMPs of the first three scrapes: {smps}")
            yield url
        finally:
            server.terminate()
        report.gentle(Series([Run(0, 0, "", wire_counts(server.stderr.read()))]))


def check_coverage(report: Report, ours: Series) -> None:
    ports = min(len(samples(run, r"infiniband_\w+_symbol_error_total\{")) for run in ours.runs)
    report.target("covers 12,288 ports", ports == 12288, str(ports))


def check_changes(report: Report, fabric: Fabric, url: str) -> None:
    # The SM would route round the one, and take back the other.
    fabric.control("stop-sm")
    fabric.control("unplug", "spine04-03", "32")
    down = samples(scrape(url), r"fabricmap_link_up\{").count("0")
    report.target("a pulled cable shows in the next scrape", down == 1)
    fabric.control("set-lid", "node0100 mlx5_0", "3000")
    moved = samples(scrape(url), r'infiniband_hca_info\{.*hca="node0100 .*lid="3000"')
    report.target("a moved LID shows in the next scrape", moved == ["1"])


def run(report: Report) -> None:
    with fattree(32, 8) as fabric:
        saved = fabric.debian("ibnetdiscover", "--cache", "cache", wire=False)
        (fabric.folder / "saved.topo").write_text(saved.out)
        with exporter(report, fabric) as url:
            once, steady, theirs = report.measure({
                "fabricmap counters --prometheus --topology":
                    lambda: fabric.ours("counters", "--prometheus", "--topology", "saved.topo"),
                "a steady scrape, in gzip": lambda: scrape(url),
                THEIRS: lambda: fabric.debian(*THEIRS.split(), "cache"),
            })
            print("  One run:")
            check_coverage(report, once)
            report.faster(once, theirs, 5)
            report.gentle(once)
            print("  The exporter:")
            check_coverage(report, steady)
            report.faster(steady, theirs, 8)
            report.target("at most 2,600 SMPs", steady.most("smps") <= 2600, str(steady.most("smps")))
            check_changes(report, fabric, url)
