"""The actions of `fabricmap sim`, as Debian's tools see them."""
import re

import pytest
from harness import TOPOLOGIES, Sim, fabricmap

LEAF_SPINE = TOPOLOGIES / "leaf-spine.topo"
SM01, SM02, LEAF01, NODE01, NODE02 = 1, 2, 3, 9, 10


@pytest.fixture(scope="module")
def sim():
    with Sim(LEAF_SPINE) as running:
        yield running


def fields(result):
    assert result.status == 0, result.err
    return dict(re.findall(r"^(\w+):\.+(.*)$", result.out, re.M))


def states(sim, lid, port):
    info = fields(sim.debian("smpquery", "portinfo", lid, port))
    return info["LinkState"], info["PhysLinkState"]


def answers(sim, lid):
    return sim.debian("smpquery", "nodedesc", lid).status == 0


def role(sim, lid):
    found = re.search(r"SMINFO_(\w+)", sim.debian("sminfo", lid).out)
    return found and found[1]


def advertises(sim, lid):
    return "IsSM\n" in sim.debian("smpquery", "portinfo", lid).out


def test_unplug_and_plug_wait_for_the_sweep(sim):
    sim.control("unplug", "leaf01", "1")
    assert states(sim, LEAF01, 1) == ("Down", "Polling")
    assert not answers(sim, NODE01)
    sim.control("plug", "node01")
    assert states(sim, LEAF01, 1) == ("Active", "LinkUp")
    assert answers(sim, NODE01)


def test_routes_go_round_an_unplugged_switch(sim):
    sim.control("unplug", "spine01")
    assert [lid for lid in range(1, 21) if not answers(sim, lid)] == [7]
    sim.control("plug", "spine01")
    assert answers(sim, 7)


def test_a_cable_moves_to_a_spare_port_at_its_own_rate(sim):
    sim.control("unplug", "node01")
    sim.control("plug", "leaf02", "9", "node01")
    [link] = sim.fabricmap("links", "--json", "node01").json["links"]
    assert (link["ports"][1]["node"], link["ports"][1]["port"]) == ("leaf02", 9)
    assert (link["width"], link["speed"], link["state"]) == ("4x", "HDR", "Active")
    sim.control("unplug", "node01")
    sim.control("plug", "node01", "1", "leaf01", "1")


def test_a_disabled_port_takes_its_link_down(sim):
    sim.control("disable", "leaf01", "21")
    assert states(sim, LEAF01, 21) == ("Down", "Disabled")
    assert states(sim, 7, 1) == ("Down", "Polling")
    sim.control("enable", "leaf01", "21")
    assert states(sim, LEAF01, 21) == ("Active", "LinkUp")


def test_an_adapter_can_be_disabled(sim):
    sim.control("disable", "node02")
    assert "Disabled" in sim.debian("ibstat", at="node02").out
    sim.control("enable", "node02")
    assert answers(sim, NODE02)


def test_counters_are_set_and_saturate(sim):
    sim.control("set-counter", "leaf01", "30", "SymbolErrorCounter=9", "LinkDownedCounter=999",
                "PortCountersExtended.PortXmitData=0x100000000")
    counters = fields(sim.debian("perfquery", LEAF01, 30))
    assert (counters["SymbolErrorCounter"], counters["LinkDownedCounter"]) == ("9", "255")
    assert fields(sim.debian("perfquery", "-x", LEAF01, 30))["PortXmitData"] == str(1 << 32)


def test_a_silent_node_keeps_its_link(sim):
    sim.control("silent", "node02")
    assert not answers(sim, NODE02)
    assert states(sim, LEAF01, 2) == ("Active", "LinkUp")
    sim.control("heal", "node02")
    assert answers(sim, NODE02)


def test_a_lossy_port_loses_some(sim):
    sim.control("lossy", "node02", "1", "50")
    script = f"for i in $(seq 40); do smpquery nodedesc {NODE02}; done"
    result = sim.run(["sh", "-c", script])
    sim.control("heal", "node02", "1")
    assert "node02" in result.out
    assert "err_rate" not in sim.control("console", 'Dump "node02"').out
    assert int(fields(sim.debian("perfquery", NODE02, 1))["PortRcvErrors"]) > 0


