"""One way to name nodes and ports, in every native command."""
import datetime

import pytest

from harness import TOPOLOGIES, Sim, fabricmap
from topologies import topology
from verdicts import codes, finding, found, message

QUANTUM_2 = "devid=0xd2f2\n"
FACTORY = "Quantum Mellanox Technologies"


def pod(rates=None, without=(), names=None):
    """Four hosts with two adapters each, on two rails under two spines."""
    cables = {f"swleaf{rail + 1} {host}": f"gpu{host}_{rail} 1"
              for rail in range(2) for host in range(1, 5)}
    cables |= {f"swleaf{leaf} {36 + spine}": f"swspine{spine} {leaf}"
               for leaf in (1, 2) for spine in (1, 2)}
    spaced = {f"gpu{host}_{rail}": f"gpu{host:02} mlx5_{rail}"
              for rail in range(2) for host in range(1, 5)}
    text = topology(*(f"{near} {far} {(rates or {}).get(near, '')}"
                      for near, far in cables.items() if near not in without),
                    names=spaced | (names or {}))
    return text.replace("switchguid", QUANTUM_2 + "switchguid").replace("Switch 40", "Switch 64")


def links(*nodes, text=pod()):
    result = fabricmap("links", "--json", "--from", "-", *nodes, input=text)
    assert result.status in (0, 1), result.err
    ends = [link["ports"][0] for link in result.json["links"]]
    return result, [(end["node"], end["port"]) for end in ends]


def adapters(*hosts):
    return [(f"gpu{host:02} mlx5_{rail}", 1) for host in hosts for rail in range(2)]


@pytest.mark.parametrize("nodes, expected", [
    ("gpu03", adapters(3)),
    ("GPU03", adapters(3)),
    ("gpu[03-04]", adapters(3, 4)),
    ("gpu0[1,4],gpu02", adapters(1, 2, 4)),
    ("*3 mlx5_?", adapters(3)),
    pytest.param("gpu[" + "01," * 200 + "04]", adapters(1, 4), id="a long set"),
    pytest.param("swleaf1 port " + "1," * 200 + "2", [("swleaf1", 1), ("swleaf1", 2)], id="many ports"),
    ("gpu03 mlx5_1", [("gpu03 mlx5_1", 1)]),
    ("swleaf1 port 3", [("swleaf1", 3)]),
    ("swleaf1 port 19/1", [("swleaf1", 37)]),
    ("swleaf1 port 38 (panel 19/2)", [("swleaf1", 38)]),
    ("swleaf[1-2] port 1,37-38", [(f"swleaf{leaf}", port) for leaf in (1, 2) for port in (1, 37, 38)]),
    ("swleaf1 port 1,gpu04 mlx5_1", [("gpu04 mlx5_1", 1), ("swleaf1", 1)]),
])
def test_what_an_item_selects(nodes, expected):
    result, ends = links(nodes)
    assert (result.status, sorted(ends)) == (0, expected)


@pytest.mark.parametrize("nodes, cause", [
    ("gpu3", "no node has the name, LID or GUID 'gpu3'"),
    ("gpu[07-09]", "no node has"),
    ("gpu01,", "no node has"),
    ("swleaf1 port 65", "swleaf1 has no port '65'"),
    ("swleaf1 port 33/1", "swleaf1 has no port '33/1'"),
    ("swleaf1 port 4-2", "no port '2'"),
])
def test_an_item_that_fits_nothing_is_a_mistake(nodes, cause):
    result = fabricmap("links", "--from", "-", nodes, input=pod())
    assert (result.status, result.out) == (2, "") and cause in result.err


def test_a_shared_name_selects_all_and_its_label_selects_one():
    text = pod(names={"swspine1": FACTORY, "swspine2": FACTORY})
    result, ends = links(FACTORY, text=text)
    assert len(ends) == 4
    guid = result.json["links"][0]["ports"][0]["guid"]
    assert len(links(f"{FACTORY} [{guid}]", text=text)[1]) == 2
    assert len(links(f"{FACTORY} [{guid}] port 1", text=text)[1]) == 1


def test_the_text_of_links_tells_nodes_apart_and_has_panel_labels():
    text = pod(names={"swspine1": FACTORY, "swspine2": FACTORY})
    result, _ = links("swleaf1 port 37", text=text)
    near, far = result.json["links"][0]["ports"]
    assert (near["panel"], far["panel"]) == ("19/1", "1/1")
    row = fabricmap("links", "--from", "-", "swleaf1 port 37", input=text).out.splitlines()[1]
    assert "37 (panel 19/1)" in row and f"{FACTORY} [{far['guid']}]" in row


def test_links_names_the_absent_hosts_of_a_list():
    result, ends = links("gpu[04-06]")
    assert (result.status, ends) == (1, adapters(4))
    assert "gpu05 and gpu06 are not in the fabric" in result.err


def check(text, *options):
    return fabricmap("check", "--json", "--from", "-", *options, input=text)


@pytest.mark.parametrize("option", ["--only=*:gpu[03-05]", "--only=link-errors:gpu[03-05]",
                                    "--expect=gpu[03-05]=4xHDR"])
def test_an_absent_node_is_never_a_pass(option):
    result = check(pod(), option)
    assert (result.status, found(result)) == (1, [finding("node-absent", "gpu05")])
    assert check(pod(), option, "--ignore", "node-absent:gpu05").status == 0


