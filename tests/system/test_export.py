import csv
import io
import json
import re
import sys
from pathlib import Path

import pytest
from harness import TOPOLOGIES, Sim, fabricmap, fattree, run
from topologies import link_set, rail_pod, topology

AWKWARD = (TOPOLOGIES / "awkward.topo").read_text()
LEAF_SPINE = (TOPOLOGIES / "leaf-spine.topo").read_text()


def export(format, text):
    result = fabricmap("export", format, "--from", "-", input=text)
    assert result.status == 0, result.err
    return result.out


def slurm_loads(conf, hosts, folder):
    """The hosts that Slurm finds below each switch."""
    (folder / "topology.conf").write_text(conf)
    (folder / "slurm.conf").write_text(
        "ClusterName=test\nSlurmctldHost=localhost\nTopologyPlugin=topology/tree\n"
        f"NodeName={hosts}\n")
    result = run([sys.executable, Path(__file__).with_name("slurm_parser.py")],
                 env={"SLURM_CONF": folder / "slurm.conf"})
    # Slurm also warns when a busy machine makes it slow.
    complaint = re.search("error|fatal|warning(?!: Note very large processing time)", result.err, re.I)
    assert result.status == 0 and not complaint, result.err
    return dict(re.findall(r"Switch level:\d+ name:(\S+) nodes:(\S+)", result.err))


def test_a_host_whose_first_rail_is_down_stays_under_its_leaf():
    whole = export("slurm", rail_pod())
    assert "SwitchName=leaf09 Nodes=gpu[007-012]\n" in whole
    assert export("slurm", rail_pod(without=lambda cable: re.search("gpu009 mlx5_[01]", cable))) == whole
    assert export("slurm", rail_pod(rails=2, without=lambda cable: "gpu002 mlx5_0" in cable)) == export(
        "slurm", rail_pod(rails=2))


def test_a_plan_has_each_cable_once():
    rows = list(csv.reader(io.StringIO(export("plan", AWKWARD))))
    assert rows[0] == ["A-Node", "A-Port", "Z-Node", "Z-Port", "A-GUID", "Z-GUID", "Rate"]
    assert rows[1] == ["MF0;core:MQM8700/U1", "1", "admin mlx5_0", "1", "0x0002c90300a00020",
                       "0x0002c90300100010", "4xHDR"]
    assert len(rows) == 1 + 14
    assert not any("Aggregation" in row[2] for row in rows)


@pytest.mark.parametrize("name", ["awkward", "back-to-back", "leaf-spine", "ring"])
def test_a_plan_checks_clean_against_its_fabric(name, tmp_path):
    path = TOPOLOGIES / f"{name}.topo"
    assert fabricmap("export", "plan", "--from", path, "-o", tmp_path / "plan.csv").status == 0
    result = fabricmap("cabling", "--plan", tmp_path / "plan.csv", "--from", path, "--json")
    assert (result.status, result.json["findings"]) == (0, [])


def test_slurm_gets_leaves_and_spines(tmp_path):
    conf = export("slurm", LEAF_SPINE)
    assert conf.splitlines() == [
        "SwitchName=leaf01 Nodes=node[01-03],sm01",
        "SwitchName=leaf02 Nodes=node[04-06]",
        "SwitchName=leaf03 Nodes=node[07-09]",
        "SwitchName=leaf04 Nodes=node[10-12],sm02",
        "SwitchName=spine01 Switches=leaf[01-04]",
        "SwitchName=spine02 Switches=leaf[01-04]"]
    hosts = "node[01-12],sm[01-02]"
    assert slurm_loads(conf, hosts, tmp_path)["spine02"] == hosts


def test_slurm_gets_a_host_with_several_adapters_once(tmp_path):
    below = slurm_loads(export("slurm", fattree(8, 4)), "node[0000-0007]", tmp_path)
    assert below["leaf00-00"] == "node0000" and "leaf00-01" not in below
    assert below["spine01-00"] == "node[0002-0003]"
    assert below["core03-01"] == "node[0000-0007]"


def test_slurm_gets_a_root_where_the_fabric_has_none(tmp_path):
    conf = export("slurm", (TOPOLOGIES / "ring.topo").read_text())
    assert slurm_loads(conf, "node[01-05]", tmp_path)["fabric"] == "node[01-05]"


