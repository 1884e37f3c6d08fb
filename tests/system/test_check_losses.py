"""What is gone from a fabric is found with no snapshot: by counters, and in a file by its shape."""
import re
import shlex

import pytest

from harness import TOPOLOGIES, Sim, fabricmap, fattree
from topologies import rail_pod, topology
from verdicts import adapter, codes, finding, found, message

LEAVES = [f"leaf{n:02}" for n in range(1, 17)]
SPINES = [f"spine0{n}" for n in range(1, 5)]


def ports(nodes, *numbers):
    return [(node, number) for node in nodes for number in numbers]


@pytest.fixture
def sim():
    with Sim(rail_pod()) as simulator:
        yield simulator


def check(sim, *options):
    return sim.fabricmap("check", "--json", *options)


def check_text(text, *options):
    return fabricmap("check", "--json", "--from", "-", *options, input=text)


def pod_without(pattern, **options):
    return rail_pod(without=lambda cable: re.search(pattern, cable), **options)


def without_node(text, name):
    [node] = re.findall(rf'^\w+\s+\d+ ("\S+")\s+# "{name}"', text, re.MULTILINE)
    blocks = [block for block in text.split("\n\n") if not re.search(rf"\d {node}", block)]
    return re.sub(rf"\n\[.*{node}.*", "", "\n\n".join(blocks))


def offered(result):
    """The options that the advice offers for pasting."""
    return [word for entry in result.json["findings"]
            for word in shlex.split("".join(re.findall("--ignore .*", entry["advice"])))]


def test_a_dead_spine_is_one_error_until_it_is_settled(sim, tmp_path):
    sim.control("unplug", "spine04")
    result = check(sim)
    assert found(result, ["error"]) == found(result) == [finding("link-down", *ports(LEAVES, 27, 28))]
    assert offered(result) == ["--ignore", "link-down:leaf[01-16] port 27-28"]
    assert check(sim, *offered(result)).status == 0
    sim.fabricmap("snapshot", tmp_path / "now.json")
    assert found(fabricmap("check", "--json", "--from", tmp_path / "now.json")) == found(result)
    assert found(check(sim, "--interval", "0.01")) == found(result)
    settled = check(sim, "--baseline", tmp_path / "now.json")
    assert (settled.status, "already down" in message(settled, "link-down")) == (0, True)


def test_a_dead_leaf_is_one_error_that_names_its_hosts(sim):
    sim.control("unplug", "leaf05")
    result = check(sim)
    assert found(result) == [finding("link-down", *ports(SPINES, 9, 10))]
    assert "A leaf is gone, probably leaf05" in message(result, "link-down")
    assert sim.fabricmap("check", "--hosts").out == ",".join(f"gpu00{n}" for n in range(1, 7)) + "\n"
    assert codes(check(sim, "--only", "*:gpu003")) == ["link-down"]
    assert codes(check(sim, "--only", "*:gpu009")) == []


def test_two_dead_leaves_share_the_hosts_that_they_leave_short(sim):
    for leaf in "leaf03", "leaf05":
        sim.control("unplug", leaf)
    messages = [entry["message"] for entry in check(sim).json["findings"] if entry["code"] == "link-down"]
    assert len(messages) == 2
    assert all("the 2 lost leaves together leave 6 hosts short" in text for text in messages)


def test_a_leaf_with_a_base_port_0_comes_back_whole_from_a_restart(sim):
    sim.control("restart", "leaf07")
    assert check(sim).status == 0


def test_many_dead_leaves_are_not_taken_for_a_core_switch(sim):
    for leaf in LEAVES[10:]:
        sim.control("unplug", leaf)
    result = check(sim)
    assert found(result) == [finding("link-down", *ports(SPINES, *range(21, 33)))]
    assert message(result, "link-down").startswith("One or more switches are gone: 48 ports")


