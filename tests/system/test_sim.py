"""Starting and ending `fabricmap sim`: what it serves, and that it leaves nothing behind."""
import os
import pty
import select
import shutil
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import (BUILD, FABRICMAP, ROOT, TIMEOUT, TOPOLOGIES, Sim, eventually, fabricmap,
                     fattree, run)

PAIR = TOPOLOGIES / "back-to-back.topo"
LEAF_SPINE = TOPOLOGIES / "leaf-spine.topo"


def links(result, *keys):
    assert result.status == 0, result.err
    return {(frozenset(tuple(port.get(key) for key in keys) for port in link["ports"]),
             link["width"], link["speed"]) for link in result.json["links"]}


def star(*hosts, rate="4xHDR"):
    """One switch. Each host is its GUID, description and LID, and has a real port GUID."""
    text = 'switchguid=0x900\nSwitch 8 "S" # "switch" enhanced port 0 lid 1 lmc 0\n'
    for port, (_, name, lid) in enumerate(hosts, 1):
        text += f'[{port}] "H{port}"[1] # "{name}" lid {lid} {rate}\n'
    for port, (guid, name, lid) in enumerate(hosts, 1):
        text += (f'\ncaguid={guid:#x}\nCa 1 "H{port}" # "{name}"\n'
                 f'[1]({guid:x}) "S"[{port}] # lid {lid} lmc 0 "switch" lid 1 {rate}\n')
    return text


def processes_using(folder):
    found = []
    for path in Path("/proc").glob("[0-9]*/environ"):
        try:
            if f"TMPDIR={folder}\0".encode() in path.read_bytes():
                found.append(int(path.parent.name))
        except OSError:
            pass
    return found


@pytest.fixture
def private(tmp_path):
    """Options that give a run its own folder, which must be empty and unused afterwards."""
    yield {"env": {**os.environ, "TMPDIR": str(tmp_path)}, "cwd": tmp_path}
    eventually(lambda: not processes_using(tmp_path))
    assert not list(tmp_path.iterdir())


def start(private, script):
    process = subprocess.Popen([FABRICMAP, "sim", PAIR, "--", "sh", "-c", script], text=True,
                               stdout=subprocess.PIPE, start_new_session=True, **private)
    assert process.stdout.readline() == "ready\n"
    return process


@pytest.mark.parametrize("topology", sorted(TOPOLOGIES.glob("*.topo")), ids=lambda path: path.stem)
@pytest.mark.parametrize("options, state", [([], "Active"), (["--no-sm"], "Init")])
def test_serves_the_links_of_the_file(tmp_path, topology, options, state):
    live = fabricmap("sim", *options, "--logs", tmp_path, topology, "--", "fabricmap", "links",
                     "--json")
    keys = "node", "guid", "port", "lid"
    for file in topology, tmp_path / "ibsim.topo":
        assert links(live, *keys) == links(fabricmap("links", "--json", "--from", file), *keys)
    assert {link["state"] for link in live.json["links"]} == {state}


def test_grows_past_the_limits_of_ibsim():
    result = fabricmap("sim", "--no-sm", "-", "--", "fabricmap", "links", "--json",
                       input=fattree(16, 16))
    assert len(result.json["links"]) == 3 * 1024


def test_says_once_what_ibsim_cannot_model():
    text = star((0x100, "a", 2), (0x200, "b", 3), rate="4xNDR")
    result = fabricmap("sim", "--plain-ibsim", "-", "--", "fabricmap", "links", "--json",
                       input=text)
    assert result.err.splitlines() == [
        "fabricmap sim: ibsim has no NDR; using HDR for 2 links",
        "fabricmap sim: ibsim cannot set port GUIDs; using the node GUID plus the port number "
        "for 2 adapter ports"]
    assert {link["speed"] for link in result.json["links"]} == {"HDR"}
    assert fabricmap("sim", "-q", "-", "--", "true", input=text).err == ""