def test_slurm_ranges_keep_each_name(tmp_path):
    hosts = "n n8 n9 n10 n011 n012 n099 n100 n7-ib m1".split()
    conf = export("slurm", topology(*(f"sw {port} {host} 1" for port, host in enumerate(hosts, 1))))
    assert conf == "SwitchName=sw Nodes=m1,n,n[8-10,011-012,099-100],n7-ib\n"
    slurm_loads(conf, ",".join(hosts), tmp_path)


def test_slurm_names_are_legal_and_unique(tmp_path):
    names = {"sw1": "a b[1]=" + "x" * 57, "sw2": "a b[1]=" + "x" * 56 + "y",
             "sw3": "MF0;big:MCS8500/S01/U1", "sw4": "Quantum Mellanox Technologies",
             "odd": "x,y\\", "new": "MT4123 ConnectX6"}
    text = topology("sw1 1 h1 1", "sw2 1 h2 1", "sw1 2 odd 1", "sw1 3 new 1", "sw1 9 sw3 1",
                    "sw2 9 sw3 2", "sw1 10 sw4 1", "sw2 10 sw4 2", names=names, guids={"sw4": 0xab})
    result = fabricmap("export", "slurm", "--from", "-", input=text)
    assert "host name: 2" in result.err and result.out.count("# Left out") == 2
    below = slurm_loads(result.out, "h[1-2]", tmp_path)
    assert below["big-S01-U1"] == below["switch-00000000000000ab"] == "h[1-2]"
    assert len(below) == 4 and all(len(name) <= 64 for name in below)


def test_graphviz_shows_names_as_they_are():
    name = 'a"]; x -- y [\\N &lt; <b>\\'
    text = topology("sw 1 h 1", "sw 2 h 2", "sw 3 sw 4", "sw 40 agg 1",
                    names={"h": name, "agg": "Mellanox Technologies Aggregation Node"})
    result = run(["dot", "-Tjson"], input=export("dot", text))
    assert (result.status, result.err) == (0, "")
    graph = json.loads(result.out)
    steps = [step for node in graph["objects"] for step in node["_ldraw_"]]
    assert [step["text"] for step in steps if "text" in step] == ["sw", name]
    assert sorted((edge["taillabel"], edge["headlabel"]) for edge in graph["edges"]) == [
        ("1", "1"), ("2", "2"), ("3", "4")]


def test_graphviz_draws_spines_above_leaves_above_hosts():
    graph = json.loads(run(["dot", "-Tjson0"], input=export("dot", LEAF_SPINE)).out)
    height = {node["label"]: float(node["pos"].split(",")[1]) for node in graph["objects"]}
    assert height["spine01"] > height["leaf01"] > height["node01 mlx5_0"]


def test_a_name_map_names_a_fabric_that_lost_its_names(tmp_path):
    (tmp_path / "map").write_text(export("name-map", topology("sw 1 h 1", names={"h": 'a "b" #1'})))
    result = fabricmap("links", "--json", "--from", "-", "--node-name-map", tmp_path / "map",
                       input=topology("sw 1 h 1", names={"sw": "x", "h": "y"}))
    assert link_set(result.json)[0][0] == [("a 'b' #1", 1), ("sw", 1)]


def test_ibsim_input_from_the_live_fabric_is_the_same_fabric(tmp_path):
    with Sim(LEAF_SPINE, "--no-sm") as sim:
        assert sim.fabricmap("export", "ibsim", "-o", tmp_path / "net").status == 0
    result = fabricmap("diff", TOPOLOGIES / "leaf-spine.topo", tmp_path / "net", "--json")
    assert (result.status, result.json["findings"]) == (0, [])


@pytest.mark.parametrize("args, cause", [
    ([], "give a format"), (["xml"], "'xml' is not a format"),
    (["slurm"], "no switch has"), (["name-map"], "no GUIDs")])
def test_a_failed_export_keeps_the_earlier_file(args, cause, tmp_path):
    (tmp_path / "out").write_text("earlier")
    result = fabricmap("export", *args, "--from", "-", "-o", tmp_path / "out", input='Hca 1 "h"\n')
    assert result.status == 2 and cause in result.err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