def test_a_leaf_that_has_lost_all_its_hosts_is_one_error_that_names_it(sim):
    for port in range(1, 7):
        sim.control("unplug", "leaf06", port)
    result = check(sim, "--ignore", "sm-no-standby")
    assert codes(result, ["error"]) == codes(result, ["error", "warning", "info"]) == ["adapter-missing"]
    assert "leaf06 ports 1 to 6 are down" in message(result, "adapter-missing")
    assert sim.fabricmap("check", "--hosts").out == ",".join(f"gpu00{n}" for n in range(1, 7)) + "\n"
    assert check(sim, *offered(result)).status == 0


def test_an_uplink_that_leads_to_another_leaf_is_named(sim):
    sim.control("unplug", "leaf12", 21)
    sim.control("plug", "leaf12", 21, "leaf13", 30)
    assert "port 21 leads to leaf13 port 30 instead" in message(check(sim), "uneven-uplinks")


def test_a_lost_adapter_is_an_error_and_hosts_that_are_off_one_note(sim):
    for rail in range(8):
        sim.control("unplug", f"gpu002 mlx5_{rail}")
    result = check(sim)
    assert (result.status, found(result, ["info"])[0]) == (0, finding("link-down", *ports(LEAVES[:8], 2)))
    sim.control("unplug", "gpu003 mlx5_3")
    result = check(sim)
    assert found(result, ["error"]) == found(result) == [
        finding("adapter-missing", ("leaf04", 3), ("gpu003 mlx5_3", 1))]
    assert sim.fabricmap("check", "--hosts").out == "gpu003\n"
    assert offered(result) == ["--ignore", "adapter-missing:gpu003"]
    for term in "gpu003", "leaf04 port 3":
        assert check(sim, "--ignore", f"adapter-missing:{term}").status == 0


def test_a_link_that_is_down_just_now_is_judged_by_its_counters(sim):
    for leaf, port, count in [("leaf02", 23, "LinkDownedCounter=200"), ("leaf03", 4, "LinkDownedCounter=255"),
                              ("leaf06", 21, "SymbolErrorCounter=900")]:
        sim.control("unplug", leaf, port)
        sim.control("set-counter", leaf, port, count)
    assert found(check(sim)) == [
        finding("link-errors", ("leaf06", 21), ("spine01", 11)),
        finding("link-flapping", ("leaf02", 23), ("spine02", 3)),
        finding("link-flapping", ("leaf03", 4))]
    assert sim.fabricmap("check", "--hosts").out == "gpu004\n"


def test_a_disabled_port_shows_its_counts_and_former_peer(sim):
    sim.control("disable", "spine02", 3)
    sim.control("set-counter", "spine02", 3, "LinkDownedCounter=200")
    result = check(sim)
    assert found(result) == [finding("port-disabled", ("spine02", 3))]
    assert "led to leaf02 port 23; it has counted LinkDownedCounter 200" in message(result, "port-disabled")
    assert "replace the cable first" in result.json["findings"][0]["advice"]


def test_a_baseline_says_what_was_lost_and_who_is_silent(sim, tmp_path):
    sim.fabricmap("snapshot", tmp_path / "old.json")
    for action in "unplug leaf05", "unplug leaf02 23", "disable leaf03 21":
        sim.control(*action.split())
    sim.control("silent", "gpu009 mlx5_1")
    result = check(sim, "--baseline", tmp_path / "old.json")
    assert codes(result) == ["cable-lost", "node-lost", "peer-silent", "port-disabled"]
    assert "it was gpu009 mlx5_1" in message(result, "peer-silent")


def test_silent_hosts_are_no_switch():
    with Sim(TOPOLOGIES / "leaf-spine.topo") as sim:
        for host in "node04", "node05", "node06":
            sim.control("silent", host)
        assert found(check(sim)) == [finding("peer-silent", ("leaf02", n)) for n in (1, 2, 3)]


def test_the_only_spine_is_missed_too():
    with Sim(pod_without("spine0[234]", groups=1)) as sim:
        sim.control("unplug", "spine01")
        assert found(check(sim)) == [finding("link-down", ("leaf01", 21), ("leaf01", 22))]


