import signal
import subprocess
from contextlib import contextmanager

import pytest

from compare import assert_same, debians, ours
from harness import BUILD, TOPOLOGIES, Sim, assert_no_sanitizer_report
from patching import complaint

TIMES = r"time [\d.]+ ms|= [\d./]+ ms"
OURS, DEBIANS = BUILD / "compat" / "ibping", "/usr/sbin/ibping"


@pytest.fixture(scope="module")
def sim():
    """ibsim hands requests only to a port that claims to have an SM, which upsets a real one."""
    with Sim(TOPOLOGIES / "leaf-spine.topo") as sim:
        sim.control("stop-sm")
        yield sim


@contextmanager
def server(sim, program, node, *options):
    """ibsim's preload crashes on a ping that comes before the server has said that it is ready."""
    argv = ["stdbuf", "-oL"] * (program == DEBIANS) + [program, "-S", "-d", *options]
    with sim.popen(argv, at=node, env={"SIM_SET_ISSM": 1}, stderr=subprocess.STDOUT) as process:
        try:
            assert any("to serve" in line for line in process.stdout)
            yield
        finally:
            process.terminate()
        assert_no_sanitizer_report(process.communicate()[0])
        assert program == DEBIANS or process.returncode == 0


@pytest.mark.parametrize("program, node, lid", [(OURS, "node01", 9), (DEBIANS, "node04", 12)])
def test_either_client_with_either_server(sim, program, node, lid):
    with server(sim, program, node):
        assert f"(Lid {lid}): time" in assert_same(sim, f"ibping -c 1 {lid}", mask=TIMES).out
        assert "50 received, 0% packet" in assert_same(sim, f"ibping -f -c 50 -L {lid}", mask=TIMES).out
        assert "3 received" in ours(sim, f"ibping -f -c 3 {node}").out


def test_both_ends_need_one_oui(sim):
    with server(sim, OURS, "node07", "-o", "0x123456"):
        assert "1 received" in debians(sim, "ibping -f -c 1 -o 0x123456 15").out
        assert "0 received" in ours(sim, "ibping -t 50 -c 1 15").out
        by_guid = ours(sim, "ibping --json -f -c 4 -o 0x123456 -G 0x2c903001000f1").json
        assert (by_guid["lid"], by_guid["sent"], by_guid["received"]) == (15, 4, 4)
        assert 0 <= by_guid["min_us"] <= by_guid["mean_us"] <= by_guid["max_us"]


@pytest.mark.parametrize("arguments", ["-f -c 2 10", "-f -c 1 500", "0", "", "-s 10 -G 0x1234"])
def test_as_debian_without_a_server(sim, arguments):
    assert complaint(assert_same(sim, f"ibping {arguments}", mask=TIMES))


def test_interrupt_prints_statistics(sim):
    with server(sim, OURS, "node10"), sim.popen([OURS, "18"]) as client:
        first = client.stdout.readline()
        client.send_signal(signal.SIGINT)
        rest = client.communicate()[0]
        assert first.startswith("Pong from") and "0% packet loss" in rest
        assert client.returncode == 0
