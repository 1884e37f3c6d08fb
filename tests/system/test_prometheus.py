"""Metrics: their format, the server, and a real Prometheus."""
import contextlib
import gzip
import http.client
import os
import re
import socket
import urllib.error
import urllib.parse
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from harness import ROOT, TIMEOUT, TOPOLOGIES, Sim, eventually, fattree, run
from scraping import DIRECT, get, prometheus, serving, values

LEAF_SPINE = TOPOLOGIES / "leaf-spine.topo"
LEAF01 = 'guid="0x0002c90300a00030"'
TWO_SMS = ["--fast-failover", "--sm", "sm01:10", "--sm", "sm02:5", "--at", "node12"]


def assert_promtool_accepts(text):
    result = run(["promtool", "check", "metrics"], input=text)
    assert (result.status, result.out + result.err) == (0, "")
    series = [line.rpartition(" ")[0] for line in text.splitlines() if not line.startswith("#")]
    assert len(series) == len(set(series))


@pytest.fixture(scope="module")
def sim():
    with Sim(LEAF_SPINE) as started:
        started.control("set-counter", "leaf01", "2", "SymbolErrorCounter=4321")
        yield started


def test_names_and_labels_are_those_of_infiniband_exporter(sim):
    text = sim.fabricmap("counters", "--prometheus").out
    assert_promtool_accepts(text)
    for line in [
        f'infiniband_switch_port_symbol_error_total{{{LEAF01},port="2"}} 4321',
        'infiniband_hca_port_link_downed_total{guid="0x0002c90300100011",port="1"} 0',
        f'infiniband_switch_info{{{LEAF01},switch="leaf01",lid="3"}} 1',
        f'infiniband_switch_port_rate_bytes_per_second{{{LEAF01},port="1"}} 25000000000',
        'infiniband_hca_raw_rate_bytes_per_second{guid="0x0002c90300100011"} 25000000000',
        f'infiniband_switch_uplink_info{{{LEAF01},port="1",switch="leaf01",uplink="node01 mlx5_0",'
        'uplink_guid="0x0002c90300100091",uplink_type="CA",uplink_port="1",uplink_lid="9"} 1',
    ]:
        assert line in text.splitlines()
    assert len(values(text, r"infiniband_\w+_port_vl15_dropped_total")) == 60
    assert values(text, "fabricmap_findings", 'code="link-errors"') == [1]


def test_odd_names_twins_and_a_slow_link_give_sound_metrics():
    text = LEAF_SPINE.read_text().replace("node01 mlx5_0", "a\\b {x}")
    text = re.sub(r'("node04 mlx5_0" lid \d+|lid \d+ lmc 0 "leaf02" lid \d+) 4x', r"\1 1x", text, 2)
    with Sim(text) as sim:
        sim.control("set-guid", "node02", "0x0002c903001000b0")
        metrics = sim.fabricmap("counters", "--prometheus").out
    assert_promtool_accepts(metrics)
    assert 'hca="a\\\\b {x}"' in metrics
    assert values(metrics, "fabricmap_link_degraded", 'peer="node04 mlx5_0"') == [1]


def test_the_textfile_is_replaced_whole_and_tells_of_a_failure(sim, tmp_path):
    path = tmp_path / "ib.prom"
    assert sim.fabricmap("counters", "--prometheus", "--output", path).status == 0
    assert values(path.read_text(), "fabricmap_sweep_success") == [1]
    assert sim.fabricmap("counters", "--prometheus", "--output", path, "-C", "gone").status == 3
    assert values(path.read_text(), "fabricmap_sweep_success") == [0]
    assert os.listdir(tmp_path) == ["ib.prom"]


def test_links_of_a_topology_that_are_gone_show_as_down():
    with Sim(LEAF_SPINE) as sim:
        sim.control("unplug", "leaf01", "1")
        sim.control("unplug", "leaf02", "21")
        result = sim.fabricmap("counters", "--prometheus", "--topology", LEAF_SPINE)
    assert result.status == 0 and values(result.out, "fabricmap_sweep_discovered") == [0]
    assert sorted(values(result.out, "fabricmap_link_up")) == [0] * 2 + [1] * 28
    assert len(values(result.out, r"infiniband_\w+_port_symbol_error_total")) == 56


def test_a_topology_needs_the_fec_mode_of_one_end_for_the_counters_of_both():
    with Sim(fattree(8, 2)) as sim:
        sim.control("set-counter", "leaf00-00", "5", "PortFECUncorrectableBlockCounter=3")
        sim.control("set-counter", "spine00-00", "1", "PortFECUncorrectableBlockCounter=4")
        topology = sim.fabricmap("ibnetdiscover").out
        text = sim.fabricmap("counters", "--prometheus", "--topology", "-", input=topology).out
    blocks = values(text, r"infiniband_\w+_port_fec_uncorrectable_blocks_total")
    assert sorted(blocks) == [0] * (2 * len(values(text, "fabricmap_link_up")) - 2) + [3, 4]
    assert values(text, "fabricmap_sweep_discovered") == [0]


