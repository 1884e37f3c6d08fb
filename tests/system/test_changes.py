"""A fabric that changes while a command runs, and nodes that are slow, under the wire model."""
import re

import pytest

from harness import FABRICMAP, TOPOLOGIES, Sim
from verdicts import found

LEAF_SPINE = TOPOLOGIES / "leaf-spine.topo"


@pytest.fixture(scope="module")
def sim():
    with Sim(LEAF_SPINE, "--at", "node01", "--sm", "sm01:10", "--sm", "sm02:5",
             "--fast-failover") as started:
        yield started


def changing(sim, moment, action, *command):
    """Runs a command, and `fabricmap sim ACTION` just before its MAD with that number."""
    return sim.fabricmap(*command, preload="madwire",
                         env={"MADWIRE_AT": moment, "MADWIRE_DO": f"{FABRICMAP} sim {action}"})


def mads(sim, *command):
    return int(re.search(r"mads=(\d+)", sim.fabricmap(*command, preload="madwire").err)[1])


@pytest.mark.parametrize("moment, cable", [
    (40, "leaf01 21"), (100, "leaf01 21"), (200, "leaf03 21"), (250, "leaf04 2")])
def test_cabling_is_true_of_before_or_after_a_pulled_cable(sim, moment, cable):
    command = "cabling", "--plan", LEAF_SPINE
    before = sim.fabricmap(*command).out
    during = changing(sim, moment, f"unplug {cable}", *command).out
    after = sim.fabricmap(*command).out
    sim.control("plug", *cable.split())
    assert before != after and during in (before, after)


def test_a_failover_in_mid_scan_blames_no_sa(sim):
    for moment in 100, mads(sim, "sm"):
        result = changing(sim, moment, "stop-sm sm01", "sm", "--json")
        sim.control("start-sm", "sm01")
        assert (found(result), result.json["complete"]) == ([], True)
        assert [(sm["host"], sm["state"]) for sm in result.json["sms"]] == [("sm02", "master")]


@pytest.mark.parametrize("operands", [[], ["leaf02"], ["leaf02", "2"]], ids=" ".join)
def test_a_link_that_dies_between_two_readings_is_named(sim, operands):
    second_reading = mads(sim, "counters", *operands) + 1
    result = changing(sim, second_reading, "unplug leaf02 2", "counters", *operands, "--interval",
                      "0.01", "--json", "-t", "300")
    sim.control("plug", "leaf02", "2")
    assert result.status == 1
    assert "leaf02 port 2 to node05 mlx5_0 port 1 went down between the readings" in result.err
    assert [(end["node"], end["port"], end["peer"]["node"]) for end in result.json["went_down"]] == [
        ("leaf02", 2, "node05 mlx5_0")]


@pytest.mark.parametrize("gone", ["node05", "leaf03", "leaf02 23"])
def test_a_topology_that_was_saved_while_something_was_down(sim, tmp_path, gone):
    sim.control("unplug", *gone.split())
    sim.fabricmap("ibnetdiscover", tmp_path / "map")
    sim.control("plug", *gone.split())
    result = sim.fabricmap("counters", "--topology", tmp_path / "map", "--json")
    assert (result.status, len(result.json["ports"])) == (1, 60)
    assert "is out of date, so the fabric was discovered: it has no link at" in result.err


@pytest.mark.parametrize("slow, command", [
    ({"MADWIRE_SLOW_GUID": "0x2c90300a00040", "MADWIRE_SLOW_US": 60000}, "check"),
    ({"MADWIRE_SLOW_LID": 13, "MADWIRE_SLOW_US": 600000}, "check"),
    ({"MADWIRE_SLOW_LID": 4, "MADWIRE_SLOW_US": 600000}, "perfquery 4 1"),
])
def test_a_slow_node_changes_nothing(sim, slow, command):
    def result(**options):
        run = sim.fabricmap(*command.split(), "--json", **options)
        return run.status, run.json.get("findings"), run.json.get("unread"), run.json.keys()

    assert result(preload="madwire", env=slow) == result()
