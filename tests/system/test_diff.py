import re

import pytest
from harness import TOPOLOGIES, Sim, fabricmap
from topologies import rail_pod, topology

HOSTS = ["sw1 1 h1 1", "sw1 2 h2 1", "sw2 1 h3 1", "sw2 2 h4 1", "sw2 40 agg 1"]
UPLINKS = ["sw1 21 swtop 1", "sw1 22 swtop 2", "sw2 21 swtop 3", "sw2 22 swtop 4"]
AGGREGATION = {"agg": "Mellanox Technologies Aggregation Node"}
FACTORY = "MT4123 ConnectX6 Mellanox Technologies"
LEAF_SPINE = TOPOLOGIES / "leaf-spine.topo"


def fabric(without=(), plus=(), names=None, guids=None):
    assert set(without) <= set(HOSTS + UPLINKS)
    cables = [cable for cable in HOSTS + UPLINKS if cable not in without]
    return topology(*cables, *plus, names={**AGGREGATION, **(names or {})}, guids=guids)


def summary(result):
    findings = result.json["findings"]
    passed = result.json["complete"] and all(item["severity"] == "info" for item in findings)
    assert result.status == (0 if passed else 1)
    return [(item["code"], item["message"]) for item in findings]


def places(result, index=0):
    return [(port["node"], port["port"]) for port in result.json["findings"][index]["ports"]]


@pytest.fixture
def diff(tmp_path):
    def compare(new, old=fabric()):
        (tmp_path / "old").write_text(old)
        return fabricmap("diff", "--json", tmp_path / "old", "-", input=new)
    return compare


def test_new_lids_and_another_order_are_no_change(diff):
    old = LEAF_SPINE.read_text()
    new = "\n\n".join(reversed(re.sub(r"lid (\d+)", r"lid 1\1", old).split("\n\n")))
    result = diff(new, old)
    assert summary(result) == []
    assert [skip["rule"] for skip in result.json["skipped"]] == ["subnet-managers", "counters"]


def test_a_cable_is_lost_and_another_added(diff):
    result = diff(fabric(without=["sw1 22 swtop 2"], plus=["sw1 30 sw2 30"]))
    assert summary(result) == [
        ("cable-lost", "the cable from sw1 port 22 to swtop port 2 is gone"),
        ("cable-added", "the cable from sw1 port 30 to sw2 port 30 is new")]
    assert places(result) == [("sw1", 22), ("swtop", 2)]


def test_swapped_hosts_are_two_moves(diff):
    result = diff(fabric(without=["sw1 1 h1 1", "sw2 1 h3 1"], plus=["sw1 1 h3 1", "sw2 1 h1 1"]))
    assert summary(result) == [
        ("cable-moved", "the cable of h1 port 1 moved from sw1 port 1 to sw2 port 1"),
        ("cable-moved", "the cable of h3 port 1 moved from sw2 port 1 to sw1 port 1")]
    assert places(result) == [("h1", 1), ("sw2", 1), ("h1", 1), ("sw1", 1)]


def test_a_moved_uplink_is_still_held_to_its_rate(diff):
    assert summary(diff(fabric(without=["sw1 22 swtop 2"], plus=["sw1 22 swtop 9 1xHDR"]))) == [
        ("rate-changed", "sw1 port 22 to swtop port 9 ran at 4xHDR and now runs at 1xHDR"),
        ("cable-moved", "the cable of sw1 port 22 moved from swtop port 2 to swtop port 9")]


@pytest.mark.parametrize("rate, severities", [
    ("4xEDR", ["error"]), ("2xNDR", ["error"]), ("4xNDR", ["warning"]), ("4x???", [])])
def test_a_rate_that_fell_is_an_error(diff, rate, severities):
    result = diff(fabric(without=["sw1 1 h1 1"], plus=[f"sw1 1 h1 1 {rate}"]))
    assert [item["severity"] for item in result.json["findings"]] == severities


def test_a_dead_leaf_is_one_finding(diff):
    dead = fabric(without=[cable for cable in HOSTS + UPLINKS if cable.startswith("sw2")])
    result = diff(dead)
    assert summary(result) == [("node-lost", "1 switch and 2 other nodes are gone: sw2, h3, h4")]
    assert len(places(result)) == 2 * 5
    assert summary(diff(fabric(), old=dead)) == [
        ("node-added", "1 switch and 2 other nodes are new: sw2, h3, h4")]


def test_a_host_that_takes_a_lost_hosts_port_does_not_hide_the_loss(diff):
    assert summary(diff(fabric(without=["sw1 1 h1 1", "sw1 2 h2 1"], plus=["sw1 1 h2 1"]))) == [
        ("node-lost", "h1 is gone; it was on sw1 port 1"),
        ("cable-moved", "the cable of h2 port 1 moved from sw1 port 2 to sw1 port 1")]


@pytest.mark.parametrize("names", [{}, {"sw2": "Quantum Mellanox Technologies", "h3": FACTORY}])
def test_replacements_are_found_by_name_or_by_position(diff, names):
    result = diff(fabric(guids={"sw2": 0xa0, "agg": 0xa8, "h3": 0xb0}, names=names))
    assert [code for code, _ in summary(result)] == ["node-replaced"] * 2
    assert {item["ports"][0]["guid"] for item in result.json["findings"]} == {
        "0x00000000000000a0", "0x00000000000000b0"}