def test_keeps_awkward_names_guids_and_lids():
    hosts = [(0x100, "w=1 #s=9", 40000), (0x200, 'the "big" one', 65535), (0x200, "twin", 0),
             (0x300, "x" * 63, 40000)]
    text = star(*hosts)
    keys = "node", "guid", "lid"
    with Sim(text, "--no-sm") as sim:
        assert links(sim.fabricmap("links", "--json"), *keys) == links(
            fabricmap("links", "--json", "--from", "-", input=text), *keys)
        sim.control("start-sm", "switch")
        live = sim.fabricmap("links", "--json").json["links"]
    ends = [port for link in live for port in link["ports"] if port["type"] == "adapter"]
    assert sorted(int(port["guid"], 16) for port in ends) == [0x100, 0x200, 0x200, 0x300]
    assert len({port["lid"] for port in ends} - {0, 65535}) == 4
    assert 40000 in {port["lid"] for port in ends}


def test_keeps_the_lmc():
    text = star((0x100, "a", 4), (0x200, "b", 8)).replace('lmc 0 "switch"', 'lmc 2 "switch"')
    with Sim(text) as sim:
        assert sim.debian("smpquery", "nodedesc", "11").out.endswith(".b\n")


def test_serves_the_short_syntax_and_finds_nodes_by_their_live_addresses():
    text = ('Hca 1 "a"\n[1] "s"[1]\n\nHca 1 "b@c"\n[1] "s"[2]\n\n'
            'Switch 4 "s"\n[1] "a"[1]\n[2] "b@c"[1]\n')
    with Sim(text) as sim:
        host = sim.fabricmap("links", "--json", "b@c").json["links"][0]["ports"][0]
        for name in host["lid"], host["guid"], host["port_guid"]:
            assert sim.debian("smpquery", "-D", "nodedesc", "0", at=name).out.endswith(".b@c\n")
        assert sim.err == ""


def test_says_that_a_file_holds_several_subnets():
    text = ('Hca 2 "h"\n[1] "a"[1]\n[2] "b"[1]\n\n'
            'Switch 4 "a"\n[1] "h"[1]\n\nSwitch 4 "b"\n[1] "h"[2]\n')
    result = fabricmap("sim", "-", "--", "sminfo", input=text)
    assert result.status == 0
    assert "2 separate subnets" in result.err


def test_attaches_at_the_switch_when_the_origin_is_a_second_port():
    text = ('# Initiated from node 0000000000000100 port 0000000000000102\n'
            'caguid=0x100\nCa 2 "h"\n[2](102) "s"[1]\n\nSwitch 4 "s"\n[1] "h"[2]\n')
    result = fabricmap("sim", "-", "--", "fabricmap", "links", "--json", input=text)
    assert [link["state"] for link in result.json["links"]] == ["Active"]
    assert "cannot attach at h port 2" in result.err


def test_passes_settings_to_opensm_and_keeps_its_log(tmp_path):
    result = fabricmap("sim", "--at", "node05", "--sm", "sm02", "--root", "spine01", "--sm-set",
                       "routing_engine=updn", "--sm-arg=-p7", "--logs", tmp_path, LEAF_SPINE, "--",
                       "sh", "-c", "sminfo; smpquery -D nodedesc 0")
    assert "sm lid 2 " in result.out and "priority 7 " in result.out and "node05" in result.out
    assert result.err == ""
    assert "updn tables configured" in (tmp_path / "opensm-1.log").read_text()


def test_opensm_finds_files_from_the_working_directory(tmp_path):
    (tmp_path / "partitions.conf").write_text("Default=0x7fff : ALL=full;\nb=0x123 : ALL=full;\n")
    result = fabricmap("sim", "--sm-set", "partition_config_file=partitions.conf", PAIR, "--",
                       "smpquery", "pkeys", "2", cwd=tmp_path)
    assert "0x8123" in result.out


def test_the_script_in_the_guide_passes():
    script = (ROOT / "docs/ci.md").read_text().split("```sh\n")[1].split("```")[0]
    result = fabricmap("sim", LEAF_SPINE, "--", "sh", "-c", script)
    assert result.status == 0 and "link-errors" in result.out


