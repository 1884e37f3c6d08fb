"""How fabricmap cabling finds the nodes and ports that a plan means."""
import re

import pytest

from harness import fattree
from plans import HEADINGS, Bench, cable, cables_of, codes, faults, pairs, plan, table, with_model
from topologies import topology

FACTORY = "MT4123 ConnectX6 Mellanox Technologies"
UNMANAGED = "Quantum Mellanox Technologies"
WITH_GUIDS = [*HEADINGS, "A-GUID", "Z-GUID"]


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


def inferred(report):
    return {item["planned"]: int(item["guid"], 16) for item in report["inferred"]}


@pytest.mark.parametrize("switch, spelling", [
    *[("MF0;Leaf1:MQM8700/U1", spelling) for spelling in [
        "leaf1", "mf0;leaf1:mqm8700/u1", "leaf1.example.org", "0xa0", "00000000000000a0",
        "S-00000000000000a0"]],
    ("Leaf  one", "leaf one"), ("MF0;leaf1.example.org:MQM8700/U1", "leaf1")])
def test_names_of_a_switch(bench, switch, spelling):
    fabric = topology("sw1 1 h1 1", names={"sw1": switch}, guids={"sw1": 0xa0})
    assert bench.check(fabric, plan(f"{spelling},1,h1,1"))["findings"] == []


@pytest.mark.parametrize("name, port, spelling", [
    *[("gpu mlx5_1", 1, spelling) for spelling in [
        "gpu,2", "GPU,P2", "gpu,mlx5_1", "gpu,mlx5_1/P1", "gpu,mlx5_1:1", "gpu,gpu mlx5_1",
        "gpu mlx5_1,1", "gpu mlx5_1,", "gpu,HCA-2", "gpu,U2/P1", "gpu.example.org,2"]],
    ("gpu HCA-2", 1, "gpu,2"), ("gpu HCA-2", 1, "gpu mlx5_1,1"),
    ("gpu.example.org mlx5_1", 1, "gpu,2"), ("gpu ibp11s0f0", 1, "gpu,ibp11s0f0"),
    ("gpu ibp11s0f0", 1, "gpu,1"), ("gpu my_card", 1, "gpu,gpu my_card"),
    ("gpu mlx4_0", 2, "gpu mlx4_0,2"), ("gpu mlx4_0", 2, "gpu,2"), ("gpu mlx4_0", 2, "gpu,mlx4_0")])
def test_names_of_an_adapter(bench, name, port, spelling):
    fabric = topology(f"sw1 1 h1 {port}", names={"h1": name})
    assert bench.check(fabric, plan(f"sw1,1,{spelling}"))["findings"] == []


@pytest.mark.parametrize("name, spelling", [
    ("gpu mlx5_0", "gpu,3"), ("gpu mlx5_1", "gpu,1"), ("gpu mlx5_0", "gpu mlx5_0,2"),
    ("gpu.a.org mlx5_0", "gpu.b.org,1"), ("gpu10 mlx5_0", "gpu1,1")])
def test_names_that_do_not_match(bench, name, spelling):
    fabric = topology("sw1 1 h1 1", names={"h1": name})
    assert codes(bench.check(fabric, plan(f"sw1,1,{spelling}"))) == ["cable-miswired"]


def test_a_name_map_adds_names(bench):
    fabric = topology("sw1 1 h1 1", names={"sw1": UNMANAGED, "h1": "old mlx5_0"},
                      guids={"sw1": 0xa0, "h1": 0xb0})
    names = bench.save("names", '0xa0 "leaf1"\n0xb0 "new mlx5_0"\n')
    for host in "old", "new":
        report = bench.check(fabric, plan(f"leaf1,1,{host},1"), "--node-name-map", names)
        assert report["findings"] == []


@pytest.mark.parametrize("device_id, ports, cables", [
    (0xd2f0, 41, {"21": 21, "Port 22": 22, "P23": 23, "24.0": 24, "IB1/25": 25, "U1/P26": 26}),
    (0xd2f0, 41, {"1/1": 1, "1/2": 2, "1/21": 21}),
    (0xd2f0, 81, {"3/1": 5, "3/2": 6, "4": 7, "40": 79}),
    (0xd2f0, 81, {"5": 5, "6": 6, "80": 80}),
    (0xd2f2, 65, {"1/1": 1, "3/2": 6, "Port 32/2": 64, "7": 7, "sw5p1": 9}),
    (0xd2f2, 65, {"1/3/2": 6, "1/1/1": 1}),
    (0xd2f2, 129, {"3/2/1": 11, "3/2/2": 12, "4/1": 13})])
