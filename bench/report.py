"""Alternating runs, their medians, and targets."""
import statistics
from dataclasses import dataclass
from typing import Callable

from bench.rig import Run


@dataclass
class Series:
    runs: list[Run]

    @property
    def seconds(self) -> float:
        return statistics.median(run.seconds for run in self.runs)

    def most(self, count: str) -> int:
        """The highest value of one of madwire's counts, such as mads, sets or peak_smp."""
        return max(run.counts[count] for run in self.runs)


class Report:
    def __init__(self, runs: int) -> None:
        self.runs = runs
        self.met = 0
        self.missed = 0

    def measure(self, commands: dict[str, Callable[[], Run]], runs: int = 0) -> list[Series]:
        """Runs the commands in turn, so that noise falls on all alike, and prints each median."""
        rounds = [[run() for run in commands.values()] for _ in range(runs or self.runs)]
        all_series = [Series(list(column)) for column in zip(*rounds)]
        for name, series in zip(commands, all_series):
            times = [run.seconds for run in series.runs]
            mads = f", {series.most('mads')} MADs" if series.runs[0].counts else ""
            print(f"  {name}: {series.seconds:.2f} s ({min(times):.2f} to {max(times):.2f}){mads}",
                  flush=True)
        return all_series

    def target(self, what: str, holds: bool, measured: str = "") -> None:
        self.met += holds
        self.missed += not holds
        print(f"  {'ok    ' if holds else 'MISSED'} {what}{': ' if measured else ''}{measured}",
              flush=True)

    def at_least(self, what: str, value: float, limit: float, unit: str = "") -> None:
        self.target(f"{what}, at least {limit:g}{unit}", value >= limit, f"{value:.3g}{unit}")

    def at_most(self, what: str, value: float, limit: float, unit: str = "") -> None:
        self.target(f"{what}, at most {limit:g}{unit}", value <= limit, f"{value:.3g}{unit}")

    def faster(self, ours: Series, theirs: Series, times: float) -> None:
        self.at_least("times as fast", theirs.seconds / ours.seconds, times)

    def gentle(self, ours: Series) -> None:
        """The limits that hold for every command that only reads."""
        seen = [ours.most(count) for count in ("peak_smp", "peak_smp_per_node", "sets")]
        self.target("at most 8 SMPs in flight, 2 per node, no Set",
                    seen[0] <= 8 and seen[1] <= 2 and seen[2] == 0, ", ".join(map(str, seen)))
