import csv
import io
import os
import re

import pytest
from harness import TOPOLOGIES, Sim, fabricmap, fattree, run
from topologies import link_set, topology

AWKWARD = TOPOLOGIES / "awkward.topo"
LEAF_SPINE = TOPOLOGIES / "leaf-spine.topo"


@pytest.fixture(scope="module")
def sim():
    with Sim(AWKWARD) as running:
        yield running


def listed(*args, **options):
    result = fabricmap("links", "--json", *args, **options)
    assert (result.status, result.err) == (0, "")
    return result.json


def first_ends(*args):
    links = listed("--from", AWKWARD, *args)["links"]
    return [(link["ports"][0]["node"], link["ports"][0]["port"]) for link in links]


def test_text_shows_what_a_file_lacks_as_unknown():
    result = fabricmap("links", "--from", TOPOLOGIES / "back-to-back.topo")
    assert [line.split() for line in result.out.splitlines()] == [
        "NODE PORT LID PEER PORT LID WIDTH SPEED STATE".split(),
        "node01 mlx5_0 1 1 node02 mlx5_0 1 2 4x HDR -".split()]


def test_json_has_both_ends():
    assert listed("--from", LEAF_SPINE, "sm01") == {
        "schema": 1, "complete": True, "unread": [], "links": [{
            "ports": [
                {"node": "sm01 mlx5_0", "guid": "0x0002c90300100010", "port": 1,
                 "port_guid": "0x0002c90300100011", "type": "adapter", "lid": 1},
                {"node": "leaf01", "guid": "0x0002c90300a00030", "port": 4, "type": "switch",
                 "lid": 3}],
            "width": "4x", "speed": "HDR", "state": None}]}


@pytest.mark.parametrize("node", ["storage", "storage mlx4_0", "5", "0x0002c90300100050"])
def test_a_node_is_a_name_lid_or_guid(node):
    assert first_ends(node) == [("storage mlx4_0", 1), ("storage mlx4_0", 2)]


def test_rate_filters():
    assert first_ends("--rate", "1x") == [("MF0;core:MQM8700/U1", 4), ("Old switch # 3", 3)]
    assert first_ends("--rate", "fdr10", "--node", "core") == [("MF0;core:MQM8700/U1", 13)]
    assert len(first_ends("--not-rate", "4xHDR")) == 11
    assert first_ends("--not-rate", "200G") == first_ends("--not-rate", "4xHDR")


@pytest.mark.parametrize("args, cause", [
    (["--rate", "5x"], "not a rate"),
    (["nonesuch"], "no node"),
    (["core port 99"], "99"),
    (["--csv", "--json"], "--csv"),
    (["--from", "/nonexistent"], "/nonexistent"),
    (["--from", "-"], "standard input: the file is empty"),
])
def test_bad_input_gets_one_line(args, cause):
    result = fabricmap("links", "--from", AWKWARD, *args)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err


def test_a_cut_off_file_is_named_with_its_line():
    lines = LEAF_SPINE.read_text().splitlines(keepends=True)
    result = fabricmap("links", "--from", "-", input="".join(lines[:11]))
    assert (result.status, result.out) == (2, "")
    assert "standard input:11: the file is cut off" in result.err


def test_hostile_names_stay_text():
    text = topology("a 1 b 1", names={"a": '=cmd("x"),y', "b": "b\a\udcff\u202e"})
    rows = list(csv.DictReader(io.StringIO(
        fabricmap("links", "--csv", "--from", "-", input=text).out)))
    assert [(row["node"], row["peer_node"]) for row in rows] == [("'=cmd(\"x\"),y", "b?????")]
    assert "b?????" in fabricmap("links", "--from", "-", input=text).out
    assert link_set(listed("--from", "-", input=text))[0][0] == [('=cmd("x"),y', 1), ("b?????", 1)]


def test_a_name_map_renames_nodes(tmp_path):
    (tmp_path / "map").write_text('0x0002c90300100080 "gpu8"\n')
    assert first_ends("--node-name-map", tmp_path / "map", "gpu8") == [("gpu8", 1)]


def test_the_generator_makes_a_full_tree():
    assert len(listed("--from", "-", input=fattree(8, 4))["links"]) == 3 * 64
    assert run([TOPOLOGIES / "fattree", 7, 4]).status == 2


@pytest.mark.parametrize("path", sorted(TOPOLOGIES.glob("*.topo")), ids=lambda path: path.name)
def test_plain_ibsim_loads_the_example_fabrics(path):
    dump = run(["ibsim", path], input="Dump\nQuit\n", env={"IBSIM_SOCKNAME": f"links{os.getpid()}"})
    linked_ports = re.findall(r'\[[1-9]\d*\]\t"[^"]+"\[\d+\].*LinkUp', dump.out)
    assert len(linked_ports) == 2 * len(listed("--from", path)["links"])


def test_live_links_are_those_of_the_file(sim):
    live = sim.fabricmap("links", "--json").json
    assert [link.pop("state") for link in live["links"]] == ["Active"] * 15
    saved = listed("--from", AWKWARD)
    assert [link.pop("state") for link in saved["links"]] == [None] * 15
    assert live == saved


@pytest.mark.parametrize("flags", [[], ["-f"], ["-g"], ["-s"], ["-m"], ["-p"], ["-p", "-s"]])
def test_what_ibnetdiscover_prints_reads_back(sim, flags):
    dump = sim.debian("ibnetdiscover", *flags)
    assert dump.status == 0
    assert link_set(listed("--from", "-", input=dump.out)) == link_set(listed("--from", AWKWARD))


def test_a_cache_of_ibnetdiscover_reads_back(sim, tmp_path):
    assert sim.debian("ibnetdiscover", "--cache", tmp_path / "cache").status == 0
    cached, saved = (link_set(listed("--from", path)) for path in (tmp_path / "cache", AWKWARD))
    assert [ends for ends, *_ in cached] == [ends for ends, *_ in saved]
