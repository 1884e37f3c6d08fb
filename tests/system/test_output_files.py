"""No command destroys a file that its user would miss."""
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from harness import BUILD, FABRICMAP, TOPOLOGIES, Sim, eventually, fabricmap, run

RING = TOPOLOGIES / "ring.topo"
EXPORT = ["export", "plan", "--from", RING, "-o"]
# A host holds the scan up for a minute, and the wire says when the scan is well under way.
SLOW_WIRE = {"MADWIRE_SLOW_GUID": "0x2c90300100050", "MADWIRE_SLOW_US": 60_000_000,
             "MADWIRE_AT": 20, "MADWIRE_DO": "echo under way >&2"}
NOBODY = 65534


@pytest.fixture(scope="module")
def sim():
    with Sim(RING) as sim:
        yield sim


@pytest.fixture(scope="module")
def originals(sim, tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    for line in "snapshot good.json", "export plan -o plan.csv", "export name-map -o map", "ibnetdiscover --cache c f":
        assert sim.fabricmap(*line.split(), cwd=folder).status == 0
    (folder / "site").write_text("ignore-file = silenced\n")
    (folder / "silenced").write_text("factory-name\n")
    (folder / "link").symlink_to("f")
    (folder / "dangling").symlink_to("new")
    return folder


@pytest.fixture
def folder(originals, tmp_path):
    shutil.copytree(originals, tmp_path, symlinks=True, dirs_exist_ok=True)
    os.link(tmp_path / "f", tmp_path / "hard")
    return tmp_path


def contents(folder):
    return {path.name: path.exists() and path.read_bytes() for path in folder.iterdir()}


def shell(line, folder):
    return run(["sh", "-c", f"exec {FABRICMAP} {line}"], cwd=folder)


@pytest.mark.parametrize("line", [
    "cabling --plan plan.csv --from f --html plan.csv", "cabling --plan f --plan plan.csv --lint --junit f",
    "diff good.json f --junit good.json", "diff good.json f --html f", "export slurm --from f -o f",
    "export slurm --from f -o ./f", "export dot --from link -o f", "export dot --from f -o link",
    "export dot --from f -o hard", "export dot --from - -o f <f", "export dot --from f -o /dev/stdout >>f",
    "export name-map --from f --node-name-map map -o map", "check --from f --baseline good.json --html good.json",
    "check --from f --site site --html site", "check --from f --site site --junit silenced",
    "counters --topology f --output f", "snapshot --from f f", "snapshot --from f -o link",
    "snapshot --from f --node-name-map map map", "ibnetdiscover --load-cache c c",
    "ibnetdiscover --diff good.json --cache good.json", "local --ignore-file silenced --state silenced",
    "check --from f --html new --junit ./new", "check --from f --html new --junit dangling",
    "check --from good.json --html f --junit link", "ibnetdiscover --load-cache c --cache new new",
    "check --from good.json --junit f >>f",
])
def test_an_output_that_is_another_file_of_the_command_is_refused(line, folder):
    before = contents(folder)
    result = shell(line, folder)
    assert (result.status, result.out) == (2, ""), result.err
    assert any(cause in result.err for cause in ["would destroy an input", "are one file", "would replace the file"])
    assert contents(folder) == before


@pytest.mark.parametrize("line", ["snapshot --from good.json good.json", "ibnetdiscover --diff c --cache c"])
def test_a_saved_fabric_may_be_rewritten_in_its_own_format(sim, line, folder):
    before = contents(folder)
    assert sim.fabricmap(*line.split(), cwd=folder).status == 0
    assert contents(folder).keys() == before.keys()
    assert fabricmap("diff", "good.json", "c", cwd=folder).status == 0


def catches_interrupt(process):
    """It does not while the wire runs a command."""
    caught = re.search(r"SigCgt:\s*(\w+)", Path(f"/proc/{process.pid}/status").read_text())[1]
    return int(caught, 16) >> (signal.SIGINT - 1) & 1


@pytest.mark.parametrize("line, name, stop", [
    ("snapshot good.json", "good.json", "deadline"), ("snapshot good.json", "good.json", "Ctrl-C"),
    ("export plan -o plan.csv", "plan.csv", "Ctrl-C"), ("ibnetdiscover f", "f", "Ctrl-C"),
    ("check --junit map", "map", "Ctrl-C"), ("counters --output map", "map", "deadline"),
    ("counters --prometheus --output map", "map", "Ctrl-C")])
def test_a_stopped_scan_keeps_its_fragment_beside_the_file(sim, folder, line, name, stop):
    before = contents(folder)
    options = ["--timeout", 60000] + ["--deadline", 2] * (stop == "deadline")
    with sim.popen([FABRICMAP, *line.split(), *options], cwd=folder, preload="madwire", env=SLOW_WIRE,
                   preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        assert process.stderr.readline() == "under way\n"
        if stop == "Ctrl-C":
            eventually(lambda: catches_interrupt(process))
            process.send_signal(signal.SIGINT)
        said = process.communicate()[1]
    assert process.returncode == (255 if "ibnetdiscover" in line else 1), said
    assert f"{name} stays as it was; what was read goes to {name}.partial" in said
    after = contents(folder)
    assert after.pop(f"{name}.partial") not in (b"", before[name])
    assert after == before


def test_metrics_that_met_their_deadline_replace_the_old_ones(sim, folder):
    sim.fabricmap("counters", "--prometheus", "--output", "map", "--deadline", 1, cwd=folder, preload="madwire",
                  env=SLOW_WIRE)
    assert "# TYPE" in (folder / "map").read_text()


@pytest.mark.parametrize("ending", ["/dev/stderr 2>>log", "/dev/fd/1 >>log", "/dev/fd/7 7>>log",
                                    "/proc/self/fd/2 2>>log", "to-stderr 2>>log"])
def test_a_descriptor_is_written_to_and_not_replaced(ending, tmp_path):
    (tmp_path / "log").write_text("earlier\n")
    (tmp_path / "to-stderr").symlink_to("/dev/stderr")
    assert shell(f"export plan --from {RING} -o {ending}", tmp_path).status == 0
    assert (tmp_path / "log").read_text() == "earlier\n" + fabricmap(*EXPORT, "-").out


def test_a_link_to_a_file_that_is_still_to_be_made_stays(tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "a/first").symlink_to("../second")
    (tmp_path / "second").symlink_to("a/plan")
    assert fabricmap(*EXPORT, tmp_path / "a/first").status == 0
    assert (tmp_path / "a/first").is_symlink() and (tmp_path / "second").is_symlink()
    assert (tmp_path / "a/plan").read_text() == fabricmap(*EXPORT, "-").out


def on_file_system(has_nameless_files):
    """The environment for one, where the other kind is as NFS is."""
    return {"LD_PRELOAD": None if has_nameless_files else BUILD / "tests/preload/no_tmpfile.so",
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"}


each_file_system = pytest.mark.parametrize("env", [on_file_system(True), on_file_system(False)], ids=["local", "nfs"])


@each_file_system
def test_a_file_keeps_its_owner_and_mode(env, tmp_path):
    path = tmp_path / "plan"
    assert fabricmap(*EXPORT, path, env=env, umask=0o027).status == 0
    assert path.stat().st_mode & 0o777 == 0o640
    owner = (NOBODY, NOBODY) if os.geteuid() == 0 else (os.geteuid(), os.getgroups()[-1])
    os.chown(path, *owner)
    path.chmod(0o460)
    assert fabricmap("export", "dot", *EXPORT[2:], path, env=env).status == 0
    assert (path.stat().st_uid, path.stat().st_gid, path.stat().st_mode & 0o777) == (*owner, 0o460)
    assert contents(tmp_path) == {"plan": fabricmap("export", "dot", *EXPORT[2:], "-").out.encode()}


@each_file_system
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_no_draft_behind(env, number, tmp_path):
    """It is held while its draft is open, by a warning that nobody reads."""
    (tmp_path / "out").write_text("earlier")
    reader, writer = os.pipe2(os.O_NONBLOCK)
    os.write(writer, bytes(1 << 20))
    os.set_blocking(writer, True)
    command = [FABRICMAP, "export", "slurm", "--from", TOPOLOGIES / "awkward.topo", "-o", tmp_path / "out"]
    env = {name: str(value) for name, value in env.items() if value}
    with subprocess.Popen(command, stderr=writer, env=env) as process:
        descriptors = f"/proc/{process.pid}/fd"
        eventually(lambda: any(mark in run(["ls", "-l", descriptors]).out for mark in [str(tmp_path), "memfd:"]))
        process.send_signal(number)
    os.close(reader)
    os.close(writer)
    assert (process.returncode, contents(tmp_path)) == (-number, {"out": b"earlier"})


@pytest.mark.parametrize("command, advice", [
    ("counters", "give --output"), ("check", "no --output, so redirect"), ("ibnetdiscover", "as an argument")])
def test_a_file_name_after_o_is_pointed_elsewhere(command, advice):
    result = fabricmap(command, "-o", "out.txt")
    assert result.status == 2 and "'out.txt' is not a number" in result.err and advice in result.err
