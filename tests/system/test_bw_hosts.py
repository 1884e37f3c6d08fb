"""`fabricmap bw --hosts` with a scripted launcher. tests/softroce has it with ssh and Slurm."""
import os
import pty
import random
import signal
import subprocess
from collections import Counter
from contextlib import ExitStack
from xml.etree import ElementTree

import pytest

from harness import BUILD, FABRICMAP, eventually, fabricmap, run
from verdicts import finding, found, message

SCRIPTED = BUILD / "tests/scripted_host"


def launcher(rails, faults=""):
    return f"'{SCRIPTED}' {rails} '{faults}'"


def bw(hosts, rails, faults="", *options, **more):
    return fabricmap("bw", "--hosts", hosts, "--launcher", launcher(rails, faults), "--json",
                     *options, **more)


def adapter(host, rail):
    return f"{host} mlx5_{rail}", 1


def ends(test):
    return [(test[side]["host"], test[side]["device"]) for side in ("client", "server")]


def assert_disjoint(tests, key):
    busy = Counter((test["round"], key(end)) for test in tests for end in ends(test))
    assert max(busy.values()) == 1


def test_a_thousand_hosts(tmp_path):
    faults = "n7/mlx5_3=slow n500/mlx5_0=sends-slowly n501/mlx5_0=receives-slowly"
    # It raises the soft limit on descriptors, and needs one for each host.
    result = run(["prlimit", "--nofile=64:1056", "/usr/bin/time", "-qf%M", "-o", tmp_path / "kib",
                  FABRICMAP, "bw", "--hosts", "n[1-1024]", "--launcher", launcher(8, faults), "--json"],
                 env={"ASAN_OPTIONS": "quarantine_size_mb=1"}, timeout=600)
    assert found(result) == [finding("adapter-slow", adapter(*each))
                             for each in [("n500", 0), ("n501", 0), ("n7", 3)]]
    assert [entry["message"].partition(" at most")[0] for entry in result.json["findings"]] == [
        "n500 mlx5_0 sends", "n501 mlx5_0 receives", "n7 mlx5_3 sends and receives"]
    assert Counter(each["passed"] for each in result.json["adapters"]) == {True: 8189, False: 3}
    # Two rounds for each rail, and a few to test the suspects again.
    assert result.json["rounds"] <= 2 * 8 + 6 and len(result.json["tests"]) <= 8192 + 12
    assert_disjoint(result.json["tests"], key=lambda end: end[0])
    # It needs a quarter of this, and ASan triples that.
    assert int((tmp_path / "kib").read_text()) < 100 * 1024


@pytest.mark.parametrize("hosts, most_rounds", [(2, 4), (3, 6), (4, 4), (7, 6), (64, 4)])
def test_each_adapter_sends_and_receives_once(hosts, most_rounds):
    result = bw(f"n[1-{hosts}]", 2)
    assert (result.status, result.json["findings"]) == (0, [])
    tests = result.json["tests"]
    for side in 0, 1:
        assert sorted(ends(test)[side] for test in tests) == sorted(
            (f"n{host + 1}", f"mlx5_{rail}") for host in range(hosts) for rail in (0, 1))
    assert all(test["client"]["device"] == test["server"]["device"] for test in tests)
    assert result.json["rounds"] <= most_rounds and result.json["checked"] == 1024 * len(tests)


def test_all_pairs_finds_a_slow_path_between_hosts_that_are_not_neighbours():
    assert bw("n[1-6]", 1, "n2>n5=slow").status == 0
    result = bw("n[1-6]", 1, "n2>n5=slow", "--all-pairs")
    assert found(result) == [finding("path-slow", adapter("n2", 0), adapter("n5", 0))]
    assert len({tuple(ends(test)) for test in result.json["tests"]}) == 6 * 5


def test_all_rails_keeps_the_load_when_it_tests_again():
    result = bw("n[1-8]", 4, "n3/mlx5_2=slow", "--all-rails")
    assert found(result) == [finding("adapter-slow", adapter("n3", 2))]
    tests = result.json["tests"]
    assert [test["round"] for test in tests[:32]] == [1] * 16 + [2] * 16 and len(tests) > 32
    assert set(Counter((test["round"], test["client"]["host"]) for test in tests).values()) == {4}
    assert_disjoint(tests, key=lambda end: end)


