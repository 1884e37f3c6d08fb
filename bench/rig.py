"""A simulated fabric, and timed runs of commands on it."""
import contextlib
import os
import re
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Optional, Sequence

ROOT = Path(__file__).resolve().parent.parent
FABRICMAP = str(ROOT / "build/bin/fabricmap")
MADWIRE = ROOT / "build/tests/preload/madwire.so"

# The site file of the machine is about another fabric.
os.environ["FABRICMAP_SITE"] = ""


class Crashed(RuntimeError):
    pass


@dataclass
class Run:
    seconds: float
    megabytes: float  # peak resident memory
    out: str
    counts: dict[str, int]  # madwire's; empty without it


def wire_counts(errors: str) -> dict[str, int]:
    line = "".join(re.findall(r"^madwire: .*", errors, re.MULTILINE)[-1:])
    return {name: int(value) for name, value in re.findall(r"(\w+)=(\d+) ", line)}


@dataclass
class Fabric:
    folder: Path  # for files that a case makes
    topology: Path
    environment: dict[str, str]

    def on_wire(self) -> dict[str, str]:
        """The environment in which a program meets a wire's delays."""
        return self.environment | {"LD_PRELOAD": f"{MADWIRE}:{self.environment['LD_PRELOAD']}"}

    def run(self, argv: Sequence[str], wire: bool = True, status: Optional[int] = 0,
            settings: Optional[dict[str, str]] = None) -> Run:
        """Fails unless the command exits with `status`, if any: a failed run is often a fast one."""
        environment = (self.on_wire() if wire else self.environment) | (settings or {})
        memory, output = self.folder / "memory", self.folder / "output"
        # A child of this process would count this process's memory as its own.
        timed = ["/usr/bin/time", "--quiet", "--format=%M", f"--output={memory}",
                 "env", f"LD_PRELOAD={environment.pop('LD_PRELOAD')}", *argv]
        with output.open("w") as stream:
            started = time.perf_counter()
            result = subprocess.run(timed, env=environment, cwd=self.folder, stdout=stream,
                                    stderr=subprocess.PIPE, text=True, check=False)
            seconds = time.perf_counter() - started
        if result.returncode == 128 + signal.SIGSEGV:
            raise Crashed(f"{argv} crashed")
        if status not in (None, result.returncode):
            raise RuntimeError(f"{argv} exited with {result.returncode}:\n{result.stderr[-2000:]}")
        counts = wire_counts(result.stderr)
        return Run(seconds, int(memory.read_text()) * 1024 / 1e6, output.read_text(), counts)

    def ours(self, *arguments: str, wire: bool = True, status: Optional[int] = 0,
             settings: Optional[dict[str, str]] = None) -> Run:
        return self.run([FABRICMAP, *arguments], wire, status, settings)

    def debian(self, name: str, *arguments: str, wire: bool = True, status: int = 0,
               settings: Optional[dict[str, str]] = None) -> Run:
        argv = [f"/usr/sbin/{name}", *arguments]
        try:
            return self.run(argv, wire, status, settings)
        except Crashed:
            # On ibsim, its ibqueryerrors does so now and then.
            print(f"  Debian's {name} crashed, and is run again", flush=True)
            return self.run(argv, wire, status, settings)

    def control(self, *arguments: str) -> None:
        """Runs a subcommand of `fabricmap sim`."""
        self.ours("sim", *arguments, wire=False)


@contextlib.contextmanager
def fattree(radix: int, pods: int, *options: str) -> Iterator[Fabric]:
    """Serves a generated fat tree; the options are those of `fabricmap sim`."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        topology = folder / "fattree.topo"
        topology.write_bytes(subprocess.check_output(
            [ROOT / "sim-topologies/fattree", str(radix), str(pods)]))
        serve = [FABRICMAP, "sim", *options, str(topology), "--",
                 "sh", "-c", "env -0; echo; read -r _ || true"]
        with subprocess.Popen(serve, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as simulator:
            assert simulator.stdout
            printed = b""
            while not printed.endswith(b"\0\n"):
                line = simulator.stdout.readline()
                if not line:
                    raise RuntimeError("the simulator did not start")
                printed += line
            pairs = (os.fsdecode(entry).partition("=") for entry in printed[:-2].split(b"\0"))
            yield Fabric(folder, topology, {key: value for key, _, value in pairs})


def same_lines(a: Run, b: Run) -> bool:
    """Whether two maps agree, apart from the order of their records and the time in their heads."""
    def lines(run: Run) -> list[str]:
        return sorted(line for line in run.out.splitlines() if "generated on" not in line)
    return lines(a) == lines(b)
