"""Debian's stock kernel, which has Soft-RoCE: unpacked into a cache, never installed."""

import lzma
import os
import re
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

HERE = Path(__file__).resolve().parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "fabricmap"
MODULES = """virtio_pci virtio_console 9pnet_virtio 9p crc32_generic ib_uverbs rdma_rxe rdma_ucm
    ib_umad dummy veth sch_netem sch_tbf""".split()


def output_of(*argv: str | Path, cwd: Path | None = None, feed: bytes | None = None) -> bytes:
    environment = {**os.environ, "PATH": os.environ["PATH"] + ":/usr/sbin:/sbin", "LC_ALL": "C"}
    done = subprocess.run(argv, cwd=cwd, input=feed, env=environment, capture_output=True)
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, argv))} failed: {done.stderr.decode()}")
    return done.stdout


def current_package(apt_options: list[str]) -> str:
    depends = output_of("apt-cache", *apt_options, "depends", "linux-image-amd64").decode()
    match = re.search(r"Depends: (linux-image-\S+)", depends)
    if not match:
        raise RuntimeError("apt knows no amd64 kernel")
    return match[1]


def extract(package: str, target: Path, apt_options: list[str]) -> None:
    """Keeps only the kernel and the modules that the guest loads, numbered in loading order."""
    with tempfile.TemporaryDirectory(dir=CACHE) as name:
        work = Path(name)
        output_of("apt-get", *apt_options, "download", package, cwd=work)
        output_of("dpkg-deb", "-x", next(work.glob("*.deb")), work)
        if not (work / "lib").exists():
            (work / "lib").symlink_to("usr/lib")
        version = next((work / "lib/modules").iterdir()).name
        output_of("depmod", "-b", work, version)
        commands = output_of("modprobe", "-C", "/dev/null", "-d", work, "-S", version,
                             "--show-depends", "-a", *MODULES).decode()
        kept = work / "kept"
        (kept / "modules").mkdir(parents=True)
        for number, path in enumerate(dict.fromkeys(re.findall(r"^insmod (\S+)", commands, re.M))):
            code = Path(path).read_bytes()
            module = kept / f"modules/{number:02}-{Path(path).name.removesuffix('.xz')}"
            module.write_bytes(lzma.decompress(code) if path.endswith(".xz") else code)
        shutil.copy(work / f"boot/vmlinuz-{version}", kept / "vmlinuz")
        (kept / "wanted").write_text(" ".join(MODULES))
        shutil.rmtree(target, ignore_errors=True)
        kept.rename(target)


def fetch_with(apt_options: list[str]) -> Path:
    package = current_package(apt_options)
    folder = CACHE / package
    wanted = folder / "wanted"
    if not wanted.exists() or wanted.read_text().split() != MODULES:
        CACHE.mkdir(parents=True, exist_ok=True)
        extract(package, folder, apt_options)
    return folder


def fetch() -> Path:
    """A folder with vmlinuz and modules/."""
    with suppress(RuntimeError):
        return fetch_with([])
    # The system's package lists may be missing or stale, and only root can renew those.
    with tempfile.TemporaryDirectory() as lists:
        options = ["-o", f"Dir::State::Lists={lists}", "-o", f"Dir::Cache={lists}"]
        output_of("apt-get", *options, "update")
        return fetch_with(options)


def make_initrd(kernel: Path, work: Path) -> Path:
    root = work / "root"
    shutil.copytree(kernel / "modules", root / "modules")
    shutil.copy("/bin/busybox", root)
    shutil.copy(HERE / "init.sh", root / "init")
    (root / "init").chmod(0o755)
    (root / "agent").write_text(str(HERE / "agent.py"))
    names = "\n".join(str(path.relative_to(root)) for path in sorted(root.rglob("*")))
    initrd = work / "initrd"
    initrd.write_bytes(output_of("cpio", "-o", "-H", "newc", "-R", "0:0", "--quiet",
                                 cwd=root, feed=names.encode()))
    return initrd
