"""check --job: a fault on a job's paths is found, and one off them is not."""
import random
import re

import pytest

from harness import TOPOLOGIES, Sim, fabricmap
from paths import Map, host_of, small_pod, small_tree, with_switches
from test_planes import lacking
from topologies import rail_pod, topology
from verdicts import codes, message, timeless

LEAF_SPINE = TOPOLOGIES / "leaf-spine.topo"


def check(sim, hosts, *options):
    return sim.fabricmap("check", "--job", hosts, "--json", *options)


def hosts_in(finding):
    return {host_of(place["node"]) for place in finding.get("touches", [])}


def faults(result):
    assert result.status in (0, 1), result.err
    return [finding for finding in result.json["findings"] if finding["severity"] != "info"]


def ports_of(finding):
    return frozenset((end["node"], end["port"]) for end in finding["ports"])


def touched(fabric, hosts, ports, adaptive):
    """The hosts that have one of these ports, and those whose paths cross one between switches."""
    own = {host_of(node) for node, _ in ports if " " in node} & set(hosts)
    trunks = {port for port in ports if " " not in port[0] + fabric.peers[port][0]}
    return own | {host_of(adapter) for pair in fabric.pairs(hosts)
                  if trunks & (fabric.shortest(*pair) if adaptive else fabric.traced(*pair))
                  for adapter in pair}


