"""`fabricmap local` on ports that are not what they seem, or are not in use."""
from functools import partial

import pytest
from hosts import DISABLED, DOWN, EMPTY_GID, NO_SMPS, POLLING, ROCE, adapter, findings, run_local

XDR = {"ports/1/rate": "800 Gb/sec (4X XDR)", "device/current_link_speed": "64.0 GT/s PCIe",
       "device/max_link_speed": "64.0 GT/s PCIe", **NO_SMPS}
SPARE_ETHERNET = {**ROCE, **DISABLED, "ports/1/gids/10": EMPTY_GID}
NEVER_LINKED = {"ports/1/counters/link_downed": "0", "ports/1/counters/port_rcv_packets": "0"}
FUNCTION = {**DOWN, **NO_SMPS}
NO_GUID = {"node_guid": "0000:0000:0000:0000", "ports/1/gids/0": "fe80:0000:0000:0000:0000:0000:0000:0000"}


@pytest.fixture
def local(tmp_path):
    return partial(run_local, tmp_path)


def planes(*down):
    """The second device of mlx5_0, if that is XDR."""
    files = {"name": "smi0", "fw_ver": "0.0.0", "device/current_link_width": "1"}
    for plane in range(1, 5):
        port = {**adapter(0), "ports/1/rate": "200 Gb/sec (1X XDR)", **(POLLING if plane in down else {})}
        files |= {name.replace("ports/1", f"ports/{plane}"): text for name, text in port.items() if "ports/" in name}
    return files


def nvlink_manager():
    """Its PCIe link is slower than its ports, and only one function has the mark."""
    return [{"ports/1/rate": "100 Gb/sec (2X HDR)", "device/current_link_width": "2",
             "device/uevent": f"PCI_SLOT_NAME=0000:a5:00.{function}",
             "device/vpd": "MLX:SMDL=SW_MNG" * (function == 1)} for function in range(4)]


def ports(result, key):
    return [port[key] for device in result.json["devices"] for port in device["ports"]]


def test_names_the_ports_that_manage_nvlink_and_does_not_judge_them(local):
    result = local(*nvlink_manager(), {})
    assert (result.status, findings(result)) == (0, [])
    assert ports(result, "role") == ["nvlink"] * 4 + ["fabric"]
    assert local(args=()).out.count("NVLink management") == 4


def test_names_omni_path(local):
    result = local({"name": "hfi1_0", **POLLING}, {})
    assert (result.status, findings(result)) == (0, [])
    assert ports(result, "link_layer") == ["Omni-Path", "InfiniBand"]


def test_active_nvlink_ports_do_not_hide_the_loss_of_the_fabric(local):
    assert findings(local(*nvlink_manager())) == [("adapter-missing", "error", [])]
    assert findings(local(*nvlink_manager(), POLLING)) == [("port-down", "error", ["mlx5_4"])]


def test_the_planes_of_an_xdr_port_are_not_slow_links(local):
    result = local(XDR, planes())
    assert (result.status, findings(result)) == (0, [])
    assert ports(result, "plane_of") == [None] + ["mlx5_0:1"] * 4
    assert ports(result, "role") == ["fabric"] + ["plane"] * 4
    assert findings(local(args=["--json", "smi0"])) == []


@pytest.mark.parametrize("named", [[], ["mlx5_0"]])
def test_a_lost_plane_degrades_its_port(local, named):
    result = local(XDR, planes(2), args=["--json", *named])
    assert findings(result) == [("link-degraded", "warning", ["mlx5_0"])]
    assert "mlx5_0:1 lacks plane 2" in result.json["findings"][0]["message"]


def test_an_xdr_port_that_is_down_is_one_port(local):
    assert findings(local({**XDR, **POLLING}, planes(1, 2, 3, 4))) == [("port-down", "error", ["mlx5_0"])]


@pytest.mark.parametrize("changes, code, cause", [
    ({**FUNCTION, **NO_GUID}, "guid-missing", "virtual function has no GUID"),
    (FUNCTION, "port-down", "virtual function that is not enabled")])
def test_a_virtual_function_that_is_down_has_no_cable_to_reseat(local, changes, code, cause):
    [finding] = local(changes).json["findings"]
    assert (finding["code"], finding["severity"]) == (code, "error")
    assert cause in finding["message"] and "cable" not in finding["advice"]


@pytest.mark.parametrize("spare, code", [(SPARE_ETHERNET, "port-down"), (DISABLED | NEVER_LINKED, "port-disabled")])
def test_a_port_that_was_never_used_is_a_note_unless_it_is_named(local, spare, code):
    result = local({}, spare)
    assert (result.status, findings(result)) == (0, [("port-unused", "info", ["mlx5_1"])])
    assert findings(local(args=["--json", "mlx5_0", "mlx5_1"])) == [(code, "warning", ["mlx5_1"])]
    assert findings(local(spare)) == [(code, "error", ["mlx5_0", "mlx5_1"])]


@pytest.mark.parametrize("changes, code", [
    ({**SPARE_ETHERNET, "device/net/eth2/carrier_up_count": "1"}, "port-down"),
    ({**DISABLED, **NEVER_LINKED, "ports/1/counters/link_downed": "1"}, "port-disabled"),
    ({**DISABLED, **NEVER_LINKED, "ports/1/counters/port_rcv_packets": "98765432109876"}, "port-disabled"),
    ({**DISABLED, **NEVER_LINKED, "ports/1/counters/port_rcv_packets": "N/A (no PMA)"}, "port-disabled"),
    ({**POLLING, **NEVER_LINKED}, "port-down")])
def test_a_port_that_may_have_been_in_use_stays_a_warning(local, changes, code):
    assert findings(local({}, changes)) == [(code, "warning", ["mlx5_1"])]


def test_a_disabled_port_may_just_have_no_cable(local):
    assert "no cable or was switched off" in local({}, DISABLED).json["findings"][0]["message"]
