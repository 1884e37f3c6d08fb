"""What is said on a host that has ports on more than one subnet."""
import pytest
from harness import TOPOLOGIES, Sim
from hosts import NO_SMPS, POLLING, ROCE, write_host

FOR_LIBIBUMAD = {"node_type": "1: CA", "hw_rev": "0", "ports/1/sm_sl": "0", "ports/1/pkeys/0": "0xffff"}
SIMULATED = {"name": "ibsim0", "ports/1/lid": "0x1", "ports/1/gids/0": "fe80:0000:0000:0000:0002:c903:0010:0011",
             "../../infiniband_mad/abi_version": "5", "../../infiniband_mad/umad0/ibdev": "ibsim0",
             "../../infiniband_mad/umad0/port": "1"}
ON_THE_SAME_SUBNET = {"ports/1/gids/0": "fe80:0000:0000:0000:0002:c903:0010:00c1"}
NVLINK = {"ports/1/rate": "100 Gb/sec (2X HDR)", "device/vpd": "SMDL=SW_MNG"}


@pytest.fixture(scope="module")
def sim():
    with Sim(TOPOLOGIES / "leaf-spine.topo") as sim:
        yield sim


def on_host(sim, sysfs, *devices):
    write_host(sysfs, *({**FOR_LIBIBUMAD, **device} for device in devices))
    return lambda *args: sim.fabricmap(*args, preload="othersys", env={"OTHERSYS": sysfs})


def notes(result):
    return [skip["reason"] for skip in result.json["skipped"] if skip["rule"] == "other-subnets"]


def test_says_which_subnet_was_examined_and_how_to_reach_the_others(sim, tmp_path):
    run = on_host(sim, tmp_path, SIMULATED, ON_THE_SAME_SUBNET, {}, {})
    for command in "check", "sm":
        result = run(command, "--json")
        assert result.status == 0 and "subnet" not in result.err
        assert notes(result) == ["only the subnet of ibsim0 port 1 was examined, and 2 other ports of this host are "
                                 "not on it; to look from there, give one of -C mlx5_2 -P 1, -C mlx5_3 -P 1"]
    for command in "links", "counters":
        assert run(command).err.count("-C mlx5_2") == 1
    assert "mlx5_2" not in run("links", "-C", "ibsim0").err + run("ibnetdiscover").err


def test_other_kinds_of_port_are_no_other_subnet(sim, tmp_path):
    run = on_host(sim, tmp_path, SIMULATED, ON_THE_SAME_SUBNET, POLLING, ROCE, NO_SMPS, NVLINK, {"name": "hfi1_0"})
    assert notes(run("check", "--json")) == []


def test_the_nvlink_subnet_does_not_pass_for_the_fabric(sim, tmp_path):
    run = on_host(sim, tmp_path, {**SIMULATED, **NVLINK})
    result = run("check")
    assert result.status == 1 and "ibsim0 only manages NVLink" in result.out
    assert run("check", "-C", "ibsim0").status == 0