def test_silent_nodes_show_as_infiniband_exporter_has_them():
    def counts(name):
        return [values(text, f"infiniband_exporter_collect_{name}", f'"{collector}"')[0]
                for collector in ("ibnetdiscover", "switch", "hca")]

    with Sim(LEAF_SPINE) as sim, serving(sim) as server:
        text = get(server.url)
        assert counts("errors") == counts("timeouts") == [0, 0, 0]
        sim.control("silent", "node01")
        text = get(server.url)
        assert (counts("errors"), counts("timeouts")) == ([0, 0, 0], [0, 0, 1])
        text = sim.fabricmap("counters", "--prometheus").out
        assert counts("timeouts") == [1, 0, 0]


@pytest.mark.parametrize("accepted, packed", [
    ("gzip", True), ("br;q=0, GZIP; q=0.5", True), ("gzip;q=0, identity;q=1", False), ("br", False)])
def test_replies_are_compressed_for_those_who_ask(sim, accepted, packed):
    with serving(sim) as server:
        with DIRECT.open(urllib.request.Request(server.url, headers={"Accept-Encoding": accepted})) as reply:
            body = reply.read()
    assert reply.headers["Content-Encoding"] == ("gzip" if packed else None)
    text = (gzip.decompress(body) if packed else body).decode()
    assert len(values(text, r"infiniband_\w+_port_vl15_dropped_total")) == 60 and text.endswith("\n")
    assert not packed or len(body) < len(text) / 10


def connect(stack, server):
    client = stack.enter_context(socket.socket())
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
    client.settimeout(TIMEOUT)
    client.connect(("127.0.0.1", urllib.parse.urlsplit(server.url).port))
    return client


def start_scrape(stack, server):
    """A reply of which only the headers have been read."""
    client = connect(stack, server)
    client.sendall(b"GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n")
    reply = stack.enter_context(http.client.HTTPResponse(client))
    reply.begin()
    return reply


def test_stalled_and_idle_clients_cost_little_and_block_nobody():
    with Sim(fattree(16, 8)) as sim, serving(sim, env=lean(sim)) as server, contextlib.ExitStack() as stack:
        size = len(get(server.url))
        kilobytes, _ = footprint(server.pid)
        stalled = [start_scrape(stack, server) for _ in range(3)]
        assert (footprint(server.pid)[0] - kilobytes) * 1024 < size

        idle = [connect(stack, server) for _ in range(150)]
        assert values(get(server.url), "fabricmap_sweeps_total") == [5]
        assert idle[0].recv(1) == b""
        assert values(stalled[0].read().decode(), "fabricmap_sweeps_total") == [2]


def test_the_alert_rules():
    for arguments in ["check", "rules", ROOT / "monitoring/alerts.yml"], [
            "test", "rules", Path(__file__).with_name("alerts_test.yml")]:
        result = run(["promtool", *arguments])
        assert result.status == 0, result.out + result.err


def test_concurrent_scrapes_share_a_sweep(sim):
    with serving(sim, preload="madwire", env={"MADWIRE_RTT_US": 30000}) as server:
        with ThreadPoolExecutor(8) as pool:
            texts = list(pool.map(get, [server.url] * 8))
        assert max(values(text, "fabricmap_sweeps_total")[0] for text in texts) <= 2
        with pytest.raises(urllib.error.HTTPError, match="404"):
            get(server.url + "x")


def test_prometheus_sees_a_planted_error(sim, tmp_path):
    with serving(sim) as server:
        job = {"job_name": "ib", "scrape_interval": "1s",
               "static_configs": [{"targets": [urllib.parse.urlsplit(server.url).netloc]}]}
        with prometheus(tmp_path, {"scrape_configs": [job]}) as ask:
            [sample] = eventually(lambda: ask("query", query="infiniband_switch_port_symbol_error_total > 0")["result"])
    assert (sample["metric"]["port"], sample["value"][1]) == ("2", "4321")