def test_two_simulators_cannot_share_their_logs(tmp_path):
    with Sim(PAIR, "--no-sm", "--logs", tmp_path):
        assert "another simulator" in fabricmap("sim", "--logs", tmp_path, PAIR).err


def test_says_when_the_subnet_does_not_come_up():
    result = fabricmap("sim", "--sm-set", "routing_engine=ftree,no_fallback",
                       TOPOLOGIES / "ring.topo", "--", "true")
    assert "could not bring the whole subnet up" in result.err


@pytest.mark.parametrize("command, status", [
    (["sh", "-c", "exit 42"], 42), (["sh", "-c", "kill -USR1 $$"], 128 + signal.SIGUSR1),
    (["no-such-program"], 127), (["/dev/null"], 126)])
def test_returns_the_status_of_the_command(private, command, status):
    assert fabricmap("sim", "--no-sm", PAIR, "--", *command, **private).status == status


@pytest.mark.parametrize("args, message", [
    ([], "name a topology file"),
    (["missing.topo"], "missing.topo"),
    ([PAIR, "ls"], "put -- before"),
    (["unplgu", "leaf01"], "neither an action nor a file"),
    (["--at", "nobody", PAIR], "'nobody'"),
    (["--sm", "node01:16", PAIR], "0 to 15"),
    (["--sm", "node01", "--sm", "1", PAIR], "twice"),
    (["--sm", "node01", "--no-sm", PAIR], "not both"),
    (["--sm-set", "lmc", PAIR], "not an OpenSM setting"),
    (["--sm-set", "colour=blue", PAIR], "colour"),
    (["--sm-arg=--colour", PAIR], "colour")])
def test_refuses_bad_usage_in_one_line(private, args, message):
    result = fabricmap("sim", *args, **private)
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert message in result.err


def test_names_the_package_of_a_missing_ibsim(private):
    private["env"]["PATH"] = "/nonexistent"
    result = fabricmap("sim", PAIR, "--", "/bin/true", **private)
    assert result.status == 3
    assert "ibsim-utils" in result.err


def test_ends_the_command_when_ibsim_dies(private):
    result = fabricmap("sim", PAIR, "--", "sh", "-c", "fabricmap sim console Quit; sleep 999",
                       **private)
    assert result.status == 3
    assert "ibsim ended" in result.err


def test_ends_what_the_command_left_running(private):
    script = "setsid sleep 999 & (trap '' TERM; sleep 999) & sminfo"
    assert fabricmap("sim", PAIR, "--", "sh", "-c", script, **private).status == 0
    assert not processes_using(private["cwd"])


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_cleans_up_before_it_ends_on_a_signal(private, number):
    with start(private, "echo ready; exec sleep 999") as process:
        process.send_signal(number)
        assert process.wait(TIMEOUT) == 128 + number
    assert not processes_using(private["cwd"]) and not list(private["cwd"].iterdir())


def test_lets_the_command_use_the_fabric_while_it_tidies_up(private):
    with start(private, "trap 'sminfo; exit 5' TERM; echo ready; sleep 999 & wait") as process:
        process.terminate()
        assert "SMINFO_MASTER" in process.stdout.readline()
        assert process.wait(TIMEOUT) == 5


@pytest.mark.parametrize("kill", [os.kill, os.killpg])
def test_cleans_up_after_sigkill(private, kill):
    with start(private, "echo ready; exec sleep 999") as process:
        kill(process.pid, signal.SIGKILL)


def test_cleans_up_after_the_supervisor_is_killed(private):
    result = fabricmap("sim", PAIR, "--", "sh", "-c", "sleep 999 & kill -KILL $PPID; wait",
                       **private)
    assert result.status == 128 + signal.SIGKILL