def test_panel_labels(bench, device_id, ports, cables):
    fabric = with_model(topology(*(f"sw1 {port} h{port} 1" for port in cables.values())),
                        "sw1", device_id, ports)
    report = bench.check(fabric, plan(*(f"sw1,{label},h{n},1" for label, n in cables.items())))
    assert report["findings"] == []


def test_bare_panel_numbers_of_a_split_switch_are_said_to_be_inferred(bench):
    fabric = with_model(topology("sw1 3 h2 1", "sw1 5 h3 1"), "sw1", 0xd2f0, 81)
    report = bench.check(fabric, plan("sw1,2,h2,1", "sw1,3,h3,1"))
    assert [finding["code"] for finding in report["findings"]] == ["labels-inferred"]


@pytest.mark.parametrize("device_id, ports, link, words", [
    (0xd2f0, 41, "6 h1 1", "port 6 to"), (0xd2f0, 81, "5 h1 1", "port 5 (panel 3/1)"),
    (0xd2f0, 81, "5 h1 1 2xHDR", "port 5 (panel 3/1)"), (0xd2f2, 65, "63 h1 1", "(panel 32/1)"),
    (0xd2f2, 129, "12 h1 1 2xNDR", "port 12 (panel 3/2/2)")])
def test_messages_give_panel_labels(bench, device_id, ports, link, words):
    fabric = with_model(topology(f"sw1 {link}", "sw1 1 h2 1"), "sw1", device_id, ports)
    [finding] = bench.check(fabric, plan("sw1,1,h2,1"))["findings"]
    assert words in finding["message"]


def test_half_a_port_of_an_unsplit_switch_does_not_exist(bench):
    fabric = with_model(topology("sw1 6 h1 1"), "sw1", 0xd2f0, 41)
    [finding] = bench.check(fabric, plan("sw1,3/2,h1,1"))["findings"]
    assert "split-ready profile" in finding["advice"]


@pytest.mark.parametrize("label", ["Blade 16_Port 2/20", "blade16 port 2/20", "L16/U2/P20"])
def test_a_director_has_blades_and_no_cables_inside(bench, label):
    names = {"swL": "MF0;big-A:MCS8500/L16/U2", "swS": "MF0;big-A:MCS8500/S01/U1",
             "an": "Mellanox Technologies Aggregation Node"}
    inside = ["swL 21 swS 1", "swL 40 an 1"]
    table = plan(f"sw1,1,BIG-A,{label}")
    assert bench.check(topology("sw1 1 swL 20", *inside, names=names), table)["findings"] == []
    [finding] = bench.check(topology("sw1 1 swL 19", *inside, names=names), table)["findings"]
    assert finding["advice"] == "Move the plug in big-A blade 16 port 2/19 to big-A blade 16 port 2/20."


def test_guids_tell_namesakes_apart(bench):
    fabric = topology("sw1 1 h2 1", "sw1 2 h1 1", names={"h1": FACTORY, "h2": FACTORY},
                      guids={"h1": 0x10, "h2": 0x20})
    report = bench.check(fabric, plan(f"sw1,1,{FACTORY},1,,0x10", f"sw1,2,{FACTORY},1,,0x20",
                                      headings=WITH_GUIDS))
    assert codes(report) == ["cable-swapped"]
    assert "[0x0000000000000010]" in report["findings"][0]["message"]


def test_a_replaced_adapter_is_found_by_name_and_that_is_said(bench):
    report = bench.check(topology("sw1 1 h1 1", guids={"h1": 0x20}),
                         plan("sw1,1,h1,1,,0x10", headings=WITH_GUIDS))
    assert (codes(report), report["inferred"][0]["by"]) == ([], "name")