def test_the_server_follows_cables_and_its_own_port():
    with Sim(LEAF_SPINE, "--at", "node12") as sim, serving(sim) as server:
        def link(name):
            return values(get(server.url), name, LEAF01, ',port="1"')

        assert link("fabricmap_link_up") == [1]
        assert values(get(server.url), "fabricmap_sweep_discovered") == [0]
        sim.control("unplug", "leaf01", "1")
        assert link("fabricmap_link_up") == [0]
        assert link("infiniband_switch_port_symbol_error_total") == []

        sim.control("unplug", "node12")
        text = get(server.url)
        assert values(text, "fabricmap_sweep_success") == [0] and "infiniband_switch" not in text
        assert values(text, "infiniband_exporter_collect_errors", "ibnetdiscover") == [1]
        sim.control("plug", "node12")
        assert link("fabricmap_link_up") == [0]
        sim.control("plug", "leaf01", "1")
        assert link("fabricmap_link_up") == [1] and link("fabricmap_link_flaps_total") == [1]


def test_the_verdict_keeps_a_dead_spine_between_discoveries():
    with Sim(LEAF_SPINE) as sim, serving(sim, "--rediscover", "3600") as server:
        get(server.url)
        sim.control("unplug", "spine02")
        scrapes = [get(server.url) for _ in range(3)]
    assert [values(text, "fabricmap_sweep_discovered") for text in scrapes] == [[1], [0], [0]]
    for text in scrapes:
        assert values(text, "fabricmap_findings", 'code="link-down",severity="error"') == [1]
        assert values(text, "fabricmap_link_up").count(0) == 8
        assert len(values(text, "infiniband_switch_port_symbol_error_total")) == 14 + 2 * 8


def test_a_link_that_comes_back_slower_shows_in_the_next_scrape():
    with Sim(LEAF_SPINE) as sim, serving(sim, "--rediscover", "3600") as server:
        get(server.url)
        sim.control("set-rate", "leaf02", "22", "EDR")
        sim.control("set-counter", "leaf02", "22", "LinkDownedCounter=1")
        assert values(get(server.url), "fabricmap_link_degraded") == [1]


@pytest.mark.parametrize("options", [[], ["--plain-ibsim"]], ids=["counted", "not counted"])
def test_idle_links_cost_no_smps_and_their_loss_shows_in_the_next_scrape(options):
    with Sim(fattree(8, 4), *options) as sim, serving(sim, "--rediscover", "3600") as server:
        def rest():
            return [get(server.url) for _ in range(4)][-1]

        text = rest()
        nodes = len(values(text, r"infiniband_(?:switch|hca)_info"))
        assert values(text, "fabricmap_sweep_smps") == [nodes + 2]
        later = get(server.url)
        idle = [line for line in set(text.splitlines()) & set(later.splitlines())
                if line.startswith("infiniband_switch_port_transmit_packets_total")]
        guid, port = re.search(r'guid="(\w+)",port="(\d+)"', min(idle)).groups()
        sim.control("unplug", guid, port)
        assert values(get(server.url), "fabricmap_link_up").count(0) == 1


def test_a_pulled_uplink_and_a_moved_lid_show_in_the_next_scrape():
    with Sim(LEAF_SPINE) as sim, serving(sim, "--rediscover", "3600") as server:
        get(server.url)
        # One for each node, for the local port and for the SM, and none for a link.
        assert values(get(server.url), "fabricmap_sweep_smps") == [20 + 2]
        sim.control("unplug", "leaf02", "22")
        text = get(server.url)
        assert values(text, "fabricmap_link_up").count(0) == 1
        assert values(text, "fabricmap_sweep_discovered") == [0]
        sim.control("stop-sm")
        get(server.url)
        sim.control("set-lid", "node02", "99")
        assert values(get(server.url), "infiniband_hca_info", "node02", 'lid="99"') == [1]


def footprint(pid):
    resident = re.search(r"RssAnon:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(resident[1]), len(os.listdir(f"/proc/{pid}/fd"))


def lean(sim):
    """A sanitizer holds freed memory back, unless told not to."""
    return {"ASAN_OPTIONS": "quarantine_size_mb=0:thread_local_quarantine_size_kb=0:" + sim.env.get("ASAN_OPTIONS", "")}


def test_memory_and_descriptors_stay_flat_through_faults():
    with Sim(LEAF_SPINE, *TWO_SMS) as sim:
        with serving(sim, "--rediscover", "0.2", env=lean(sim)) as server:
            for scrape in range(1000):
                if scrape % 50 == 0:
                    sim.control("plug" if scrape % 100 else "unplug", "leaf02", "21")
                if scrape == 200:
                    kilobytes, descriptors = footprint(server.pid)
                if scrape == 520:
                    sim.control("stop-sm", "sm01")
                assert values(get(server.url), "fabricmap_sweep_success") == [1]
            eventually(lambda: values(get(server.url), "fabricmap_sm_state", "sm02") == [3])
            eventually(lambda: footprint(server.pid)[1] <= descriptors)
            assert footprint(server.pid)[0] < kilobytes * 1.1 + 1024
