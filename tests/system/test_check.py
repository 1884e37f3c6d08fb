"""fabricmap check on ibsim: each fault is planted, and exactly that is found."""
import re
import xml.etree.ElementTree as ElementTree

import pytest

from harness import FABRICMAP, TOPOLOGIES, Sim, fabricmap, fattree
from verdicts import adapter, codes, finding, found, message, timeless

LEAF_SPINE = TOPOLOGIES / "leaf-spine.topo"
NODE05 = ("leaf02", 2), adapter("node05")
UPLINK = ("leaf02", 21), ("spine01", 3)


@pytest.fixture
def sim():
    with Sim(LEAF_SPINE, "--sm", "sm01:10", "--sm", "sm02:5") as simulator:
        yield simulator


def check(sim, *options):
    return sim.fabricmap("check", "--json", *options)


def test_a_healthy_fabric_fits_a_few_lines_and_gets_no_set(sim):
    assert sim.fabricmap("check").out == (
        "Seen from sm01 mlx5_0 (local device ibsim0, port 1).\n"
        "6 switches, 14 adapters, 30 links; the master SM is on sm01 mlx5_0.\nNo problems found.\n"
        "\nNot checked:\n  phy: cables, optics and fans, except on suspect links; add --phy\n")
    result = sim.fabricmap("check", "--json", "--routes", "--partitions", "--firmware",
                           "--expect", "4xHDR", preload="madwire")
    assert (result.status, result.json["findings"], result.json["complete"]) == (0, [], True)
    assert [skip["rule"] for skip in result.json["skipped"]] == ["adaptive-routing", "phy"]
    assert " sets=0 " in result.err


@pytest.mark.parametrize("topology", [
    fattree(8, 4), fattree(8, 4).replace("4xHDR", "4xEDR"), fattree(4, 2),
    TOPOLOGIES / "back-to-back.topo", TOPOLOGIES / "ring.topo"],
    ids=["HDR", "EDR", "tiny", "back-to-back", "ring"])
def test_healthy_fabrics_have_no_warning(topology):
    with Sim(topology) as sim:
        result = check(sim)
    assert (result.status, found(result), codes(result, ["info"])) == (0, [], ["sm-no-standby"])


@pytest.mark.parametrize("actions, expected", [
    (["set-counter leaf02 2 SymbolErrorCounter=500", "set-counter node05 PortRcvErrors=40"],
     finding("link-errors", *NODE05)),
    (["set-counter spine01 3 LinkDownedCounter=30 SymbolErrorCounter=900 PortXmitDiscards=800"],
     finding("link-flapping", *UPLINK)),
    (["set-counter node05 SymbolErrorCounter=65535"], finding("link-errors", *NODE05)),
    (["set-device node05 lacks=wide-counters", "set-counter node05 SymbolErrorCounter=65535"],
     finding("counter-saturated", *NODE05)),
    (["set-counter leaf02 2 PortRcvConstraintErrors=200"], finding("packets-dropped", *NODE05)),
    (["silent node05"], finding("peer-silent", ("leaf02", 2))),
    (["silent spine01"],
     finding("peer-silent", *((f"leaf0{n}", port) for n in (1, 2, 3, 4) for port in (21, 22)))),
    (["silent leaf03"],
     finding("peer-silent", *((f"spine0{n}", port) for n in (1, 2) for port in (5, 6)))),
    (["disable leaf02 21"], finding("port-disabled", ("leaf02", 21))),
    (["unplug leaf02 21"], finding("uneven-uplinks", ("leaf02", 21))),
    (["plug leaf02 30 leaf02 31"], finding("link-loopback", ("leaf02", 30), ("leaf02", 31))),
    (["set-lid node05 0"], finding("lid-unassigned", adapter("node05"))),
    (["set-counter node01 SymbolErrorCounter=500", "set-lid node05 9"],
     finding("duplicate-lid", adapter("node01"), adapter("node05"))),
    (["set-guid node05 0x2c90300100090"],
     finding("duplicate-guid", adapter("node01"), adapter("node05"))),
    (["set-guid leaf03 0x2c90300a00040"], finding("duplicate-guid", "leaf02", "leaf03")),
], ids=lambda value: value[0] if isinstance(value, tuple) else "")
def test_one_cause_is_one_finding_live_and_from_a_snapshot(sim, tmp_path, actions, expected):
    for action in actions:
        sim.control(*action.split())
    live = check(sim)
    assert (live.status, found(live)) == (1, [expected])
    assert live.json["findings"][0]["advice"]
    assert live.json["complete"] == (
        expected[0] not in ("peer-silent", "lid-unassigned", "duplicate-lid"))
    sim.fabricmap("snapshot", tmp_path / "saved.json")
    saved = fabricmap("check", "--json", "--from", tmp_path / "saved.json")
    assert timeless(saved.json) == timeless(live.json)


