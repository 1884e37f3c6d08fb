"""Runs inside the guest: a line of JSON in asks for a shell script, and a line out answers."""

import json
import os
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

# A script writes to it to leave its preparations out of its time.
STOPWATCH = Path("/run/stopwatch")


def run(script: str, seconds: float, path: str) -> dict[str, object]:
    STOPWATCH.touch()
    with open("/run/out", "w+") as out, open("/run/err", "w+") as err:
        shell = subprocess.Popen(["/bin/bash", "-c", script], stdin=subprocess.DEVNULL, stdout=out,
                                 stderr=err, cwd="/run", env={"PATH": path, "FABRICMAP_SITE": ""},
                                 start_new_session=True)
        with suppress(subprocess.TimeoutExpired):
            shell.wait(seconds)
        # Nothing that a script started outlives it.
        with suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)
    return {"status": shell.wait(), "seconds": time.time() - STOPWATCH.stat().st_mtime,
            "out": Path("/run/out").read_text(errors="replace"),
            "err": Path("/run/err").read_text(errors="replace")}


def main() -> None:
    while not (ports := list(Path("/dev").glob("vport*"))):
        time.sleep(0.05)
    port = os.open(ports[0], os.O_RDWR)
    with open(port) as requests, open(port, "w", closefd=False) as answers:
        for line in requests:
            print(json.dumps(run(**json.loads(line))), file=answers, flush=True)


main()