def test_factory_names_are_placed_by_position_and_hide_no_cable(bench):
    hosts = {"h1": 0x10, "h2": 0x20, "h3": 0x30}
    fabric = topology("sw1 1 h1 1", "sw1 2 h2 1", "sw1 3 h3 1", guids=hosts,
                      names=dict.fromkeys(hosts, FACTORY))
    report = bench.check(fabric, plan("sw1,1,a mlx5_0,1", "sw1,2,b,3", "sw1,4,c,1"))
    assert inferred(report) == {"a mlx5_0": 0x10, "b": 0x20}
    missing, unplanned, note = report["findings"]
    assert (missing["code"], pairs(missing)) == ("cable-missing", [cable("sw1 4 c 1")])
    assert (unplanned["code"], unplanned["ports"][0]["port"]) == ("cable-unplanned", 3)
    assert note["message"].startswith("2 nodes were inferred by position")


def test_a_node_with_a_name_of_its_own_is_never_inferred(bench):
    report = bench.check(topology("sw1 1 other 1"), plan("sw1,1,h1,1"))
    assert (codes(report), report["inferred"]) == (["cable-miswired"], [])


def test_uncounted_adapters_of_the_right_host_are_placed_by_position(bench):
    fabric = topology("sw1 1 h1 1", "sw1 2 h2 1", guids={"h1": 0x10, "h2": 0x20},
                      names={"h1": "gpu ibp11s0", "h2": "gpu ibp21s0"})
    report = bench.check(fabric, plan("sw1,1,gpu,1", "sw1,2,gpu,2"))
    assert (codes(report), inferred(report)) == ([], {"gpu mlx5_0": 0x10, "gpu mlx5_1": 0x20})


def test_a_plan_may_repeat_a_factory_name(bench):
    fabric = topology("sw1 1 h1 1", "sw1 2 h2 1", names={"h1": FACTORY, "h2": FACTORY})
    report = bench.check(fabric, plan(*(f"sw1,{port},{FACTORY},1" for port in (1, 2, 3, 4))))
    assert (codes(report), report["summary"]["in_place"]) == (["cable-missing"] * 2, 2)


def test_neither_of_two_namesakes_is_taken(bench):
    fabric = topology("sw1 1 h1 1", "sw1 2 h2 1", names={"h1": "twin", "h2": "twin"})
    report = bench.check(fabric, plan("sw1,3,twin,1"), "--partial")
    [finding] = report["findings"]
    assert finding["code"] == "plan-ambiguous"
    assert len({port["guid"] for port in finding["ports"]}) == 2
    assert report["summary"]["unchecked"] == 1


@pytest.mark.parametrize("rows", [
    ["leaf,1,h1,1", "leaf,2,h2,1"],
    ["leaf,1,h1,1", "h1,1,leaf,1", "leaf,2,h2,1"],
    ["one,1,h1,1", "other,3,h3,1"]])
def test_neighbours_that_disagree_place_no_switch(bench, rows):
    fabric = topology("swA 1 h1 1", "swB 2 h2 1", "swA 3 h3 1", "swA 9 swB 9",
                      names={"swA": UNMANAGED, "swB": UNMANAGED})
    report = bench.check(fabric, plan(*rows), "--partial")
    assert (set(codes(report)), report["inferred"]) == ({"plan-ambiguous"}, [])


@pytest.mark.parametrize("named", ["node", "node0000 mlx5_0"], ids=["all hosts", "one adapter"])
def test_a_fabric_of_factory_names_is_placed_around_a_swap(bench, named):
    def to_factory(match):
        is_kept = match[2].startswith(named)
        return match[0] if is_kept else f'{match[1]}"{FACTORY if "node" in match[2] else UNMANAGED}"'

    text = fattree(8, 4)
    fabric = re.sub(r'(# )"([^"]+)"', to_factory, text)
    crossed = {("spine00-00", 1): ("spine00-01", 1), ("spine00-01", 1): ("spine00-00", 1)}
    rows = [(*crossed.get(row[:2], row[:2]), *crossed.get(row[2:], row[2:]))
            for row in cables_of(text)]
    report = bench.check(fabric, table(rows))
    [finding] = faults(report)
    assert finding["code"] == "cable-swapped"
    assert "leaf00-00 port 5 (inferred) and leaf00-00 port 6 (inferred)" in finding["advice"]
    truth = re.findall(r'guid=(\w+)\n\w+\s+\d+ "\S+"\s+# "([^"]+)"', text)
    assert inferred(report) == {name: int(guid, 16) for guid, name in truth
                                if not name.startswith(named)}