def test_a_link_that_the_sm_has_not_brought_up():
    with Sim(LEAF_SPINE, "--sm-set", "sweep_on_trap=FALSE") as sim:
        sim.control("console", 'Unlink "leaf02"[2]')
        sim.control("console", 'ReLink "leaf02"[2]')
        assert found(check(sim)) == [finding("link-not-active", *NODE05)]


def test_degraded_links_and_names():
    text = re.sub(r'(\[2\]\s+"node05".*|\[1\]\S*\s+"leaf02"\[2\].*)4xHDR', r"\g<1>2xHDR",
                  LEAF_SPINE.read_text())
    text = text.replace("node08 mlx5_0", "node07 mlx5_0").replace("node12 mlx5_0", "localhost")
    with Sim(text) as sim:
        assert found(check(sim)) == [
            finding("duplicate-name", adapter("node07"), adapter("node07")),
            finding("factory-name", ("localhost", 1)),
            finding("link-degraded", *NODE05)]
        assert sim.fabricmap("check", "--hosts").out == "node05\n"


def test_small_counts_and_waiting_do_not_fail(sim):
    sim.control("set-counter", "leaf02", "2", "LinkDownedCounter=3", "SymbolErrorCounter=4",
                "PortXmitDiscards=9", "PortXmitWait=900000000")
    result = check(sim)
    assert (result.status, found(result, ["info"])) == (0, [finding("congestion", *NODE05)])


def test_thresholds_file(sim, tmp_path):
    sim.control("set-counter", "leaf02", "2", "SymbolErrorCounter=500")
    sim.control("set-counter", "leaf02", "21", "PortXmitWait=7")
    limits = tmp_path / "limits"
    limits.write_text("# site limits\nSymbolErrorCounter=500\nPortXmitWait=6\n")
    assert found(check(sim, "--thresholds", limits)) == [finding("congestion", *UPLINK)]


def test_baseline_judges_only_growth(sim, tmp_path):
    sim.control("set-counter", "leaf02", "2", "SymbolErrorCounter=500", "LinkDownedCounter=50")
    sim.fabricmap("snapshot", tmp_path / "old.json")
    assert check(sim, "--baseline", tmp_path / "old.json").status == 0
    sim.control("set-counter", "leaf02", "2", "SymbolErrorCounter=503")
    sim.control("unplug", "spine02")
    result = check(sim, "--baseline", tmp_path / "old.json")
    assert codes(result) == ["link-errors", "node-lost"]
    assert "SymbolErrorCounter up by 3 in" in message(result, "link-errors")
    assert message(result, "node-lost") == "spine02 is gone"

    sim.fabricmap("snapshot", tmp_path / "new.json")
    result = fabricmap("check", "--from", tmp_path / "old.json",
                       "--baseline", tmp_path / "new.json")
    assert (result.status, "the baseline is later" in result.err) == (2, True)


def test_a_host_that_left_can_be_listed_and_silenced(sim, tmp_path):
    sim.fabricmap("snapshot", tmp_path / "old.json")
    sim.control("unplug", "node05")
    since = "--baseline", tmp_path / "old.json"
    assert found(check(sim, *since)) == [finding("node-lost", *NODE05)]
    assert sim.fabricmap("check", "--hosts", *since).out == "node05\n"
    for end in "node05", "leaf02":
        assert check(sim, *since, "--ignore", f"node-lost:{end}").status == 0


