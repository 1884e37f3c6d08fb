"""A QEMU guest with Soft-RoCE. It has no network card, so its addresses exist only inside it."""

import json
import os
import select
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import kernel

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ.get("FABRICMAP_BUILD", HERE.parents[1] / "build")).resolve()
BOOT_SECONDS = 180
# With norandmaps, QEMU translates each library once and not for every process.
KERNEL_OPTIONS = ("console=ttyS0 quiet panic=-1 tsc=reliable norandmaps mitigations=off "
                  "init_on_alloc=0 cryptomgr.notests")


@dataclass
class Result:
    status: int
    out: str
    err: str
    seconds: float

    @property
    def json(self) -> Any:
        return json.loads(self.out)


class Guest:
    """Sees the host's files read-only, and has the devices that network.sh makes."""

    def __enter__(self) -> "Guest":
        self._work = tempfile.TemporaryDirectory()
        work = Path(self._work.name)
        self._console = work / "console"
        image = kernel.fetch()
        # With two processors, packets are reordered, and on a busy host each waits for the other.
        self._qemu = subprocess.Popen(
            ["qemu-system-x86_64", "-accel", "tcg", "-smp", "1", "-m", "1024", "-nodefaults",
             "-nic", "none", "-display", "none", "-no-reboot", "-serial", f"file:{self._console}",
             "-kernel", image / "vmlinuz", "-initrd", kernel.make_initrd(image, work),
             "-append", KERNEL_OPTIONS,
             "-virtfs",
             "local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap",
             "-chardev", "stdio,id=agent,signal=off", "-device", "virtio-serial",
             "-device", "virtserialport,chardev=agent"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        try:
            self.check("make_network", BOOT_SECONDS)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._qemu.kill()
        self._qemu.communicate()
        self._work.cleanup()

    def run(self, script: str, seconds: float = 90) -> Result:
        """Runs bash as root, with the functions of network.sh and fabricmap on its PATH."""
        assert self._qemu.stdin and self._qemu.stdout
        request = {"script": f"source '{HERE}/network.sh'\n{script}", "seconds": seconds,
                   "path": f"{BUILD}/bin:/usr/sbin:/usr/bin"}
        print(json.dumps(request), file=self._qemu.stdin, flush=True)
        ready, _, _ = select.select([self._qemu.stdout], [], [], seconds + 30)
        answer = self._qemu.stdout.readline() if ready else ""
        if not answer:
            raise RuntimeError(f"the guest died:\n{self._console.read_text(errors='replace')}")
        return Result(**json.loads(answer))

    def check(self, script: str, seconds: float = 90) -> Result:
        result = self.run(f"set -e\n{script}", seconds)
        if result.status:
            raise RuntimeError(f"{script}: {result}")
        return result