@pytest.mark.parametrize("adaptive", [False, True], ids=["tables", "adaptive"])
@pytest.mark.parametrize("text", [small_pod, small_tree])
def test_errors_are_found_on_exactly_the_links_that_a_job_crosses(text, adaptive, tmp_path):
    chance = random.Random(f"{text.__name__} {adaptive}")
    with Sim(with_switches(text(), adaptive)) as sim:
        fabric = Map(sim)
        ports = chance.sample(fabric.trunks, len(fabric.trunks) // 5)
        ports += [(name, 1) for name in chance.sample(fabric.adapters, 3)]
        for node, number in ports:
            sim.control("set-counter", node, str(number), "SymbolErrorCounter=50000")
        sim.fabricmap("snapshot", "--routes", tmp_path / "saved.json")
        everywhere = [ports_of(finding) for finding in faults(sim.fabricmap("check", "--json"))]
        assert set().union(*everywhere) == {*ports, *map(fabric.peers.get, ports)}
        on_paths = 0
        for size in 1, 2, 2, 3, 4:
            hosts = chance.sample(fabric.hosts, size)
            expected = {links: found for links in everywhere if (found := touched(fabric, hosts, links, adaptive))}
            result = check(sim, ",".join(hosts))
            assert {ports_of(finding): hosts_in(finding) for finding in faults(result)} == expected
            assert (result.status, result.json["silenced"]) == (int(bool(expected)), 0)
            on_paths += len(expected)
        saved = check(sim, ",".join(hosts), "--from", tmp_path / "saved.json")
    assert timeless(saved.json) == timeless(result.json)
    assert 0 < on_paths < 5 * len(everywhere)


@pytest.mark.parametrize("text", [small_pod, small_tree])
def test_a_dead_link_or_switch_touches_the_jobs_that_would_have_crossed_it(text):
    chance = random.Random(text.__name__)
    with Sim(with_switches(text(), adaptive=False)) as sim:
        fabric = Map(sim)
        leaves = {fabric.peers[adapter, 1][0] for adapter in fabric.adapters}
        uppers = sorted({node for node, _ in fabric.peers if " " not in node} - leaves)
        outcomes = set()
        for dead in [*chance.sample(fabric.trunks, 2), *((name,) for name in (uppers[0], uppers[-1]))]:
            ports = [port for port in fabric.peers if port[:len(dead)] == dead]
            link = {*ports, *map(fabric.peers.get, ports)}
            sim.control("unplug", *map(str, dead))
            for hosts in [fabric.hosts[:1], fabric.hosts[:2], *(chance.sample(fabric.hosts, 2) for _ in range(3))]:
                expected = touched(fabric, hosts, link, adaptive=True)
                found = faults(check(sim, ",".join(hosts)))
                assert set().union(*map(hosts_in, found)) == expected, (dead, hosts)
                assert bool(found) == bool(expected)
                outcomes.add(bool(found))
            sim.control("plug", *map(str, dead))
            sim.fabricmap("counters", "--reset")
    assert outcomes == {True, False}


@pytest.fixture
def sim():
    with Sim(with_switches(LEAF_SPINE.read_text(), adaptive=False)) as running:
        yield running


def test_findings_say_which_hosts_or_pairs_they_touch(sim):
    sim.control("set-counter", "leaf01", "21", "SymbolErrorCounter=5000")
    sim.control("set-counter", "node05", "LinkDownedCounter=50")
    result = check(sim, "node[01-06]")
    assert message(result, "link-errors").endswith(
        ". In the job, it touches paths from node[01-03] to node04, and from node[04-06] to node01")
    assert message(result, "link-flapping").endswith(". In the job, it touches node05")
    assert message(result, "sm-no-standby").endswith(". It touches the whole job")
    assert sim.fabricmap("check", "--job", "node[01-06]", "--hosts").out == ""
    result = check(sim, "node[07-09]", "--ignore", "sm-no-standby")
    assert (result.status, result.json["findings"], result.json["silenced"]) == (0, [], 1)
    assert result.json["skipped"][-1] == {"rule": "job", "reason": "the rest of the fabric, which has 2 "
                                          "findings. The job's traffic can cross 3 of 30 links"}


def test_an_absent_host_is_a_finding(sim):
    sim.control("unplug", "node05")
    for hosts in "node[04-06]", "node05":
        result = check(sim, hosts)
        assert (result.status, message(result, "node-absent")) == (1, "node05 is not in the fabric")
    assert check(sim, "node[04,06]").status == 0


def test_a_dead_leaf_touches_only_the_jobs_that_had_an_adapter_on_it():
    with Sim(small_pod()) as sim:
        sim.control("unplug", "leaf04")
        assert {"gpu004"} in map(hosts_in, faults(check(sim, "gpu[003-004]")))
        assert check(sim, "gpu[001-003]").status == 0


def test_each_kind_of_fault_touches_only_the_jobs_that_meet_it():
    """gpu005 to gpu008 are on leaf03 and leaf04. What is silent comes last, as it leaves errors behind."""
    pair, own = {"gpu001", "gpu005"}, {"gpu005"}
    with Sim(rail_pod(hosts=4, rails=2)) as sim:
        for fault, cure, code, hosts in [
                ("disable leaf03 21", "enable leaf03 21", "port-disabled", pair),
                ("disable leaf03 1", "enable leaf03 1", "port-disabled", own),
                ("unplug leaf03 1", "plug leaf03 1", "adapter-missing", own),
                ("set-rate leaf03 24 1xHDR", "set-rate leaf03 24 4xHDR", "link-degraded", pair),
                ("silent leaf04", "heal leaf04", "peer-silent", set())]:
            sim.control(*fault.split())
            meets, avoids = (check(sim, job, "--only", code) for job in ("gpu001,gpu005", "gpu[001-002]"))
            assert [hosts_in(finding) for finding in faults(meets)] == [hosts], fault
            assert (avoids.status, avoids.json["findings"], avoids.json["unread"]) == (0, [], []), fault
            if code == "adapter-missing":
                assert sim.fabricmap("check", "--job", "gpu001,gpu005", "--hosts").out == "gpu005\n"
            sim.control(*cure.split())
            sim.fabricmap("counters", "--reset")


def test_a_lacking_xdr_plane_touches_the_jobs_that_cross_its_cable():
    text = lacking(("leaf1", 73, 2))
    results = [fabricmap("check", "--job", hosts, "--from", "-", "--json", input=text)
               for hosts in ("gpu11,gpu21", "gpu11,gpu12", "gpu21,gpu31")]
    assert [[(finding["code"], hosts_in(finding)) for finding in faults(result)] for result in results] == [
        [("link-degraded", {"gpu11", "gpu21"})], [], []]


def test_a_broken_route_counts_only_between_the_jobs_hosts(sim):
    sim.control("stop-sm")
    sim.control("unplug", "leaf01", "21")
    [broken] = [finding for finding in faults(check(sim, "node02,node04"))
                if finding["code"] == "route-broken"]
    assert "breaks 1 host-to-host path" in broken["message"]
    assert broken["message"].endswith("it touches paths from node02 to node04")
    assert "route-broken" not in codes(check(sim, "node02,node05"))


def test_what_a_baseline_had_touches_the_jobs_that_it_served(sim, tmp_path):
    sim.fabricmap("snapshot", tmp_path / "good.json")
    sim.control("unplug", "spine02")
    baseline = "--baseline", tmp_path / "good.json"
    assert "node-lost" in codes(check(sim, "node01,node04", *baseline))
    assert check(sim, "node[01-03]", *baseline).status == 0


@pytest.mark.parametrize("node, attribute", [("node05", 18), ("leaf02", 25)], ids=["counters", "table"])
def test_only_what_is_unread_on_its_paths_makes_a_job_incomplete(sim, node, attribute):
    sim.control("console", f'Error "{node}" 100 {attribute}')
    assert [check(sim, hosts).json["complete"] for hosts in ("node01,node05", "node01,node07")] == [False, True]


def test_a_route_that_is_no_shortest_path_is_followed():
    with Sim(with_switches((TOPOLOGIES / "ring.topo").read_text(), adaptive=False),
             "--sm-set", "routing_engine=updn", "--root", "ring01") as sim:
        fabric = Map(sim)
        pair = next(pair for pair in fabric.pairs(fabric.hosts) if fabric.traced(*pair) - fabric.shortest(*pair))
        links = fabric.traced(*pair) - fabric.shortest(*pair)
        for node, number in links:
            sim.control("set-counter", node, str(number), "SymbolErrorCounter=50000")
        result = check(sim, ",".join(map(host_of, pair)))
    assert (codes(result), result.json["complete"]) == (["link-errors"] * len(links), True)


def test_without_tables_every_shortest_path_counts():
    text = topology(*(f"sw{leaf} 1 h{leaf} 1" for leaf in (1, 2, 3)),
                    *(f"sw{leaf} 2{spine} swS{spine} {leaf} {'1xHDR' if leaf == spine == 1 else '4xHDR'}"
                      for leaf in (1, 2, 3) for spine in (1, 2)))
    result = fabricmap("check", "--job", "h[1-3]", "--from", "-", "--json", input=text)
    assert message(result, "link-degraded").endswith("it touches paths between h1 and h[2-3]")
    assert "no forwarding table is known" in result.json["skipped"][-1]["reason"]
    assert fabricmap("check", "--job", "h[2-3]", "--from", "-", input=text).status == 0


@pytest.mark.parametrize("hosts, words", [("", "no node"), ("node01,leaf01", "leaf01 is a switch"),
                                          ("leaf*", "names no host"), ("node[3-1]", r"node\[3-1\]")])
def test_a_list_that_names_no_job_is_bad_usage(hosts, words):
    result = fabricmap("check", "--job", hosts, "--from", LEAF_SPINE)
    assert (result.status, result.out) == (2, "") and re.search(words, result.err)