@pytest.mark.parametrize("lid", [0, NODE01])
def test_a_lid_stays_until_the_next_sweep(sim, lid):
    def own_lid():
        return int(fields(sim.debian("smpquery", "-D", "portinfo", "0", at="node02"))["Lid"])

    sim.control("set-lid", "node02", lid)
    assert own_lid() == lid
    sim.control("sweep")
    assert own_lid() == NODE02


def test_a_repeated_guid_outlasts_a_sweep(sim):
    def guid(lid):
        return fields(sim.debian("smpquery", "nodeinfo", lid))["Guid"]

    own = guid(NODE02)
    sim.control("set-guid", "node02", guid(NODE01))
    sim.control("sweep")
    assert guid(NODE02) == guid(NODE01)
    sim.control("set-guid", "node02", own)
    assert guid(NODE02) == own


def test_run_returns_the_status_of_its_command(sim):
    assert sim.run(["sh", "-c", "exit 9"], at="leaf02").status == 9
    assert sim.run(["no-such-program"], at="leaf02").status == 127


@pytest.mark.parametrize("action, message", [
    ("unplug nobody", "'nobody'"),
    ("unplug leaf01 41", "1 to 40"),
    ("unplug leaf01 30", "no cable"),
    ("unplug", "unplug takes NODE [PORT]"),
    ("plug leaf01 1", "already has a cable"),
    ("plug leaf01 31", "no cable to put back"),
    ("plug leaf01 31 leaf01 31", "two different ports"),
    ("disable leaf01", "say which"),
    ("set-counter node01 Typo=1", "no counter 'Typo'"),
    ("set-counter node01 SymbolErrorCounter=x", "not a count"),
    ("lossy node01 101", "0 to 100"),
    ("set-lid node01 70000", "not a LID"),
    ("stop-sm node01", "no subnet manager at node01"),
    ("start-sm sm01", "already runs"),
    ("start-sm sm02 colour=blue", "colour"),
    ("console Frobnicate", "no such command"),
    ("sweep --no-sm", "for starting a simulator")])
def test_a_bad_action_gets_one_line(sim, action, message):
    result = sim.fabricmap("sim", *action.split())
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert message in result.err


@pytest.mark.parametrize("folder, message", [(None, "only inside"), ("/gone", "has ended")])
def test_actions_need_a_simulator(folder, message):
    result = fabricmap("sim", "sweep", env={"FABRICMAP_SIM": folder})
    assert result.status == 3
    assert message in result.err


def test_widths_that_would_abort_ibsim_are_refused():
    text = LEAF_SPINE.read_text().replace("lid 9 4xHDR", "lid 9 2xHDR").replace(
        'lid 9 lmc 0 "leaf01" lid 3 4x', 'lid 9 lmc 0 "leaf01" lid 3 2x')
    with Sim(text, "--no-sm") as sim:
        sim.control("unplug", "leaf01")
        assert "no link width" in sim.fabricmap("sim", "plug", "node01", "1", "leaf01", "2").err


def test_failover_and_handover():
    with Sim(LEAF_SPINE, "--sm", "sm02:5", "--sm", "sm01:10", "--fast-failover") as sim:
        assert (role(sim, SM01), role(sim, SM02)) == ("MASTER", "STANDBY")
        for action, advertised in ("stop-sm", False), ("freeze-sm", True):
            sim.control(action)
            assert (role(sim, SM01), role(sim, SM02)) == (None, "MASTER")
            assert advertises(sim, SM01) == advertised
            sim.control("start-sm", "sm01")
            assert "priority 10 state 3" in sim.debian("sminfo").out
            assert role(sim, SM02) == "STANDBY"


def test_a_subnet_manager_is_still_advertised_after_its_cable_was_out(sim):
    sim.control("unplug", "sm01")
    sim.control("plug", "sm01")
    assert advertises(sim, SM01) and role(sim, SM01) == "MASTER" and answers(sim, NODE01)


@pytest.mark.parametrize("settings, second", [
    ([], "STANDBY"), (["ignore_other_sm=TRUE"], "MASTER")])
def test_subnet_managers_can_disagree(settings, second):
    with Sim(LEAF_SPINE, "--no-sm") as sim:
        assert fields(sim.debian("smpquery", "-D", "portinfo", "0"))["LinkState"] == "Initialize"
        sim.control("start-sm", "sm01:1", "ignore_other_sm=TRUE")
        sim.control("start-sm", "sm02:10", *settings)
        assert (role(sim, SM01), role(sim, SM02)) == ("MASTER", second)