def test_a_new_name_is_only_a_note(diff):
    result = diff(fabric(names={"h1": "gpu1"}))
    assert summary(result) == [("node-renamed", "h1 is now called gpu1")]


def test_nodes_that_share_a_guid_and_a_name_are_matched_by_position(diff):
    twins = {"guids": {"h1": 0xb0, "h3": 0xb0}, "names": {"h1": FACTORY, "h3": FACTORY}}
    assert summary(diff(fabric(**twins), old=fabric(**twins))) == []
    assert summary(diff(fabric(without=["sw2 1 h3 1"], **twins), old=fabric(**twins))) == [
        ("node-lost", f"{FACTORY} [at sw2 port 1] is gone; it was on sw2 port 1")]


def test_a_host_that_is_off_is_one_finding(diff):
    old = rail_pod()
    new = rail_pod(without=lambda cable: "gpu007" in cable)
    [(code, text)] = summary(diff(new, old=old))
    assert (code, text.split(":")[0]) == ("node-lost", "8 adapters of gpu007 are gone")


def test_another_fabric_is_refused(tmp_path):
    (tmp_path / "other.topo").write_text(rail_pod())
    result = fabricmap("diff", tmp_path / "other.topo", LEAF_SPINE)
    assert (result.status, result.out, "no node in common" in result.err) == (2, "", True)


def test_a_file_without_guids_is_matched_by_name(diff):
    assert summary(diff(fabric(), old=re.sub(r".*guid=.*\n", "", fabric()))) == []


@pytest.mark.parametrize("args, cause", [
    ([], "give the saved fabric"), (["-", "-"], "standard input"),
    ([LEAF_SPINE, LEAF_SPINE, "--from", LEAF_SPINE], "once"), (["/nonexistent"], "/nonexistent")])
def test_bad_usage(args, cause):
    result = fabricmap("diff", *args)
    assert (result.status, result.out) == (2, "") and cause in result.err


def test_the_page_names_a_lost_node(tmp_path):
    (tmp_path / "old").write_text(fabric())
    result = fabricmap("diff", tmp_path / "old", "-", "--html", tmp_path / "page.html",
                       input=fabric(without=["sw1 1 h1 1"]))
    assert result.out.startswith("1 error.\n")
    assert "h1 is gone" in (tmp_path / "page.html").read_text()


def test_counters_are_compared_with_the_live_fabric(tmp_path):
    with Sim(LEAF_SPINE) as sim:
        sim.control("set-counter", "leaf02", "1", "SymbolErrorCounter=5")
        sim.control("set-counter", "leaf03", "1", "PortRcvErrors=50")
        sim.control("set-device", "leaf04", "lacks=wide-counters")
        sim.control("set-counter", "leaf04", "1", "LinkDownedCounter=255")
        sim.fabricmap("snapshot", tmp_path / "old")
        unchanged = sim.fabricmap("diff", "--json", tmp_path / "old")
        assert summary(unchanged) == []
        assert "stopped at the top" in unchanged.json["skipped"][0]["reason"]

        sim.control("set-counter", "leaf02", "1", "SymbolErrorCounter=12")
        sim.control("set-counter", "node04", "1", "PortRcvErrors=1")
        sim.control("set-counter", "leaf03", "1", "PortRcvErrors=3")
        assert summary(sim.fabricmap("diff", "--json", tmp_path / "old")) == [
            ("errors-grew", "leaf02 port 1 counted SymbolErrorCounter +7; "
                            "at the far end, node04 mlx5_0 counted PortRcvErrors +1"),
            ("errors-grew", "leaf03 port 1 counted PortRcvErrors +3 or more "
                            "on the link to node07 mlx5_0")]

        sim.fabricmap("snapshot", tmp_path / "new")
    backwards = fabricmap("diff", "--json", tmp_path / "new", tmp_path / "old")
    assert summary(backwards) == [] and "before" in backwards.json["skipped"][0]["reason"]


def test_a_restart_is_one_finding_with_all_its_links(tmp_path):
    with Sim(rail_pod()) as sim:
        sim.fabricmap("snapshot", tmp_path / "old")
        sim.control("restart", "spine03")
        sim.control("set-counter", "leaf09", "25", "SymbolErrorCounter=70")
        sim.control("set-counter", "leaf02", "21", "LinkDownedCounter=3")
        result = sim.fabricmap("diff", "--json", tmp_path / "old")
    assert sorted(summary(result)) == [
        ("errors-grew", "32 links of spine03 went down; for one, leaf09 port 25 counted "
                        "SymbolErrorCounter +70, LinkDownedCounter +1 on the link to spine03 port 17"),
        ("errors-grew", "leaf02 port 21 counted LinkDownedCounter +3 on the link to spine01 port 3")]
    assert sorted(len(places(result, index)) for index in (0, 1)) == [2, 64]


def test_a_silent_host_is_unread_and_an_unplugged_one_is_lost():
    with Sim(LEAF_SPINE, "--no-sm") as sim:
        sim.control("silent", "node01", "1")
        sim.control("unplug", "node02", "1")
        result = sim.fabricmap("diff", "--json", LEAF_SPINE)
    assert summary(result) == [("node-lost", "node02 mlx5_0 is gone; it was on leaf01 port 2")]
    assert "whether node01 mlx5_0 is still there" in result.json["unread"]
