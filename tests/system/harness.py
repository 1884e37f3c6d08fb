"""Runs the built fabricmap and Debian's tools, alone or on a simulated fabric."""
import json
import os
import re
import select
import subprocess
import tempfile
import time
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("FABRICMAP_BUILD", ROOT / "build")).resolve()
FABRICMAP = BUILD / "bin" / "fabricmap"
TOPOLOGIES = ROOT / "sim-topologies"
TIMEOUT = 120

# No program that a test starts may obey the site file of the machine.
os.environ["FABRICMAP_SITE"] = ""

SANITIZER_REPORT = re.compile(r"==\d+==\s*(ERROR|WARNING): \w+Sanitizer|: runtime error: ")


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def decode(data):
    return data.decode(errors="surrogateescape")


def assert_no_sanitizer_report(text):
    assert not SANITIZER_REPORT.search(text), text


def environment(base, changes):
    """A value of None removes the variable."""
    merged = {**base, **(changes or {})}
    return {name: str(value) for name, value in merged.items() if value is not None}


def run(argv, input=None, env=None, timeout=TIMEOUT, base=os.environ, **options):
    """env is added to the environment. Other options are those of subprocess.run."""
    if isinstance(input, str):
        input = input.encode(errors="surrogateescape")
    if "stdin" not in options:
        options["input"] = input or b""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    done = subprocess.run([str(word) for word in argv], env=environment(base, env),
                          timeout=timeout, **options)
    result = Result(done.returncode, decode(done.stdout or b""), decode(done.stderr or b""))
    assert_no_sanitizer_report(result.err)
    return result


def fabricmap(*args, **options):
    return run([FABRICMAP, *args], **options)


def eventually(probe):
    deadline = time.monotonic() + TIMEOUT
    while not (result := probe()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return result


@lru_cache
def fattree(radix, pods):
    result = run([TOPOLOGIES / "fattree", radix, pods])
    assert result.status == 0, result.err
    return result.out


class Sim:
    """`fabricmap sim OPTIONS` on a path or on topology text, for the length of a with block.

    Its methods take the options of run(), and also at=NODE to attach elsewhere, and
    preload=NAME or [NAMES] to put libraries from tests/preload before ibsim's.
    """

    def __init__(self, topology, *options):
        self.topology = topology
        self.options = [str(option) for option in options]

    def __enter__(self):
        self._stderr = tempfile.TemporaryFile()
        is_text = isinstance(self.topology, str) and "\n" in self.topology
        with tempfile.NamedTemporaryFile(suffix=".topo") as file:
            if is_text:
                file.write(self.topology.encode(errors="surrogateescape"))
                file.flush()
            self.process = subprocess.Popen(
                [FABRICMAP, "sim", *self.options, file.name if is_text else self.topology, "--",
                 "sh", "-c", r"env -0; printf 'HARNESS_READY\0'; exec cat >/dev/null"],
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._stderr)
            try:
                self.env = self._read_environment()
            except BaseException:
                self.process.terminate()
                self._finish()
                raise
        return self

    def _read_environment(self):
        data = b""
        while not re.search(rb"(^|\0)HARNESS_READY\0$", data):
            assert select.select([self.process.stdout], [], [], TIMEOUT)[0], "no simulator in time"
            block = os.read(self.process.stdout.fileno(), 65536)
            assert block, self.err
            data += block
        return dict(entry.split("=", 1) for entry in decode(data).split("\0") if "=" in entry)

    def _finish(self):
        self.process.stdin.close()
        self.process.stdout.close()
        try:
            return self.process.wait(TIMEOUT)
        finally:
            self.process.kill()

    def __exit__(self, failure, *_):
        status = self._finish()
        with self._stderr:
            assert_no_sanitizer_report(self.err)
            assert failure or status == 0, self.err

    @property
    def err(self):
        """What `fabricmap sim` itself has said so far."""
        return decode(os.pread(self._stderr.fileno(), 1 << 20, 0))

    def _prepare(self, argv, at, preload):
        names = [preload] if isinstance(preload, str) else preload
        libraries = [str(BUILD / "tests" / "preload" / f"{name}.so") for name in names]
        base = {**self.env, "LD_PRELOAD": ":".join([*libraries, self.env["LD_PRELOAD"]])}
        prefix = [FABRICMAP, "sim", "run", at, "--"] if at else []
        return [str(word) for word in [*prefix, *argv]], base

    def run(self, argv, at=None, preload=(), **options):
        argv, base = self._prepare(argv, at, preload)
        return run(argv, base=base, **options)

    def popen(self, argv, at=None, preload=(), env=None, **options):
        """A subprocess.Popen with text pipes, which the caller ends."""
        argv, base = self._prepare(argv, at, preload)
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
        return subprocess.Popen(argv, env=environment(base, env), **options)

    def fabricmap(self, *args, **options):
        return self.run([FABRICMAP, *args], **options)

    def debian(self, tool, *args, **options):
        return self.run([Path("/usr/sbin") / tool, *args], **options)

    def control(self, *action):
        result = self.fabricmap("sim", *action)
        assert result.status == 0, result.err
        return result
