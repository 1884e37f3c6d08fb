"""check --routes, on forwarding tables that OpenSM made."""
import pytest
from harness import TOPOLOGIES, Sim, fabricmap, fattree

RING = TOPOLOGIES / "ring.topo"
LEAF_SPINE = TOPOLOGIES / "leaf-spine.topo"


def route_findings(result):
    assert not [skip for skip in result.json["skipped"] if skip["rule"] == "routes"]
    return [finding for finding in result.json["findings"]
            if finding["code"] in ("route-broken", "credit-loop")]


def check_routes(sim):
    return sim.fabricmap("check", "--routes", "--json")


def ports_of(finding):
    return [(port["node"], port["port"]) for port in finding["ports"]]


def test_min_hop_in_a_ring_has_a_credit_loop_that_a_snapshot_keeps(tmp_path):
    with Sim(RING) as sim:
        live = check_routes(sim)
        sim.fabricmap("snapshot", "--routes", tmp_path / "ring.json")
    [loop] = route_findings(live)
    assert (live.status, loop["code"]) == (1, "credit-loop")
    assert sorted(ports_of(loop)) == [(f"ring0{n}", port) for n in range(1, 6) for port in (2, 3)]
    assert "cycle of 5 links" in loop["message"]
    saved = fabricmap("check", "--routes", "--json", "--from", tmp_path / "ring.json")
    assert route_findings(saved) == [loop]


@pytest.mark.parametrize("topology, options", [
    pytest.param(RING, ["--sm-set", "routing_engine=updn", "--root", "ring01"], id="ring-updn"),
    pytest.param(fattree(8, 4), [], id="fat-tree-minhop"),
    pytest.param(fattree(8, 4), ["--sm-set", "routing_engine=ftree"], id="fat-tree-ftree"),
    pytest.param(LEAF_SPINE, ["--sm-set", "lmc=2"], id="lmc"),
    pytest.param(TOPOLOGIES / "awkward.topo", [], id="awkward"),
])
def test_sound_routes_raise_no_alarm(topology, options):
    with Sim(topology, *options) as sim:
        result = check_routes(sim)
    assert route_findings(result) == []
    assert result.json["complete"]


def test_a_cable_pulled_without_an_sm_is_a_dead_end_until_one_sweeps():
    with Sim(LEAF_SPINE) as sim:
        sim.control("stop-sm")
        sim.control("unplug", "leaf01", "21")
        [dead_end] = route_findings(check_routes(sim))
        assert (dead_end["code"], dead_end["severity"]) == ("route-broken", "error")
        assert sorted(ports_of(dead_end)) == [("leaf01", 21), ("spine01", 1)]
        sim.control("start-sm", "sm01")
        assert route_findings(check_routes(sim)) == []


def test_a_dead_spine_is_one_finding():
    with Sim(LEAF_SPINE) as sim:
        sim.control("stop-sm")
        sim.control("unplug", "spine02")
        [dead_end] = route_findings(check_routes(sim))
    assert {node for node, _ in ports_of(dead_end)} == {"leaf01", "leaf02", "leaf03", "leaf04"}