@pytest.mark.parametrize("hosts, faults, expected", [
    (3, "n2/mlx5_1=slow", [("adapter-slow", ("n2", 1))]),
    (6, "n2/mlx5_1=slow n3/mlx5_1=slow", [("adapter-slow", ("n2", 1)), ("adapter-slow", ("n3", 1))]),
    (4, "n1/mlx5_0=corrupt", [("adapter-failed", ("n1", 0))]),
    (5, "n5>n1=dead", [("path-failed", ("n5", rail), ("n1", rail)) for rail in (0, 1)]),
    (2, "n1/mlx5_0=sends-slowly", [("pair-slow", ("n1", 0), ("n2", 0))]),
    (4, "n2=corrupt-once", [("pair-unsteady", ("n2", 0), ("n3", 0))]),
    (4, "n2=slow-once", []),
    (4, "*/mlx5_1=corrupt", [("rail-failed",)]),
    (4, "*/mlx5_1=halved", [("rail-slow",)]),
    (4, "n3/mlx5_1=errors", [("link-errors", ("n3", 1))]),
    (4, "n3/mlx5_1=down", [("port-down", ("n3", 1))]),
    (4, "*/mlx5_1=down", []),
    (2, "*/mlx5_1=fallen", [("port-down", ("n1", 1)), ("port-down", ("n2", 1))]),
    (4, "n2=renamed", []),
    (4, "n1=nameless n2=nameless", []),
    (8, "n2=older n3=older n7=older", []),
    (8, "n2=older", [("adapter-slow", ("n2", 0)), ("adapter-slow", ("n2", 1))]),
], ids=lambda value: value if isinstance(value, str) else "")
def test_each_fault_is_put_down_to_its_cause(hosts, faults, expected):
    result = bw(f"n[1-{hosts}]", 2, faults)
    assert found(result) == sorted(finding(code, *(adapter(*end) for end in where))
                                   for code, *where in expected)
    assert result.json["complete"] and result.status == bool(expected)


@pytest.mark.parametrize("hosts, slow", [
    (64, range(20, 52)), (64, range(1, 64, 2)), (64, random.Random(1).sample(range(1, 65), 32)),
    (8, [1, 2, 5, 6]), (6, [1, 3, 5]), (6, [1, 2, 3]), (4, [1, 2]), (4, [2, 4]),
], ids=str)
def test_half_of_the_hosts_may_be_slow(hosts, slow):
    result = bw(f"n[1-{hosts}]", 1, " ".join(f"n{host}/mlx5_0=slow" for host in slow))
    assert found(result) == sorted(finding("adapter-slow", adapter(f"n{host}", 0)) for host in slow)
    assert result.json["rounds"] <= 40


def test_a_rail_that_is_evenly_below_its_ports_rate_gets_one_more_ring():
    result = bw("n[1-64]", 1, "*/mlx5_0=halved")
    assert (result.status, result.json["findings"], result.json["rounds"]) == (0, [], 4)
    assert bw("n[1-64]", 1, "*/mlx5_0=halved", "--min", "100").json["rounds"] == 2


def test_ethernet_beside_infiniband_is_loaded_only_if_it_is_named():
    def tested(result):
        assert result.status == 0
        return {test["client"]["device"] for test in result.json["tests"]}

    result = bw("n[1-2]", 2, "*/mlx5_1=ethernet")
    assert tested(result) == {"mlx5_0"} and "2 Ethernet ports" in message(result, "rail-unused")
    assert tested(bw("n[1-2]", 2, "*/mlx5_1=ethernet", "-d", "mlx5_*")) == {"mlx5_0", "mlx5_1"}
    assert tested(bw("n[1-2]", 1, "*/mlx5_0=ethernet")) == {"mlx5_0"}