def test_interval_finds_a_link_that_went_down_and_is_up_again(sim):
    sim.control("set-counter", "leaf02", "2", "SymbolErrorCounter=500")
    # The shell holds the check still between its readings, however slow this machine is.
    script = """
        mkfifo "$FABRICMAP_SIM/said"
        "$0" check --json --verbose --interval 2 2>"$FABRICMAP_SIM/said" &
        read -r line <"$FABRICMAP_SIM/said"
        kill -STOP $!
        "$0" sim set-counter leaf02 21 LinkDownedCounter=1
        kill -CONT $!
        wait $!"""
    assert found(sim.run(["sh", "-c", script, FABRICMAP])) == [finding("link-flapping", *UPLINK)]
    counters = sim.debian("perfquery", "4", "2").out
    assert re.search(r"SymbolErrorCounter:\.+500\n", counters)


def test_hosts_lists_only_those_with_a_current_or_severe_fault(sim):
    result = sim.fabricmap("check", "--hosts")
    assert (result.status, result.out, result.err) == (0, "", "")
    for action in ["set-counter node10 SymbolErrorCounter=5000", "silent node07",
                   "set-counter leaf01 2 LinkDownedCounter=200",
                   "set-counter node11 SymbolErrorCounter=11",
                   "set-counter leaf01 3 LinkDownedCounter=12",
                   "set-counter leaf02 21 SymbolErrorCounter=5000",
                   "set-counter leaf02 1 PortXmitDiscards=500",
                   "set-counter leaf02 2 PortXmitDiscards=65535"]:
        sim.control(*action.split())
    result = sim.fabricmap("check", "--hosts")
    assert (result.status, result.out) == (1, "node02,node10\n")
    assert "left out 1 faulty link" in result.err and "incomplete" in result.err
    assert sim.fabricmap("check", "--hosts", "--ignore", "*:node10").out == "node02\n"


def test_hosts_flags_the_host_of_a_subnet_manager(sim):
    sim.control("set-counter", "sm02", "SymbolErrorCounter=5000")
    result = sim.fabricmap("check", "--hosts")
    assert (result.out, "sm02 runs a subnet manager" in result.err) == ("sm02\n", True)
    assert "sm01" not in result.err


def test_a_restart_is_a_note_and_a_flap_an_error(sim, tmp_path):
    sim.fabricmap("snapshot", tmp_path / "old.json")
    since = "--baseline", tmp_path / "old.json"
    sim.control("restart", "node05")
    result = check(sim, *since)
    assert (result.status, codes(result, ["info"])) == (0, ["host-restarted"])
    assert sim.fabricmap("diff", tmp_path / "old.json", "--hosts").out == ""
    sim.control("unplug", "node06")
    sim.control("plug", "node06")
    assert codes(check(sim, *since), ["error"]) == ["link-flapping"]
    assert sim.fabricmap("check", "--hosts", *since).out == "node06\n"


def test_silencing_never_makes_an_incomplete_result_pass(sim):
    sim.control("silent", "node05")
    result = check(sim, "--ignore", "peer-silent")
    assert (result.status, result.json["findings"], result.json["silenced"]) == (1, [], 1)


def test_junit_and_html_reports(sim, tmp_path):
    sim.control("set-counter", "node05", "SymbolErrorCounter=500")
    result = sim.fabricmap("check", "--junit", tmp_path / "r.xml", "--html", tmp_path / "r.html")
    assert (result.status, result.out.splitlines()[2]) == (1, "1 warning.")
    [failure] = ElementTree.parse(tmp_path / "r.xml").iter("failure")
    assert "leaf02 port 2 to node05" in failure.get("message")
    assert "SymbolErrorCounter 500" in (tmp_path / "r.html").read_text()


@pytest.mark.parametrize("routing, expected", [
    ([], ["credit-loop"]), (["--sm-set", "routing_engine=updn", "--root", "ring01"], [])])
def test_a_ring_has_a_credit_loop_unless_routed_up_and_down(routing, expected):
    with Sim(TOPOLOGIES / "ring.topo", *routing) as sim:
        assert codes(check(sim, "--routes")) == expected
        assert codes(check(sim, "--only", "credit-loop")) == expected


def test_routes_that_the_sm_has_not_mended():
    with Sim(LEAF_SPINE) as sim:
        sim.control("stop-sm")
        sim.control("unplug", "leaf02", "21")
        assert codes(check(sim, "--routes")) == ["route-broken", "sm-missing", "uneven-uplinks"]