@pytest.mark.parametrize("term, silenced", [
    ("link-degraded:swleaf1 port 37", 1), ("link-degraded swleaf1 port 19/1", 1),
    ("*:swleaf[1-2] port 37-38", 2), ("*:swspine1 port 1", 1), ("*:swleaf1 port 38", 0)])
def test_terms_take_ports(term, silenced):
    text = pod({"swleaf1 37": "1xHDR", "swleaf2 38": "1xHDR"})
    assert check(text, "--ignore", term).json["silenced"] == silenced
    assert codes(check(text, "--only", term)).count("link-degraded") == silenced


def test_diff_selects_and_silences(tmp_path):
    (tmp_path / "old").write_text(pod())
    new = pod({"swleaf1 1": "1xHDR"}, without=["swleaf2 38"])

    def diff(*options):
        return fabricmap("diff", tmp_path / "old", "-", *options, input=new)

    assert codes(diff("--json")) == ["cable-lost", "rate-changed"]
    assert codes(diff("--json", "--ignore", "cable-lost:swleaf2 port 19/2")) == ["rate-changed"]
    assert codes(diff("--json", "--only", "*:gpu01")) == ["rate-changed"]
    assert diff("--only", "*:gpu02").status == 0
    assert diff("--hosts").out == "gpu01\n"
    assert "found only by check" in diff("--only", "link-errors").err


def test_diff_knows_a_lost_host_by_its_old_name(tmp_path):
    (tmp_path / "old").write_text(pod())
    new = pod(without=["swleaf1 4", "swleaf2 4"])
    result = fabricmap("diff", "--json", "--only", "*:gpu04", tmp_path / "old", "-", input=new)
    assert set(codes(result)) == {"node-lost"}
    assert fabricmap("diff", "--ignore", "*:gpu04", tmp_path / "old", "-", input=new).status == 0


@pytest.fixture(scope="module")
def sim():
    with Sim(TOPOLOGIES / "leaf-spine.topo") as running:
        yield running


def test_the_verdict_says_when_and_from_where(sim, tmp_path):
    before = datetime.datetime.now(datetime.timezone.utc).replace(microsecond=0)
    report = sim.fabricmap("check", "--json", at="node03", env={"TZ": "Asia/Tokyo"}).json
    after = datetime.datetime.now(datetime.timezone.utc)
    assert before <= datetime.datetime.fromisoformat(report["time"]) <= after
    assert (report["origin"]["node"], report["origin"]["device"]) == ("node03 mlx5_0", "ibsim0")
    sim.fabricmap("snapshot", tmp_path / "saved.json", at="node03")
    saved = fabricmap("check", "--from", tmp_path / "saved.json")
    assert saved.out.startswith("Seen from node03 mlx5_0 at 2")
    assert check(pod()).json["time"] is None


def counted(sim, *nodes):
    result = sim.fabricmap("counters", "--json", *nodes)
    return result, [(port["node"], port["port"]) for port in result.json["ports"]]


def test_counters_takes_lists_and_ports(sim):
    assert counted(sim, "node[03-04]")[1] == [("node03 mlx5_0", 1), ("node04 mlx5_0", 1)]
    both = [("leaf01", 2), ("leaf01", 3), ("leaf02", 2), ("leaf02", 3)]
    assert counted(sim, "leaf0[1-2]", "2-3")[1] == counted(sim, "leaf0[1-2] port 2,3")[1] == both
    result, ports = counted(sim, "node[12-13]")
    assert (result.status, ports) == (1, [("node12 mlx5_0", 1)])
    assert "node13 is not in the fabric" in result.err


def test_classic_commands_take_panel_labels():
    with Sim(pod()) as sim:
        for before, after in [(["ibportstate", "swleaf1"], []), (["perfquery", "swleaf1"], []),
                              (["smpquery", "portinfo", "swleaf1"], []),
                              (["ibportstate", "--dry-run", "swleaf1"], ["disable", "--force"])]:
            result = sim.fabricmap(*before, "19/2", *after)
            assert result.status == 0 and "Lid 1 port 38" in result.out
        assert counted(sim, "swleaf1", "19/2")[1] == [("swleaf1", 38)]
        refused = sim.fabricmap("ibportstate", "gpu01 mlx5_0", "1/1", "disable")
        assert refused.status != 0 and "has no port '1/1'" in refused.err


def test_smps_reach_a_named_node_that_the_tables_no_longer_lead_to():
    with Sim(pod()) as sim:
        sim.control("stop-sm")
        lid = sim.fabricmap("ibaddr", "--json", "swspine1").json["lid"]
        sim.control("unplug", "swleaf1", "37")
        assert sim.fabricmap("smpquery", "-t", "50", "nodedesc", lid).status != 0
        assert "swspine1" in sim.fabricmap("smpquery", "nodedesc", "swspine1").out
        assert sim.fabricmap("ibportstate", "swspine1", "9", "disable").status == 0


def test_only_keeps_the_silent_leaf_that_hides_a_host(sim):
    sim.control("silent", "leaf02")
    result = sim.fabricmap("check", "--json", "--only", "*:node05", "-t", "100")
    assert codes(result) == ["node-absent", "peer-silent"]
    assert message(result, "node-absent") == "node05 is not in what could be read"
