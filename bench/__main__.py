import argparse
import importlib
import pkgutil
import sys

from bench import cases
from bench.report import Report


def main() -> int:
    modules = {
        found.name: importlib.import_module(f"bench.cases.{found.name}")
        for found in pkgutil.iter_modules(cases.__path__)
    }
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description="Measures fabricmap beside the rdma-core tools; exits 1 if a target is missed.",
        epilog="cases:\n" + "\n".join(f"  {name:12} {m.__doc__}" for name, m in modules.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("case", nargs="*", help="which to run; all by default")
    parser.add_argument("--runs", type=int, default=5, help="runs of each command (5)")
    arguments = parser.parse_args()
    for name in set(arguments.case) - set(modules):
        parser.error(f"no case is called {name}")

    report = Report(arguments.runs)
    print("Simulated fabrics. A wire's delays are a model: see tests/preload/madwire.c.")
    for name in arguments.case or modules:
        print(f"\n{name}: {modules[name].__doc__}", flush=True)
        modules[name].run(report)
    print(f"\n{report.met} targets met, {report.missed} missed")
    return 1 if report.missed else 0


sys.exit(main())
