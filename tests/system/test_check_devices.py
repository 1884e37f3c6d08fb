"""The rules that need today's devices: fast rates, FEC and 64-bit counters, and firmware."""
import re

import pytest

from generations import GENERATIONS
from harness import TOPOLOGIES, Sim, fabricmap, run
from verdicts import finding, found, message

UPLINK = ("leaf00-01", 3), ("spine00-00", 2)


@pytest.fixture
def sim():
    with Sim(run([TOPOLOGIES / "fattree", 4, 2, "--speed", "NDR"]).out) as running:
        yield running


def check(sim, *options):
    return sim.fabricmap("check", "--json", *options)


def test_a_healthy_ndr_fabric_stays_healthy_while_fec_corrects_its_errors(sim):
    result = check(sim, "--expect", "4xNDR", "--firmware", "--interval", "0.2")
    assert (result.status, found(result), result.json["complete"]) == (0, [], True)


def test_links_between_generations_are_not_degraded():
    with Sim(GENERATIONS) as sim:
        assert found(check(sim, "--firmware")) == []
        sim.control("set-rate", "h-xdr", "NDR")
        result = check(sim)
    assert found(result) == [finding("link-degraded", ("h-xdr", 1), ("xdr", 1))]
    assert "4xNDR" in message(result, "link-degraded") and "XDR" in message(result, "link-degraded")


def test_an_ndr_link_that_runs_slower_is_degraded(sim):
    for rate in "4xHDR", "2xNDR", "1xSDR":
        sim.control("set-rate", *UPLINK[0], rate)
        result = check(sim)
        assert found(result) == [finding("link-degraded", *UPLINK)]
        assert rate in message(result, "link-degraded")
    sim.control("set-rate", *UPLINK[1], "normal")
    assert found(check(sim)) == []


def test_blocks_that_fec_lost_are_link_errors_live_and_from_a_snapshot(sim, tmp_path):
    sim.control("set-counter", *UPLINK[0], "PortFECUncorrectableBlockCounter=500")
    sim.fabricmap("snapshot", tmp_path / "saved")
    for result in check(sim), fabricmap("check", "--json", "--from", tmp_path / "saved"):
        assert found(result) == [finding("link-errors", *UPLINK)]
        assert "PortFECUncorrectableBlockCounter 500" in message(result, "link-errors")


def test_an_adapter_s_lost_blocks_are_found(sim):
    sim.control("set-counter", "node0000 mlx5_3", 1, "PortFECUncorrectableBlockCounter=500")
    assert "PortFECUncorrectableBlockCounter 500" in message(check(sim), "link-errors")


def test_a_limit_for_corrections_is_applied_though_no_block_is_lost(sim, tmp_path):
    sim.control("set-counter", *UPLINK[0], "PortFECCorrectableBlockCounter=4000000000")
    assert found(check(sim)) == []
    (tmp_path / "limits").write_text("PortFECCorrectableBlockCounter=3999999999\n")
    assert found(check(sim, "--thresholds", tmp_path / "limits")) == [finding("link-errors", *UPLINK)]


def test_fec_counters_give_the_error_rate_between_two_readings(sim):
    sim.control("set-ber", *UPLINK[0], "raw=5e-5", "since=now")
    result = check(sim, "--interval", "1")
    assert [ports for _, ports in found(result)] == [sorted(UPLINK)]
    rate = re.search(r"before FEC about (\S+e-\d+)", message(result, "link-errors"))
    assert 1e-5 < float(rate[1]) < 2e-4


def test_errors_are_counted_beyond_16_bits(sim, tmp_path):
    sim.control("set-counter", *UPLINK[0], "SymbolErrorCounter=100000")
    sim.fabricmap("snapshot", tmp_path / "old")
    sim.control("set-counter", *UPLINK[0], "SymbolErrorCounter=100007")
    result = check(sim, "--baseline", tmp_path / "old")
    assert found(result) == [finding("link-errors", *UPLINK)]
    assert "SymbolErrorCounter up by 7 " in message(result, "link-errors")


def test_firmware_is_compared_within_a_psid(sim):
    sim.control("set-device", "node0000 mlx5_3", "firmware=28.36.1010")
    sim.control("set-device", "node0000 mlx5_4", "firmware=28.36.1010", "psid=DEL0000000013")
    sim.control("set-device", "spine01-00", "firmware=31.2010.4102")
    sim.control("set-device", "leaf01-00", "lacks=everything")
    assert found(check(sim)) == []
    result = check(sim, "--firmware")
    assert found(result) == [finding("mixed-firmware", "node0000 mlx5_3"),
                             finding("mixed-firmware", "spine01-00")]
    assert sorted(entry["message"] for entry in result.json["findings"][:2]) == [
        "1 adapter of model MT_0000000838 runs firmware 28.36.1010, and 6 run 28.39.1002: "
        "node0000 mlx5_3",
        "1 switch of model MT_0000000579 runs firmware 31.2010.4102, and 8 run 31.2012.1068: "
        "spine01-00"]
    assert result.json["complete"]