@pytest.mark.parametrize("gone, places", [
    ("spine01", ports(LEAVES, 21, 22)), ("spine03", ports(LEAVES, 25, 26)), ("leaf05", ports(SPINES, 9, 10))])
def test_a_file_shows_a_missing_switch_by_its_hole(gone, places):
    result = check_text(pod_without(gone))
    assert found(result, ["warning"]) == found(result) == [finding("link-down", *places)]
    assert f"probably {gone}:" in message(result, "link-down")


def test_a_file_shows_the_last_leaf_by_its_hosts():
    assert "6 hosts have 7 links to the fabric" in message(check_text(pod_without("leaf16")), "adapter-missing")


@pytest.mark.parametrize("gone", ["spine02-01", "spine02-03", "spine03-03", "core01-00"])
def test_a_file_shows_a_missing_switch_of_three_tiers_once(gone):
    assert len(found(check_text(without_node(fattree(8, 4), gone)))) == 1


@pytest.mark.parametrize("text", [
    pod_without("leaf16"), pod_without("gpu003 mlx5_2"), pod_without("spine02|leaf05"),
    pod_without("spine02").replace('"leaf03"', '"x; reboot\'"').replace('"leaf04"', '"7"'),
    re.sub(r'"(leaf|spine)\d+"', '"Quantum Mellanox Technologies"', pod_without("spine02")),
    without_node(fattree(8, 4), "spine02-01")], ids=["hosts", "host", "two", "odd names", "no names", "three tiers"])
def test_the_offered_terms_settle_what_is_gone(text):
    result = check_text(text, "--only", "link-down,adapter-missing")
    assert result.status == 1 and all(re.fullmatch(r"[\w:,\[\] .-]+", word) for word in offered(result))
    assert check_text(text, "--only", "link-down,adapter-missing", *offered(result)).status == 0


def test_a_file_shows_a_lost_adapter():
    assert found(check_text(pod_without("gpu003 mlx5_3"))) == [
        finding("adapter-missing", ("leaf04", 3), ("gpu003 mlx5_3", 1))]


@pytest.mark.parametrize("text", [
    pod_without("spine04"), pod_without("gpu00[34]"), pod_without("gpu0(0[789]|1.) mlx5_[4-7]"),
    pod_without("gpu00[246] mlx5_1", rails=2, groups=1)],
    ids=["three spines", "empty places", "hosts of 4 and of 8", "hosts of 1 and of 2"])
def test_what_may_be_built_so_is_no_fault(text):
    assert check_text(text).json["findings"] == []


def test_uplinks_are_judged_at_every_tier():
    text = re.sub(r'\[6\]\s+"C-1-1".*\n(?=\[7\].*\[6\])|\[5\]\s+"S-2-1"\[6\].*\n', "", fattree(8, 4))
    result = check_text(text)
    assert found(result) == [finding("uneven-uplinks", ("spine02-01", 6))]
    assert "has 3 uplinks, where 15 spines like it have 4; it lacks 1 to core01-01" in message(result, "uneven-uplinks")


@pytest.mark.parametrize("host_rate, uplink_rate, expected", [
    ("4xHDR", "4xHDR", ["uneven-uplinks"]), ("4xEDR", "4xHDR", []), ("4xHDR", "4xNDR", [])])
def test_uplinks_are_judged_by_bandwidth(host_rate, uplink_rate, expected):
    cables = [f"sw{leaf} {n} n{leaf}{n} 1" for leaf in range(1, 4) for n in range(1, 5)]
    cables += [f"sw{leaf} {20 + n} swtop {4 * leaf + n}" for leaf in range(1, 4) for n in range(1, 5)]
    cables += [f"sw9 {n} store{n} 1 {host_rate}" for n in range(1, 5)]
    cables += [f"sw9 {20 + n} swtop {30 + n} {uplink_rate}" for n in (1, 2)]
    assert codes(check_text(topology(*cables), "--only", "uneven-uplinks")) == expected


def test_an_adapter_with_no_link_is_an_error():
    assert found(check_text('Ca 1 "a" # "n1 mlx5_0"\n'), ["error"]) == [finding("link-down", adapter("n1"))]
