"""The simulator's devices, as Debian's tools see them, and the actions that change them."""
import os
import re

import pytest

from generations import CABLES, GENERATIONS, LIDS
from harness import Sim, fabricmap
from patching import fields


@pytest.fixture(scope="module")
def sim():
    with Sim(GENERATIONS) as running:
        yield running


def act(sim, *actions):
    for action in actions:
        sim.control(*action.split())


def counters(sim, node, port, *flags):
    result = sim.debian("perfquery", *flags, LIDS[node], port)
    assert result.status == 0, result
    return {name: int(value, 0) for name, value in fields(result.out).items()}


def phy(sim, node, number):
    return next(port for port in sim.fabricmap("phy", node, number, "--json").json["ports"]
                if (port["node"], port["port"]) == (node, number))


def test_links_run_at_the_rates_of_the_file(sim):
    links = sim.fabricmap("links", "--json").json["links"]
    assert {frozenset(end["node"] for end in link["ports"]): (link["speed"], link["state"])
            for link in links} == {frozenset((a, z)): (speed.upper(), "Active")
                                   for a, _, z, _, speed in CABLES}
    assert "4xNDR" in sim.debian("ibnetdiscover").out and sim.err == ""


@pytest.mark.parametrize("speed, gbps", [("edr", 100), ("hdr", 200), ("ndr", 400), ("xdr", 800)])
def test_a_host_sees_its_own_rate(sim, speed, gbps):
    assert f"Rate: {gbps}\n" in sim.debian("ibstat", at=f"h-{speed}").out
    assert f"4x{speed.upper()} " in sim.fabricmap("local", at=f"h-{speed}").out


@pytest.mark.parametrize("node, widths, fastest", [
    ("fdr", "1X or 4X", "14.0625"), ("edr", "1X or 4X", "25.78125"),
    ("hdr", "1X or 4X or 2X", "53.125"), ("ndr", "1X or 4X or 2X", "106.25")])
def test_a_port_supports_what_its_model_does(sim, node, widths, fastest):
    info = fields(sim.debian("smpquery", "portinfo", LIDS[node], 1).out)
    assert info["LinkWidthSupported"] == widths
    assert info["LinkSpeedExtSupported"].endswith(f"{fastest} Gbps")


def test_debians_vendstat_reads_the_firmware(sim):
    act(sim, "set-device h-hdr firmware=20.31.1014 psid=DEL0000000013")
    out = sim.debian("vendstat", "-N", LIDS["h-hdr"]).out
    assert re.search(r"fw_version: +20\.31\.1014\n", out) and "'DEL0000000013'" in out


def test_an_error_counter_is_one_count_of_two_widths(sim):
    act(sim, "set-counter hdr 30 SymbolErrorCounter=70000 LinkDownedCounter=300 PortXmitWait=5")
    names = "SymbolErrorCounter", "LinkDownedCounter", "PortXmitWait"

    def both():
        readings = counters(sim, "hdr", 30), counters(sim, "hdr", 30, "-x")
        return [[reading[name] for name in names] for reading in readings]

    assert both() == [[65535, 255, 5], [70000, 300, 5]]
    sim.debian("perfquery", "-R", LIDS["hdr"], 30, "0x1")
    assert both() == [[0, 255, 5], [0, 300, 5]]
    assert "SymbolErrorCounter" not in counters(sim, "fdr", 1, "-x")


def test_many_programs_read_wide_counters_at_once(sim):
    script = f"for i in $(seq 40); do perfquery -x {LIDS['ndr']} 40 || exit; done"
    act(sim, "set-counter ndr 40 PortRcvErrors=123456")
    readers = [sim.popen(["sh", "-c", script]) for _ in range(3)]
    for reader in readers:
        assert len(re.findall(r"PortRcvErrors:\.+123456\n", reader.communicate()[0])) == 40


def test_errors_come_at_the_planted_rate(sim):
    before = counters(sim, "ndr-2", 2, "-T")
    act(sim, "set-ber ndr-2 2 lane=1 raw=1e-6 symbol=1e-12 since=now", "pass-time 10000")
    after = counters(sim, "ndr-2", 2, "-T")
    symbol_errors = counters(sim, "ndr-2", 2, "-x")["SymbolErrorCounter"]
    act(sim, "set-ber ndr-2 2 raw=normal effective=normal symbol=normal since=now")
    lane_bits = 106.25e9 * 10000
    lane = "FECCorrectableSymbolCtrLane1"
    assert after[lane] - before[lane] == pytest.approx(1e-6 * lane_bits, rel=0.05)
    assert symbol_errors == pytest.approx(1e-12 * 4 * lane_bits, rel=0.05)
    assert after["PortFECUncorrectableBlockCtr"] > before["PortFECUncorrectableBlockCtr"] == 0


@pytest.mark.parametrize("down, up", [
    ("unplug hdr 24", "plug hdr 24"), ("cut hdr-2 2", "plug hdr 24"),
    ("disable hdr 24", "enable hdr 24"), ("unplug hdr-2", "plug hdr-2"),
    ('console Unlink "hdr"[24]', "plug hdr 24"), ("replace-cable hdr 24", "sweep")])
