"""`fabricmap counters` as text, CSV and JSON, and scans that are cut short."""
import csv
import io
import signal

import pytest

from harness import FABRICMAP, TOPOLOGIES, Sim, fabricmap

LEAF_SPINE = TOPOLOGIES / "leaf-spine.topo"
SLOW_WIRE = {"preload": "madwire", "env": {"MADWIRE_RTT_US": 100000}}


@pytest.fixture(scope="module")
def sim():
    with Sim(LEAF_SPINE) as started:
        started.control("set-device", "leaf02", "lacks=wide-counters,fec-counters")
        started.control("set-counter", "leaf02", "2", "SymbolErrorCounter=9", "LinkDownedCounter=255")
        yield started


def ports_of(result):
    return {(port["node"], port["port"]): port for port in result.json["ports"]}


def test_every_linked_port_is_read_and_none_is_reset(sim):
    result = sim.fabricmap("counters", "--json", preload="madwire")
    assert result.status == 0 and " sets=0 " in result.err
    links = sim.fabricmap("links", "--json").json["links"]
    assert set(ports_of(result)) == {(e["node"], e["port"]) for link in links for e in link["ports"]}
    port = ports_of(result)["leaf02", 2]
    assert port["counters"]["symbol_error"] == "9"
    assert port["counters"]["fec_corrected_blocks"] is None
    assert port["saturated"] == ["link_downed"]


def test_data_is_in_bytes(sim):
    sim.control("set-counter", "leaf02", "9", f"PortCountersExtended.PortXmitData={2 ** 63}")
    port = sim.fabricmap("counters", "leaf02", "9", "--json").json["ports"][0]
    assert port["counters"]["transmit_data_bytes"] == str(2 ** 65) and port["peer"] is None


def test_text_and_csv(sim):
    rows = sim.fabricmap("counters", "--only-errors").out.splitlines()
    assert len(rows) == 2 and rows[1].endswith("symbol_error=9 link_downed=255+")
    assert "255 (saturated)" in sim.fabricmap("counters", "leaf02", "2").out
    table = list(csv.DictReader(io.StringIO(sim.fabricmap("counters", "leaf02", "--csv").out)))
    assert {row["node"] for row in table} == {"leaf02"}
    assert (table[1]["symbol_error"], table[1]["saturated"]) == ("9", "link_downed")


def test_one_node_costs_only_its_own_gmps(sim):
    # Its path, what its agent offers, and two sets of counters.
    assert " gmp=4 " in sim.fabricmap("counters", "node05", preload="madwire").err


def test_intervals_show_growth_and_not_totals(sim):
    port = ports_of(sim.fabricmap("counters", "--interval", "0.05", "--json"))["leaf02", 2]
    assert port["growth"]["symbol_error"] == "0" and port["growth"]["link_downed"] is None
    assert 0 < port["receive_utilisation"] < 0.01
    rows = sim.fabricmap("counters", "node05", "--interval", "0.01", "--count", "3", "--csv").out
    assert [row[:6] for row in rows.splitlines()] == ["node,g", "node05", "node05", "node05"]


def test_top_shows_new_errors_and_ends_at_ctrl_c(sim):
    with sim.popen([FABRICMAP, "counters", "--top", "--interval", "0.05"]) as top:
        assert "60 ports" in top.stdout.readline()
        sim.control("set-counter", "leaf03", "1", "PortRcvErrors=7")
        line = next(line for _, line in zip(range(20000), top.stdout) if "receive_errors" in line)
        top.send_signal(signal.SIGINT)
        top.communicate()
    sim.control("set-counter", "leaf03", "1", "PortRcvErrors=0")
    assert line.startswith("leaf03 port 1") and line.endswith("receive_errors=7\n")
    assert top.returncode == 0


def test_a_snapshot_gives_its_counters(sim, tmp_path):
    sim.fabricmap("snapshot", tmp_path / "s.json")
    result = fabricmap("counters", "--from", tmp_path / "s.json", "--json")
    assert ports_of(result)["leaf02", 2]["counters"]["symbol_error"] == "9"
    assert len(result.json["ports"]) == 60


@pytest.mark.parametrize("flag", [None, "-p"])
def test_a_topology_spares_discovery(sim, tmp_path, flag):
    (tmp_path / "map").write_text(sim.debian("ibnetdiscover", *filter(None, [flag])).out)
    result = sim.fabricmap("counters", "--topology", tmp_path / "map", "--json", preload="madwire")
    assert result.status == 0 and len(result.json["ports"]) == 60
    empty_ports, fec_modes = 6 * 40 - 46, 60
    assert int(result.err.split(" smp=")[1].split()[0]) < 40 + empty_ports + fec_modes


def test_a_lid_that_moved_is_noticed(sim, tmp_path):
    text = LEAF_SPINE.read_text()
    (tmp_path / "old").write_text(
        text.replace("lid 9 ", "lid X ").replace("lid 10 ", "lid 9 ").replace("lid X ", "lid 10 "))
    result = sim.fabricmap("counters", "--topology", tmp_path / "old", "--json")
    assert result.status == 1 and "no longer to node0" in result.err
    assert ports_of(result)["node01 mlx5_0", 1]["lid"] == 9


def test_an_unread_port_is_named_and_has_no_row():
    with Sim(LEAF_SPINE) as sim:
        sim.control("silent", "node02")
        result = sim.fabricmap("counters", "--topology", LEAF_SPINE, "--json")
    assert result.status == 1 and not result.json["complete"]
    assert result.json["unread"] == ["PortCounters of node02 mlx5_0: no answer"]
    assert len(result.json["ports"]) == 59


def test_without_an_sm_it_says_so():
    with Sim(LEAF_SPINE, "--no-sm") as sim:
        for arguments in [], ["leaf01"], ["--topology", LEAF_SPINE]:
            result = sim.fabricmap("counters", *arguments)
            assert result.status != 0 and "no subnet manager" in result.err


@pytest.mark.parametrize("arguments, cause", [
    (["leaf01", "99"], "leaf01 has no port '99'"),
    (["nobody"], "no node has the name"),
    (["--interval", "-1"], "not a time"),
    (["--count", "2"], "--count goes with"),
    (["--top", "--json"], "not both"),
    (["--prometheus", "leaf01"], "give no NODE"),
    (["--listen", "127.0.0.1:70000"], "not a TCP port"),
    (["--from", LEAF_SPINE], "holds no counters"),
])
def test_bad_usage(sim, arguments, cause):
    result = sim.fabricmap("counters", *arguments)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1) and cause in result.err


@pytest.mark.parametrize("command", ["links", "counters", "ibnetdiscover", "check"])
def test_a_deadline_gives_what_was_read(sim, command):
    result = sim.fabricmap(command, "--json", "--deadline", "1", **SLOW_WIRE)
    assert result.status == 1 and not result.json["complete"]
    assert any("the scan was stopped" in line for line in result.json["unread"])


def test_ctrl_c_gives_what_was_read(sim):
    with sim.popen([FABRICMAP, "links", "--debug"], **SLOW_WIRE) as scan:
        next(line for line in scan.stderr if "SwitchInfo" in line)
        scan.send_signal(signal.SIGINT)
        out, err = scan.communicate()
    assert scan.returncode == 1 and "incomplete" in err
    assert 2 <= len(out.splitlines()) < 31