def test_the_minimum_and_the_tolerance():
    result = bw("n[1-4]", 1, "", "--min", "400")
    assert "is usual, below the minimum of 400.00 Gb/s" in message(result, "rail-slow")
    assert bw("n[1-4]", 1, "n2/mlx5_0=slow", "--tolerance", "20").status == 0
    result = bw("n[1-4]", 1, "n2/mlx5_0=slow", "--tolerance", "20", "--min", "350")
    assert found(result) == [finding("adapter-slow", adapter("n2", 0))]


def test_adapters_that_are_named_must_be_there_and_up():
    result = bw("n[1-2]", 4, "*/mlx5_3=down", "-d", "mlx5_[2-3],mlx5_9")
    assert found(result) == [finding("no-device"), *(finding("port-down", adapter(host, 3))
                                                     for host in ("n1", "n2"))]
    assert {test["client"]["device"] for test in result.json["tests"]} == {"mlx5_2"}


def test_an_adapter_without_a_partner_is_no_pass():
    result = bw("n[1-3]", 2, "n2/mlx5_1=down n3/mlx5_1=down")
    assert result.status == 1 and "n1 mlx5_1" in result.json["unread"][0]


def test_bad_hosts_are_findings_and_the_rest_go_on():
    faults = {"dead": "host-unreachable", "first-release": "host-other-version",
              "next-protocol": "host-other-version", "patched": "host-other-version",
              "crashes": "host-lost", "babbles": "protocol-mismatch", "bare": "no-device"}
    hosts = {f"n{number}": fault for number, fault in enumerate(faults, 3)}
    script = " ".join(f"{host}={fault}" for host, fault in hosts.items())
    result = bw("n[1-12]", 2, f"{script} n11/mlx5_0=missing")
    assert found(result) == sorted([finding("adapter-missing", "n11"),
                                    *(finding(faults[fault], host) for host, fault in hosts.items())])
    quoted = message(result, "host-unreachable")
    assert quoted.endswith("n3: No route to host; Exited") and quoted.isprintable()
    assert Counter(each["host"] for each in result.json["adapters"] if each["passed"]) == {
        "n1": 2, "n2": 2, "n6": 2, "n10": 2, "n11": 1, "n12": 2}


def test_two_names_for_one_machine():
    assert [code for code, _ in found(bw("n[1-3]", 1, "n3=alias"))] == ["host-duplicate"]


def launchers_of(mark):
    return run(["pgrep", "-f", f"^{SCRIPTED} .*{mark}"]).out.split()


def test_hosts_that_hang_are_findings_and_are_ended(tmp_path):
    result = bw("n[1-5]", 1, f"n2=hung n4=freezes {tmp_path}", "--host-timeout", "4")
    assert found(result) == [finding("host-hung", "n2"), finding("host-hung", "n4")]
    assert [each["host"] for each in result.json["adapters"] if each["passed"]] == ["n1", "n3", "n5"]
    assert launchers_of(tmp_path) == []


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "killed"])
def test_progress_is_shown_and_no_launcher_outlives_the_run(tmp_path, ending):
    terminal, screen = pty.openpty()
    command = [FABRICMAP, "bw", "--hosts", "n[1-4]", "--launcher", launcher(1, f"n1=dawdles {tmp_path}")]
    with ExitStack() as stack:
        running = stack.enter_context(subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=screen, text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)))
        stack.callback(running.kill)
        os.close(screen)
        shown = b""
        while b"Testing: round 1, 1 of 4 tests" not in shown:
            shown += os.read(terminal, 4096)
        assert len(launchers_of(tmp_path)) == 4
        running.send_signal(ending)
        out = running.stdout.read()
    os.close(terminal)
    if ending == signal.SIGINT:
        assert running.returncode == 1 and "the run was stopped" in out
        assert launchers_of(tmp_path) == []
    eventually(lambda: not launchers_of(tmp_path))


def test_text_and_junit(tmp_path):
    result = fabricmap("bw", "--hosts", "n[1-6]", "--launcher", launcher(2, "n4/mlx5_1=sends-slowly"),
                       "--junit", tmp_path / "junit.xml")
    rows = [line.split() for line in result.out.splitlines()]
    assert [row[:2] for row in rows if row[:1] in (["mlx5_0"], ["mlx5_1"], ["n4"])] == [
        ["mlx5_0", "6"], ["mlx5_1", "6"], ["n4", "mlx5_1"]]
    assert (result.status, result.err) == (1, "")
    assert [case.get("name") for case in ElementTree.parse(tmp_path / "junit.xml").iter("testcase")
            if case.find("failure") is not None] == ["adapter-slow: n4 mlx5_1 port 1"]