def test_both_ends_count_a_link_that_went_down(sim, down, up):
    def downs():
        return [counters(sim, *end)["LinkDownedCounter"] for end in [("hdr", 24), ("hdr-2", 2)]]

    before = downs()
    act(sim, down, up)
    assert downs() == [count + 1 for count in before]


def test_a_restart_zeroes_the_nodes_counters_and_its_peer_counts_one_down(sim):
    act(sim, "set-counter h-edr SymbolErrorCounter=9 LinkDownedCounter=4 "
        "PortCountersExtended.PortXmitData=9000000000", "set-counter edr 1 SymbolErrorCounter=7",
        "restart h-edr")
    own, peers = counters(sim, "h-edr", 1, "-x"), counters(sim, "edr", 1)
    assert (own["SymbolErrorCounter"], own["LinkDownedCounter"]) == (0, 0)
    assert own["PortXmitData"] < 100000
    assert (peers["SymbolErrorCounter"], peers["LinkDownedCounter"]) == (7, 1)


def test_a_switch_that_restarted_is_young(sim):
    act(sim, "restart edr")
    assert sim.fabricmap("switches", "edr", "--json").json["switches"][0]["uptime_s"] < 600
    assert counters(sim, "fdr", 21)["LinkDownedCounter"] == 1


def test_a_weak_sender_dims_the_far_end_and_a_bad_fibre_only_the_receiver(sim):
    act(sim, "set-light ndr 11/1 lane=0 tx=-9", "set-light xdr 22 lane=1 rx=dark")
    near, far = phy(sim, "ndr", 21)["module"], phy(sim, "xdr", 22)["module"]
    assert [power < -8 for power in near["tx_power_dbm"]] == [True, False, False, False]
    assert [power < -9 for power in far["rx_power_dbm"]] == [True, True, False, False]


def test_twin_ports_share_a_module_but_not_its_lanes(sim):
    act(sim, "set-cable ndr 22 temperature=77", "set-light ndr 22 rx=-5")
    first, second = (phy(sim, "ndr", port)["module"] for port in (21, 22))
    assert (first["serial"], first["temperature_c"]) == (second["serial"], 77)
    assert second["rx_power_dbm"] == [-5] * 4 and min(first["rx_power_dbm"]) > -3


def test_a_fault_moves_with_its_cable_and_ends_with_it(sim):
    act(sim, "set-light hdr-2 2 rx=-7")
    serial = phy(sim, "hdr", 24)["module"]["serial"]
    act(sim, "unplug hdr-2 2", "plug hdr 24 hdr-2 9")
    moved = phy(sim, "hdr-2", 9)["module"]
    assert (moved["serial"], round(moved["rx_power_dbm"][0])) == (serial, -7)
    act(sim, "replace-cable hdr 24")
    new = phy(sim, "hdr-2", 9)["module"]
    assert serial != new["serial"] == phy(sim, "hdr", 24)["module"]["serial"]
    assert min(new["rx_power_dbm"]) > -3
    act(sim, "unplug hdr-2 9", "plug hdr 24 hdr-2 2")


@pytest.mark.parametrize("action, message", [
    ("set-light hdr 1 rx=-3", "has a copper cable"),
    ("set-cable hdr 1 temperature=70", "has a copper cable"),
    ("set-light hdr 30 rx=-3", "has no cable"),
    ("set-light hdr 24 lane=4 rx=-3", "0 to 3"),
    ("set-light hdr 24 rx=dim", "rx takes a number"),
    ("set-light hdr 24 colour=red", "lane, tx, rx"),
    ("set-ber hdr 24 raw=2", "from 0 to 0.5"),
    ("set-ber hdr 24 raw=nan", "raw takes a number"),
    ("set-rate hdr 24 4xNDR", "at most 4xHDR"),
    ("set-rate hdr 24 quick", "is no rate"),
    ("set-cable hdr 24 type=string", "copper, active or optical"),
    ("set-cable hdr 24 serial=01234567890123456", "room for 16"),
    ("set-cable ndr 21 type=copper", "no cable of one piece fits"),
    ("set-device hdr firmware=27.1", "takes a version"),
    ("set-device hdr fan13=0", "fan12"),
    ("set-device h-hdr fan1=0", "is no setting here"),
    ("set-device hdr lacks=manners", "cannot lack"),
    ("cut hdr 30", "no link to cut"),
    ("replace-cable hdr 30", "no cable to replace")])
def test_a_bad_action_gets_one_line(sim, action, message):
    result = sim.fabricmap("sim", *action.split())
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert message in result.err


def test_plain_ibsim_has_no_devices_and_check_is_whole_there():
    with Sim(GENERATIONS, "--plain-ibsim", "-q") as sim:
        assert "without --plain-ibsim" in sim.fabricmap("sim", "pass-time", "1").err
        result = sim.fabricmap("check", "--json", preload="madwire")
        assert (result.status, result.json["complete"]) == (0, True)
        assert "SMINFO_MASTER" in sim.debian("sminfo").out


def test_an_ibsim_that_logs_otherwise_is_refused(tmp_path):
    (tmp_path / "ibsim").write_text('#!/bin/sh\nshift\nexec /usr/bin/ibsim -sI "$@"\n')
    (tmp_path / "ibsim").chmod(0o755)
    result = fabricmap("sim", "-", "--", "true", input=GENERATIONS,
                       env={"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert result.status == 3 and "use --plain-ibsim" in result.err
