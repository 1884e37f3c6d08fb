"""fabricmap routes, on forwarding tables that OpenSM made."""
import random
from collections import Counter

import pytest

from harness import TOPOLOGIES, Sim, fabricmap
from paths import Map, host_of, small_pod, small_tree, with_switches
from topologies import topology

LEAF_SPINE = TOPOLOGIES / "leaf-spine.topo"


@pytest.mark.parametrize("text, lids", [(small_pod, 1), (small_pod, 2), (small_tree, 1)])
def test_the_routes_on_every_link_are_those_of_ibtracert(text, lids, tmp_path):
    with Sim(with_switches(text(), adaptive=True), "--sm-set", f"lmc={lids - 1}") as sim:
        fabric = Map(sim)
        targets = random.Random(1).sample(fabric.adapters, 5)
        expected = {(port, source, target, fabric.lids[target] + offset)
                    for target in targets for source in fabric.adapters if source != target
                    for offset in range(lids) for port in fabric.traced(source, target, offset)}
        sim.fabricmap("snapshot", "--routes", tmp_path / "saved.json")
        links = ",".join(f"{node} port {number}" for node, number in fabric.peers)
        live = sim.fabricmap("routes", links, "--json").json
    assert fabricmap("routes", links, "--json", "--from", tmp_path / "saved.json").json == live
    ways = {(way["port"]["node"], way["port"]["port"]): way for way in live["directions"]}
    assert len(ways) == len(live["directions"]) == len(fabric.peers)
    routes = {(port, route["from"]["node"], route["to"]["node"], route["lid"])
              for port, way in ways.items() for route in way["tables"]["routes"]}
    assert {route for route in routes if route[2] in targets} == expected

    shortest = {(port, host_of(source), host_of(target)) for source in fabric.adapters
                for target in fabric.adapters for port in fabric.shortest(source, target)}
    for port, way in ways.items():
        for side, key in (1, "from_hosts"), (2, "to_hosts"):
            assert set(way["adaptive"][key]) == {path[side] for path in shortest if path[0] == port}

    destinations = Counter(port for port, _ in {(route[0], route[3]) for route in routes})
    switches = fabricmap("routes", "--json", "--from", tmp_path / "saved.json").json["switches"]
    counted = {(switch["node"], uplink["port"]): uplink["destinations"]
               for switch in switches for uplink in switch["uplinks"]}
    assert counted == {port: destinations[port] for port in counted}
    assert len(counted) == len(fabric.trunks)


def test_a_link_that_came_back_without_routes_is_named():
    with Sim(LEAF_SPINE) as sim:
        sim.control("unplug", "leaf03", "22")
        sim.control("stop-sm")
        sim.control("plug", "leaf03", "22", "spine01", "6")
        lines = [" ".join(line.split()) for line in sim.fabricmap("routes").out.splitlines()]
        unused = sim.fabricmap("routes", "leaf03", "22").out
        uplinks = sim.fabricmap("routes", "leaf03").out
    assert lines[-3] == "Routes spread unevenly over the uplinks of 1 of 4 switches:"
    assert lines[-1].startswith("leaf03 0.75:1 4 11 3 0 4 port 2")
    assert unused.count("No route between hosts crosses it.") == 2
    assert "leaf03 22 spine01 port 6 4xHDR 0" in " ".join(uplinks.split())


UNEQUAL = topology(*(f"sw{leaf} {port} h{leaf}{port} 1" for leaf in (1, 2) for port in range(1, 7)),
                   "sw1 21 swS 1", "sw1 22 swS 2", "sw2 21 swS 3", "sw2 22 swS 4 4xEDR", "sw2 40 an 1",
                   names={"an": "Mellanox Technologies Aggregation Node"})


@pytest.mark.parametrize("text, leaves", [
    (UNEQUAL, "leaf 2 2400 Gb/s 700 Gb/s 3.43:1 4:1 at sw2"),
    (UNEQUAL.replace("# 4xEDR", ""), "leaf 2 12 links 4 links 3:1 all alike")])
def test_oversubscription_needs_no_tables(text, leaves):
    result = fabricmap("routes", "--from", "-", input=text)
    assert (result.status, " ".join(result.out.splitlines()[1].split())) == (0, leaves)
    assert "has no forwarding tables" in result.out


def test_without_tables_a_link_has_its_shortest_paths():
    result = fabricmap("routes", "sw1", "21", "--from", "-", input=UNEQUAL)
    assert "Shortest paths cross it:\n    from h[11-16]\n    to   h[21-26]\n" in result.out


@pytest.mark.parametrize("name, words", [("ring.topo", "no tree"), ("back-to-back.topo", "no switches")])
def test_fabrics_that_are_no_tree(name, words):
    result = fabricmap("routes", "--from", TOPOLOGIES / name)
    assert result.status == 0 and words in result.out


def test_a_table_that_could_not_be_read_makes_the_result_incomplete():
    with Sim(LEAF_SPINE) as sim:
        sim.control("console", 'Error "leaf02" 100 25')
        result = sim.fabricmap("routes", "leaf02", "--json")
    assert (result.status, result.json["complete"]) == (1, False)
    assert {uplink["destinations"] for uplink in result.json["switches"][0]["uplinks"]} == {None}


@pytest.mark.parametrize("operands, words", [(["leaf01,node01"], "but not both"),
                                             (["leaf01", "99"], "99"), (["leaf9"], "no node")])
def test_bad_usage(operands, words):
    result = fabricmap("routes", *operands, "--from", LEAF_SPINE)
    assert (result.status, result.out) == (2, "") and words in result.err