@pytest.fixture
def recorders(tmp_path):
    """An environment in which ssh and srun only say how they were called."""
    for name in "ssh", "srun":
        (tmp_path / name).write_text(f'#!/bin/sh\necho {name} "$@"\n')
        (tmp_path / name).chmod(0o755)
    return {"PATH": tmp_path, "SLURM_JOB_ID": None}


@pytest.mark.parametrize("job, options, start, end", [
    (None, [], "ssh -T", " root@n2 /opt/fm bw --agent"),
    (7, [], "srun --nodes=1", "fabricmap-bw /opt/fm bw --agent"),
    (7, ["--launcher", "ssh"], "ssh -T", " root@n2 /opt/fm bw --agent"),
    (None, ["--launcher", "ssh -J gate %h.ib sudo"], "ssh -J gate root@n2.ib sudo /opt/fm bw", ""),
])
def test_the_launcher_is_srun_in_a_job_and_ssh_elsewhere(recorders, job, options, start, end):
    result = fabricmap("bw", "--hosts", "n1\nroot@n2 n1", "--remote-program", "/opt/fm", "--json",
                       *options, env=recorders | {"SLURM_JOB_ID": job})
    said = dict(entry["message"].split(" could not be started: ") for entry in result.json["findings"])
    assert sorted(said) == ["n1", "root@n2"]
    assert said["root@n2"].startswith(start) and said["root@n2"].endswith(end)


def test_a_long_list_from_slurm():
    hosts = ",".join(f"{number:03}" for number in range(1, 200, 2))
    assert len(bw(f"n[{hosts}]", 1).json["adapters"]) == 100


def test_the_real_agent_on_a_host_without_a_device(tmp_path):
    here = f"env HOST=%h LD_PRELOAD='{BUILD}/tests/preload/fake_root.so' FAKE_ROOT='{tmp_path}'"
    result = fabricmap("bw", "--hosts", "a,b", "--launcher", here, "--json",
                       env={"ASAN_OPTIONS": "verify_asan_link_order=0"})
    assert found(result) == [finding("no-device", "a"), finding("no-device", "b")]
    assert "this host has no RDMA device" in result.json["findings"][0]["message"]


@pytest.mark.parametrize("arguments, complaint", [
    *((["--hosts", f"n1,{name}"], "is not a host's name")
      for name in ["n2;id", "$(id)", "`id`", "-oProxyCommand=id", "n*", "n[2-", "n'2"]),
    (["--hosts", "n1,n1"], "at least two hosts"),
    (["--hosts", "n[9-1]"], "stands for no host"),
    (["--hosts", "n[1-99999999]"], "at most 16384 hosts"),
    (["--hosts", "n1", "n2"], "one list"),
    (["--hosts", "a,b", "--launcher", "ssh | tee"], "not a plain command"),
    (["--hosts", "a,b", "--launcher", "$(id)"], "not a plain command"),
    (["--hosts", "a,b", "--remote-program", "a b"], "a remote shell could misread"),
    (["--hosts", "a,b", "--latency"], "--latency is for one pair"),
    (["--hosts", "a,b", "-m", "1500"], "256, 512"),
    (["--all-rails", "--loopback"], "--all-rails is for --hosts"),
])
def test_bad_usage(recorders, arguments, complaint):
    result = fabricmap("bw", *arguments, env=recorders)
    assert (result.status, result.out) == (2, "") and complaint in result.err


def test_it_cannot_run_without_its_launcher_or_descriptors(recorders):
    result = fabricmap("bw", "--hosts", "a,b", "--launcher", "absent", env=recorders)
    assert result.status == 3 and "cannot run absent" in result.err
    result = run(["prlimit", "--nofile=64", FABRICMAP, "bw", "--hosts", "n[1-99]", "--launcher", launcher(1)])
    assert result.status == 3 and "the hard limit is 64" in result.err