def test_ctrl_c_in_the_shell_leaves_the_fabric_up(private):
    terminal, child_end = pty.openpty()
    private["env"].update(SHELL="/bin/sh", PS1="prompt> ", ENV="")
    process = subprocess.Popen(["setsid", "--ctty", FABRICMAP, "sim", PAIR], stdin=child_end,
                               stdout=child_end, stderr=child_end, **private)

    def expect(text, then):
        seen = b""
        while text not in seen:
            assert select.select([terminal], [], [], TIMEOUT)[0], seen
            seen += os.read(terminal, 4096)
        os.write(terminal, then)

    try:
        expect(b"prompt> ", b"sh -c 'echo $((6 * 7)); exec sleep 999'\n")
        expect(b"42", b"\x03")
        expect(b"prompt> ", b"sminfo\n")
        expect(b"SMINFO_MASTER", b"exit 7\n")
        assert process.wait(TIMEOUT) == 7
    finally:
        process.kill()
        os.close(terminal)
        os.close(child_end)


def test_killed_programs_leave_no_folder_and_free_their_place(private):
    program = ("import os; os.listdir('/sys/class/infiniband'); print('attached', flush=True);"
               "os.kill(os.getpid(), 9)")
    script = 'for i in $(seq 12); do /usr/bin/python3 -SIc "$0"; done; ls; sminfo'
    result = fabricmap("sim", PAIR, "--", "sh", "-c", script, program, **private)
    assert result.out.count("attached") == 12 and "sys-" not in result.out
    assert result.status == 0


def test_runs_in_parallel_and_nested(private):
    def one(number):
        script = 'fabricmap sim --sm "node01:$1" "$0" -- sminfo; sminfo'
        return fabricmap("sim", "--sm", "sm02:15", LEAF_SPINE, "--", "sh", "-c", script, PAIR,
                         number, **private).out.splitlines()

    with ThreadPoolExecutor(3) as pool:
        for number, (inner, outer) in enumerate(pool.map(one, range(3))):
            assert f"priority {number} " in inner and "priority 15 " in outer


def test_needs_no_root_and_no_writable_directory():
    with tempfile.TemporaryDirectory(prefix="with space ") as name:
        folder = Path(name)
        for part in "bin", "lib":
            shutil.copytree(BUILD / part, folder / part, symlinks=True)
        counts = folder / "counts"  # of a coverage build
        counts.mkdir()
        counts.chmod(0o777)
        folder.chmod(0o555)
        user = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
        result = run([folder / "bin/fabricmap", "sim", "-", "--", "sh", "-c",
                      "fabricmap sim disable leaf01 1 && pwd && sminfo"], cwd=folder,
                     input=LEAF_SPINE.read_text(), **user,
                     env={"PATH": "/usr/bin:/bin", "TMPDIR": None, "GCOV_PREFIX": counts})
    assert (result.status, result.err) == (0, "")
    assert result.out.startswith(name) and "SMINFO_MASTER" in result.out


def test_the_demo_maps_the_fabric_names_the_master_and_reads_counters():
    result = fabricmap("sim", LEAF_SPINE, "--", TOPOLOGIES / "demo")
    assert (result.status, result.err) == (0, "")
    for part in "spine02", "SMINFO_MASTER", "sm02 mlx5_0", "SymbolErrorCounter:..............42":
        assert part in result.out


SEND_AND_LEAVE = """
import ctypes
umad = ctypes.CDLL("libibumad.so.3")
port = umad.umad_open_port(None, 0)
agent = umad.umad_register(port, 0x81, 1, 0, None)
get_node_info = bytes([1, 0x81, 1, 1]) + bytes(13) + b"\\x11" + bytes(14) + b"\\xff" * 4
packet = ctypes.create_string_buffer(bytes(umad.umad_size()) + get_node_info, 512)
umad.umad_set_addr(packet, 0xffff, 0, 0, 0)
assert all(umad.umad_send(port, agent, packet, 256, 100, 0) == 0 for _ in range(8))
ctypes.CDLL(None).exit(0)
"""


def test_a_program_can_end_with_mads_in_flight():
    with Sim(PAIR, "--no-sm") as sim, ThreadPoolExecutor(4) as pool:
        results = pool.map(lambda _: sim.run([sys.executable, "-S", "-c", SEND_AND_LEAVE]), range(24))
        assert [(result.status, result.err) for result in results] == [(0, "")] * 24
