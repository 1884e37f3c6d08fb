"""`fabricmap local` on sysfs trees made here, and under ibsim."""
import os
import platform
from functools import partial

import pytest
from harness import FABRICMAP, TOPOLOGIES, Sim, fabricmap
from hosts import (DISABLED, DOWN, EDR, EMPTY_GID, GEN3, GEN3_ADAPTER, INIT, POLLING, ROCE, SOFT_ROCE, adapter,
                   findings, run_local)


@pytest.fixture
def local(tmp_path):
    return partial(run_local, tmp_path)


def test_describes_a_healthy_infiniband_adapter(local):
    result = local({})
    assert (result.status, result.json["complete"], findings(result)) == (0, True, [])
    link = {"gigatransfers": 16, "lanes": 16}
    assert result.json["devices"] == [{
        "name": "mlx5_0", "description": None, "guid": "0x0002c90300000000", "model": "MT4123",
        "board_id": "MT_0000000223", "firmware": "20.39.1002", "driver": "mlx5_core",
        "pci_address": "0000:00:00.0", "physical_function": None, "numa_node": 1, "pcie": link,
        "pcie_max": link, "ports": [{
            "port": 1, "port_guid": "0x0002c90300010000", "link_layer": "InfiniBand",
            "role": "fabric", "plane_of": None,
            "state": "Active", "physical_state": "LinkUp", "width": "4x", "speed": "HDR",
            "gbps": 200, "lid": 26, "lmc": 0, "sm_lid": 1, "mtu": None, "interface": "ib0",
            "interface_mtu": 2044, "counters": {}, "gids": [{
                "index": 0, "gid": "fe80:0000:0000:0000:0002:c903:0001:0000", "type": "IB",
                "address": None, "interface": None}]}]}]


def test_describes_roce_and_leaves_out_empty_gid_slots(local):
    result = local({}, {**ROCE, "device/numa_node": "-1"})
    assert findings(result) == []
    device = result.json["devices"][1]
    [port] = device["ports"]
    assert (device["numa_node"], port["lid"], port["speed"], port["gbps"]) == (None, None, None, 25)
    assert (port["interface"], port["interface_mtu"]) == ("eth2", 9000)
    keys = "index", "type", "address", "interface"
    assert [tuple(gid[key] for key in keys) for gid in port["gids"]] == [
        (0, "RoCE v1", "fe80::202:c9ff:fe00:1", "eth2"), (10, "RoCE v2", "192.0.2.7", "eth2.100")]


def test_each_port_gets_its_own_interface(local):
    second = {name.replace("ports/1", "ports/2"): text for name, text in adapter(0).items()}
    ports = local({**second, "device/net/ib1/dev_port": "1"}).json["devices"][0]["ports"]
    assert [port["interface"] for port in ports] == ["ib0", "ib1"]


@pytest.mark.parametrize("changes, code, severity", [
    (INIT, "sm-missing", "error"),
    ({"ports/1/state": "3: ARMED"}, "link-not-active", "error"),
    (POLLING, "port-down", "warning"),
    ({**DOWN, "ports/1/phys_state": "4: PortConfigurationTraining"}, "port-down", "warning"),
    (DISABLED, "port-disabled", "warning"),
    ({**ROCE, **DISABLED}, "port-down", "warning"),
    ({**ROCE, "ports/1/gids/10": EMPTY_GID}, "roce-no-address", "info"),
    (EDR, "link-degraded", "warning"),
    ({"ports/1/rate": "100 Gb/sec (2X HDR)"}, "link-degraded", "warning"),
    ({"ports/1/rate": "2.5 Gb/sec (1X SDR)", "board_id": "other"}, "link-degraded", "warning"),
    (GEN3, "pcie-slow", "warning"),
    (GEN3_ADAPTER, "pcie-slow", "warning"),
    ({"device/current_link_width": "8"}, "pcie-slow", "warning"),
    ({**GEN3, **EDR, "board_id": "other"}, "pcie-degraded", "info"),
    ({"fw_ver": "20.4.1000"}, "mixed-firmware", "warning")])
def test_finds_exactly_the_planted_fault(local, changes, code, severity):
    result = local({}, changes, {})
    assert findings(result) == [(code, severity, ["mlx5_1"])]
    assert result.status == (severity != "info")


