"""discovery with loss, silent hosts and slow switches, with a wire's delays"""
from bench.report import Report
from bench.rig import fattree, same_lines


def run(report: Report) -> None:
    with fattree(32, 8) as fabric:
        healthy, lossy = report.measure({
            "fattree 32 8": lambda: fabric.ours("ibnetdiscover"),
            "1% of MADs lost":
                lambda: fabric.ours("ibnetdiscover", settings={"MADWIRE_LOSS": "0.01"}),
        }, runs=3)
        report.target("whole", all(same_lines(run, healthy.runs[0]) for run in lossy.runs))
        report.at_most("time", lossy.seconds, 5, " s")
        report.gentle(lossy)

        for host in range(100, 2001, 100):
            fabric.control("silent", f"H-{host}")
        silent, _ = report.measure({
            "20 silent hosts": lambda: fabric.ours("ibnetdiscover"),
            "20 silent hosts, Debian's": lambda: fabric.debian("ibnetdiscover"),
        }, runs=1)
        hosts = silent.runs[0].out.count("\ncaguid=")
        report.target("finds the other 2,028", hosts == 2028, str(hosts))
        report.at_most("time added", silent.seconds - healthy.seconds, 4, " s")
        report.gentle(silent)

    with fattree(4, 4) as fabric:
        usual, slow = report.measure({
            "fattree 4 4": lambda: fabric.ours("ibnetdiscover"),
            "a round trip of 120 ms":
                lambda: fabric.ours("ibnetdiscover", settings={"MADWIRE_RTT_US": "120000"}),
        }, runs=1)
    report.target("whole", same_lines(slow.runs[0], usual.runs[0]))
    report.at_most("times its usual MADs", slow.most("mads") / usual.most("mads"), 1.25)
