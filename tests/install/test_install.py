"""The installed tree: moved to another prefix, and used as a newcomer would use it."""
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import BUILD, ROOT, run

NOBODY = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}


def succeed(*argv, **options):
    result = run(argv, **options)
    assert result.status == 0, result.out + result.err
    return result.out


@pytest.fixture(scope="module")
def prefix():
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o755)
        succeed("cmake", "--install", BUILD, "--prefix", f"{name}/first")
        yield Path(shutil.move(f"{name}/first", f"{name}/moved"))


def simulate(prefix, *command, **options):
    topology = prefix / "share/fabricmap/sim-topologies/leaf-spine.topo"
    return succeed(prefix / "bin/fabricmap", "sim", topology, "--", *command, cwd="/", **options)


def test_an_ordinary_user_checks_a_simulated_fabric(prefix):
    assert str(BUILD) not in succeed("ldd", prefix / "bin/fabricmap")
    out = simulate(prefix, "fabricmap", "check", "--json", env={"PATH": "/usr/bin:/bin"}, **NOBODY)
    assert json.loads(out)["complete"]


def test_classic_names_have_a_folder_of_their_own(prefix):
    assert os.listdir(prefix / "bin") == ["fabricmap"]
    assert "SMINFO_MASTER" in simulate(prefix, prefix / "libexec/fabricmap/compat/sminfo")
    pages = os.listdir(prefix / "share/man/man8")
    assert "fabricmap-sminfo.8" in pages and all(page.startswith("fabricmap") for page in pages)


def test_what_monitoring_needs_is_installed(prefix):
    installed = os.listdir(prefix / "share/fabricmap") + os.listdir(prefix / "lib/systemd/system")
    assert set(os.listdir(ROOT / "monitoring")) <= set(installed)


def test_the_examples_build_with_cmake_and_run(prefix, tmp_path):
    succeed("cmake", "-G", "Ninja", "-S", prefix / "share/doc/fabricmap/examples", "-B", tmp_path,
            f"-DCMAKE_PREFIX_PATH={prefix}")
    succeed("cmake", "--build", tmp_path)
    assert simulate(prefix, tmp_path / "master-sm") == "sm01 mlx5_0, LID 1\n"
    assert simulate(prefix, tmp_path / "send-mad", "0,1") == "0x0002c90300a00030 has 40 ports\n"
    links = simulate(prefix, tmp_path / "walk-links").splitlines()
    assert len(links) == 30 and links[0] == "sm01 mlx5_0 <-> leaf01 port 4, 4xHDR"


@pytest.fixture(scope="module")
def flags(prefix):
    folder = next(prefix.glob("**/pkgconfig"))
    return succeed("pkg-config", "--cflags", "--libs", "fabricmap-rdma",
                   env={"PKG_CONFIG_PATH": folder}).split() + [f"-Wl,-rpath,{folder.parent}"]


def test_pkg_config_is_enough(flags, tmp_path):
    succeed("cc", ROOT / "examples/walk-links.c", "-o", tmp_path / "walk", *flags)
    assert "<->" in succeed(tmp_path / "walk", ROOT / "sim-topologies/ring.topo")


@pytest.mark.parametrize("compiler", [["cc", "-xc", "-std=c11"], ["c++", "-xc++"]])
def test_each_header_stands_alone(prefix, compiler):
    succeed(*compiler, "-fsyntax-only", "-Wall", "-Wextra", "-Werror", f"-I{prefix}/include",
            *prefix.glob("include/fabricmap/*.h"))


def test_the_umbrella_header_has_all_of_the_core(prefix):
    umbrella = (prefix / "include/fabricmap/fabricmap.h").read_text()
    left_out = {path.name for path in prefix.glob("include/fabricmap/*.h")
                if f"<fabricmap/{path.name}>" not in umbrella}
    assert left_out == {"fabricmap.h", "local.h", "bandwidth.h"}


@pytest.mark.parametrize("words, expected", [("ibnet", "ibnetdiscover"), ("links --no", "--not-rate")])
def test_bash_completes(prefix, words, expected):
    script = (f"source {prefix}/share/bash-completion/completions/fabricmap; "
              f"COMP_WORDS=(fabricmap {words}); COMP_CWORD={len(words.split())}; "
              f"_fabricmap {prefix}/bin/fabricmap; echo \"${{COMPREPLY[@]}}\"")
    assert expected in subprocess.check_output(["bash", "-c", script], text=True).split()