@pytest.mark.parametrize("devices", [
    [{}, {**EDR, "board_id": "other", "fw_ver": "16.1.1"}],
    [{}, {}, EDR, EDR],
    [GEN3_ADAPTER, {**GEN3_ADAPTER, "sys_image_guid": "0002:c903:0000:0000"}],
    [{"device/current_link_speed": "Unknown", "device/current_link_width": "0"}],
    [SOFT_ROCE, {**SOFT_ROCE, "ports/1/rate": "2.5 Gb/sec (1X SDR)"}],
], ids=["other model", "storage rails", "socket direct", "virtual machine", "soft-roce"])
def test_raises_no_false_alarm(local, devices):
    assert local(*devices).status == 0


def test_a_host_with_no_active_port_is_an_error(local):
    assert findings(local(POLLING)) == [("port-down", "error", ["mlx5_0"])]


def test_virtual_functions_do_not_repeat_a_finding(local):
    function = {**POLLING, "device/physfn/uevent": "PCI_SLOT_NAME=0000:01:00.0", "fw_ver": "1"}
    result = local({}, POLLING, function, function)
    assert findings(result) == [("port-down", "warning", ["mlx5_1"])]
    assert result.json["devices"][2]["physical_function"] == "0000:01:00.0"


def test_many_devices_come_in_order_and_share_a_finding(local):
    result = local(*[INIT] * 144)
    assert findings(result) == [("sm-missing", "error", [f"mlx5_{n}" for n in range(144)])]
    assert "and 136 more" in result.json["findings"][0]["message"]


@pytest.mark.parametrize("changes, name", [
    ({"ports/1/state": None}, "state"),
    ({"ports/1/state": "ACTIVE"}, "state"),
    ({"ports/1/state": "9: NEW"}, "state"),
    ({"ports/1/rate": ""}, "rate"),
    ({"ports/1/rate": "nan Gb/sec"}, "rate"),
    ({"ports/1/gids/0": "fe80"}, "gids/0"),
    ({"fw_ver": None, "fw_ver/unreadable": ""}, "fw_ver"),
    ({name: None for name in adapter(0) if name.startswith("ports/")}, "ports")])
def test_an_unreadable_file_makes_the_result_incomplete_and_hides_nothing(local, changes, name):
    result = local(changes, {}, POLLING)
    assert (result.status, result.json["complete"]) == (1, False)
    [line] = result.json["unread"]
    assert "mlx5_0/" in line and f"{name}: " in line
    assert findings(result) == [("port-down", "warning", ["mlx5_2"])]


def test_text_from_sysfs_stays_text(local):
    result = local({"hca_type": "\x1b[2J\udcff"}, args=())
    assert "?[2J?" in result.out and "4xHDR (200 Gb/s)" in result.out


def test_looks_only_at_the_ports_that_are_named(local):
    result = local({}, POLLING, {}, args=["--json", "mlx5_0:1", "mlx5_2"])
    assert result.status == 0
    assert [device["name"] for device in result.json["devices"]] == ["mlx5_0", "mlx5_2"]
    for wrong in "mlx5", "mlx5_0:2":
        for others in [], ["mlx5_2"]:
            result = local(args=["--json", wrong, *others])
            assert (result.status, findings(result)) == (1, [("adapter-missing", "error", [wrong])])


def test_reports_versions_even_without_a_device(local):
    result = local(args=["--report"])
    assert result.status == 3 and "no InfiniBand or RoCE device" in result.err
    assert platform.release() in result.out
    versions = local({}, args=["--report", "--json"]).json["versions"]
    assert {"fabricmap", "distribution", "kernel", "libibverbs", "mlx5_core"} <= versions.keys()


def test_refuses_a_folder_that_is_no_sysfs(tmp_path):
    result = fabricmap("local", "--sysfs", tmp_path)
    assert result.status == 2 and "no copy of /sys" in result.err


def test_follows_a_simulated_port_and_the_locked_memory_limit():
    with Sim(TOPOLOGIES / "back-to-back.topo", "--no-sm") as sim:
        assert ("sm-missing", "error", ["ibsim0"]) in findings(sim.fabricmap("local", "--json"))
        sim.control("start-sm", "node02")
        result = sim.run(["prlimit", "--memlock=65536", FABRICMAP, "local", "--json"])
    [port] = result.json["devices"][0]["ports"]
    assert (port["state"], port["speed"], port["lid"], port["sm_lid"]) == ("Active", "HDR", 1, 2)
    assert result.json["locked_memory"] == "65536"
    assert sorted(findings(result)) == [
        ("memlock-low", "warning" if os.geteuid() else "info", []),
        ("verbs-unusable", "info", ["ibsim0"])]


def test_no_table_is_printed_for_a_device_that_is_missing(tmp_path):
    assert run_local(tmp_path, {}, args=["mlx5_9"]).out.startswith("1 error.")
