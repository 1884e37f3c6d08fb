"""fabricmap sm, with real OpenSMs."""
import pytest

from harness import TOPOLOGIES, Sim, fabricmap
from verdicts import adapter, codes, finding, found, message

LEAF_SPINE = TOPOLOGIES / "leaf-spine.topo"
ALL = ("error", "warning", "info")


@pytest.fixture
def pair():
    with Sim(LEAF_SPINE, "--at", "node05", "--sm", "sm01:10", "--sm", "sm02:5") as sim:
        yield sim


def roles(result):
    return [(sm["host"], sm["state"], sm["working"], sm["preferred"], sm["successor"])
            for sm in result.json["sms"]]


def test_lists_master_and_standby(pair):
    result = pair.fabricmap("sm", "--json")
    assert (result.status, result.json["findings"], result.json["complete"]) == (0, [], True)
    assert roles(result) == [("sm01", "master", True, True, False),
                             ("sm02", "standby", True, False, True)]
    assert [(sm["lid"], sm["priority"], sm["port_guid"]) for sm in result.json["sms"]] == [
        (1, 10, "0x0002c90300100011"), (2, 5, "0x0002c90300100021")]
    assert pair.fabricmap("sm").out == (
        "Seen from node05 mlx5_0 (local device ibsim0, port 1).\n"
        "Node         LID  Port GUID           Priority  State    Working  Role\n"
        "sm01 mlx5_0  1    0x0002c90300100011  10        master   yes      should be master\n"
        "sm02 mlx5_0  2    0x0002c90300100021  5         standby  yes      would take over\n"
        "\nNo problems found.\n")


def test_expected_master(pair):
    for name in "sm01", "SM01 mlx5_0", "1", "0x0002c90300100010", "sm0[1-2]":
        assert pair.fabricmap("sm", "--expect-master", name).status == 0
    for name, reason in [("sm02", "standby with priority 5"), ("node01", "runs no subnet manager"),
                         ("gone", "not in the fabric")]:
        for command in "sm", "check":
            result = pair.fabricmap(command, "--json", "--expect-master", name)
            assert (result.status, codes(result)) == (1, ["sm-wrong-master"])
            assert reason in message(result, "sm-wrong-master")


def test_follows_a_failover_and_the_handover_back():
    with Sim(LEAF_SPINE, "--sm", "sm01:10", "--sm", "sm02:5", "--fast-failover") as sim:
        sim.control("stop-sm", "sm01")
        result = sim.fabricmap("sm", "--json", "--expect-master", "sm01")
        assert roles(result) == [("sm02", "master", True, True, False)]
        assert codes(result, ALL) == ["sm-no-standby", "sm-wrong-master"]
        assert sim.fabricmap("sm").status == 0
        sim.control("start-sm", "sm01")
        result = sim.fabricmap("sm", "--json")
        assert [role[:2] for role in roles(result)] == [("sm01", "master"), ("sm02", "standby")]


def test_a_hung_master_is_one_finding(pair):
    pair.control("freeze-sm", "sm01")
    for command in "sm", "check":
        result = pair.fabricmap(command, "--json", "-t", "300")
        assert found(result, ALL) == [finding("sm-unresponsive", adapter("sm01"))]
        assert (result.json["findings"][0]["severity"], result.json["complete"]) == ("error", False)


def test_a_hung_standby_is_a_warning(pair):
    pair.control("freeze-sm", "sm02")
    result = pair.fabricmap("sm", "--json")
    assert found(result, ALL) == found(result, ["warning"]) == [
        finding("sm-unresponsive", adapter("sm02"))]
    assert roles(result)[1] == ("sm02", None, False, False, False)
    assert result.json["sms"][1]["priority"] is None


def test_a_master_on_a_silent_host_is_one_finding():
    with Sim(LEAF_SPINE, "--at", "node05", "--sm", "sm01") as sim:
        sim.control("silent", "sm01")
        for command in "sm", "check":
            assert found(sim.fabricmap(command, "--json"), ALL) == [
                finding("sm-unresponsive", ("leaf01", 4))]


def test_two_masters():
    with Sim(LEAF_SPINE, "--sm", "sm01:10") as sim:
        sim.control("start-sm", "sm02:3", "ignore_other_sm=TRUE")
        assert found(sim.fabricmap("sm", "--json"), ALL) == [
            finding("sm-multiple-masters", adapter("sm01"), adapter("sm02"))]


def test_a_master_is_found_when_its_sa_cannot_be_reached(pair):
    pair.control("set-lid", "sm01", "200")
    result = pair.fabricmap("sm", "--json")
    assert found(result, ALL) == [finding("sa-unresponsive", adapter("sm01"))]
    assert roles(result)[0] == ("sm01", "master", False, True, False)
    assert "asks at LID 1, and it has LID 200" in message(result, "sa-unresponsive")


def test_ports_in_init_everywhere_are_one_finding():
    with Sim(LEAF_SPINE, "--no-sm") as sim:
        assert found(sim.fabricmap("sm", "--json"), ALL) == [finding("sm-missing")]
        result = sim.fabricmap("check", "--json", "--interval", "3000")
    assert found(result, ALL) == [finding("sm-missing")]
    assert "30 of 30 links" in message(result, "sm-missing")
    assert not result.json["complete"]
    assert [skip["rule"] for skip in result.json["skipped"]] == ["counters"]


def test_a_stopped_sm_and_the_links_that_wait_for_it():
    with Sim(LEAF_SPINE, "--at", "node05", "--sm", "sm01") as sim:
        sim.control("stop-sm")
        result = sim.fabricmap("check", "--json")
        assert found(result, ALL) == [finding("sm-missing")]
        assert "the last master was sm01" in message(result, "sm-missing")
        for host in "node01", "node12":
            sim.control("unplug", host)
            sim.control("plug", host)
        assert found(sim.fabricmap("check", "--json")) == [
            finding("link-not-active", ("leaf01", 1), adapter("node01"), ("leaf04", 3),
                    adapter("node12")),
            finding("sm-missing")]


def test_a_topology_file_cannot_tell():
    result = fabricmap("sm", "--from", LEAF_SPINE)
    assert (result.status, result.out) == (2, "")
    assert "says nothing about subnet managers" in result.err
