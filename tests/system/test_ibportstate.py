import re

import pytest

from compare import assert_same, assert_same_result, debians, ours
from harness import TOPOLOGIES, Sim
from patching import complaint, fields, patched, with_requests

LEAF_SPINE = TOPOLOGIES / "leaf-spine.topo"
LEAF02 = "0,1,21,3"
# Debian's writes 0x1234 into a LID that is 0.
LIDS = r"(?m)^(SM)?Lid:\.+(0|4660)$"


@pytest.fixture(scope="module")
def sim():
    """The fabric is set up, and no SM is left to change it."""
    with Sim(LEAF_SPINE) as sim:
        sim.control("stop-sm")
        yield sim


def read_ports(sim):
    """By Debian's smpquery: leaf02's first ports, and the adapter on the first."""
    places = [(LEAF02, port) for port in range(4)] + [(f"{LEAF02},1", 1)]
    return [fields(sim.debian("smpquery", "-K", "-D", "pi", *place).out) for place in places]


@pytest.mark.parametrize("arguments", [
    "-D 0,1 2", "-D 0,1 21 query", "-D 0,1 9", "-D 0 1", "3 0", "-L 3 9", "-K 9 1", "-s 1 3 0",
    "3", "3 2 nothing", "3 2 speed", "3 2 speed 16", "3 2 width 32", "3 2 espeed 32", "3 2 fdr10 2",
    "3 2 vls 0", "3 2 mtu 6", "9 1 lid 0xc000", "9 1 smlid 0", "9 1 lmc 8", "9 1 mkeyprot 4",
    "9 1 mkeylease 65536", "3 2 mkey 1", "3 2 enable disable", "-D 0,1 2 on", "0 1", "500 1",
])
def test_as_debian(sim, arguments):
    assert_same(sim, f"ibportstate {arguments}")


@pytest.mark.parametrize("rule", ["1:15:21=000000", "1:11:30=1021"])
def test_as_debian_on_other_devices(sim, rule):
    assert_same(sim, "ibportstate 9 1", **patched(rule))


def test_sets_print_as_debian():
    with Sim(LEAF_SPINE, "--no-sm") as mine, Sim(LEAF_SPINE, "--no-sm") as theirs:
        for arguments in (
                "0,1 2 speed 1", "0,1 2 width 1", "0,1 2 espeed 1", "0,1 2 fdr10 1", "0,1 2 vls 1",
                "0,1 2 speed 15 width 255 espeed 31", "0,1 2 arm", "0,1 2 active", "0,1 2 down",
                "0,1 2 disable", "0,1 2 enable", "0,1 2 off", "0,1 2 on", "0,1 3 speed 3 reset",
                "0,1,1 1 lid 50 smlid 2 lmc 1"):
            command = f"ibportstate -D {arguments}"
            assert_same_result(ours(mine, command), debians(theirs, command), mask=LIDS)


@pytest.mark.parametrize("arguments, place, changed", [
    ("4 2 speed 5", 2, {"LinkSpeedEnabled": "2.5 Gbps or 10.0 Gbps"}),
    ("4 2 width 2", 2, {"LinkWidthEnabled": "4X"}),
    ("4 2 espeed 6", 2, {"LinkSpeedExtEnabled": "25.78125 Gbps or 53.125 Gbps"}),
    ("4 2 vls 2", 2, {"OperVLs": "VL0-1"}),
    ("4 2 arm", 2, {"LinkState": "Armed"}),
    ("4 3 disable", 3, {"PhysLinkState": "Disabled"}),
    ("4 3 reset", 3, {"PhysLinkState": "Polling"}),
    (f"-D {LEAF02},1 1 lid 60", 4, {"Lid": "60"}),
    (f"-D {LEAF02},1 1 smlid 2 lmc 1", 4, {"SMLid": "2", "LMC": "1"}),
])
def test_a_set_changes_nothing_else(sim, arguments, place, changed):
    expected = read_ports(sim)
    assert not changed.items() <= expected[place].items()
    expected[place].update(changed)
    assert ours(sim, f"ibportstate {arguments}").status == 0
    assert read_ports(sim) == expected


def test_disable_then_enable(sim):
    for operation, state in (("off", "Disabled"), ("on", "Polling"), ("disable", "Disabled"), ("enable", "Polling")):
        expected = fields(sim.debian("smpquery", "pi", "6", "1").out) | {"PhysLinkState": state}
        assert ours(sim, f"ibportstate leaf04 1 {operation}").status == 0
        assert fields(sim.debian("smpquery", "pi", "6", "1").out) == expected


@pytest.mark.parametrize("arguments, offset, sent", [
    ("mtu 2", 36, "20"), ("mkey 0x1122", 6, "1122"), ("mkeylease 5", 26, "0005"),
    ("mkeyprot 1", 34, "40"), ("espeed2 1", 56, "01"),
])
def test_a_set_that_does_not_hold_fails(sim, arguments, offset, sent, tmp_path):
    """ibsim accepts these, and keeps none."""
    result, [(*_, data)] = with_requests(ours, sim, f"ibportstate 15 1 {arguments}", tmp_path / "log")
    assert data[2 * offset:].startswith(sent)
    assert result.status == 255 and "accepted the Set, but" in complaint(result)


def test_dry_run(sim, tmp_path):
    result, sets = with_requests(ours, sim, "ibportstate --dry-run 5 2 width 1 fdr10 1 disable", tmp_path / "log")
    assert (result.status, sets) == (0, [])
    assert fields(result.out.split("would set:")[1]) == {
        "LinkWidthEnabled": "1X", "PhysLinkState": "Disabled", "FDR10": "enabled"}


@pytest.mark.parametrize("target", [
    "3 4", "leaf01 4", "-D 0,1 4", "-D 0 1", "1 1", "9 1", "9 0", "-D 0,1,21 1", "-D 0,1,21,2 21",
    "-D 0,1,21,2 4",
])
def test_refuses_to_cut_its_own_way(sim, target, tmp_path):
    result, sets = with_requests(ours, sim, f"ibportstate {target} disable", tmp_path / "log")
    assert (result.status, result.out, sets) == (255, "", [])
    assert "travels over the link" in complaint(result) and "--force" in result.err


def test_lid_routes_are_guarded_both_ways(sim):
    def trace(*lids):
        return sim.debian("ibtracert", *lids).out

    used = {re.search(r'\[(\d+)\] lid 5-5 "leaf03"', trace(1, 5))[1], re.search(r"(?m)^\[(\d+)\]", trace(5, 1))[1]}
    refused = {port for port in ("21", "22", "23", "24")
               if ours(sim, f"ibportstate --dry-run 5 {port} disable").status}
    assert refused == used


def test_force():
    with Sim(LEAF_SPINE, "--no-sm") as sim:
        result = ours(sim, "ibportstate --force -D 0,1,21 1 disable")
        assert result.status == 255 and "takes the reply with it" in complaint(result)
        port = fields(sim.debian("smpquery", "-D", "pi", "0,1,22", "1").out)
        assert port["PhysLinkState"] == "Disabled"


def test_refuses_to_cut_off_a_switch(tmp_path):
    """leaf02 has four uplinks, and is reached by the first. Each but the last may go."""
    with Sim(LEAF_SPINE) as sim:
        sim.control("stop-sm")
        for port in 24, 23, 22:
            assert ours(sim, f"ibportstate -D {LEAF02} {port} disable").status == 0
        for target in "-D 0,1,21 3", "spine01 3":
            result, sets = with_requests(ours, sim, f"ibportstate {target} off", tmp_path / "log")
            assert (result.status, result.out, sets) == (255, "", [])
            assert "disabling spine01 port 3 would cut off leaf02 and 3 adapters" in complaint(result)
        assert ours(sim, "ibportstate --force -D 0,1,21 3 disable").status == 0
        assert "leaf02" not in ours(sim, "ibswitches").out

        for port in 24, 23, 22:
            sim.control("unplug", "leaf01", port)
        assert "would cut off leaf01 and 4 adapters" in complaint(ours(sim, "ibportstate -D 0,1 21 disable"))
        sim.control("plug", "leaf01", 22)
        assert "would cut off" in complaint(ours(sim, "ibportstate -D 0,1 21 disable")), "that link is only in Init"


def test_the_link_of_a_host_is_disabled_without_mapping_the_fabric(sim):
    result = ours(sim, "ibportstate --debug --dry-run -D 0,1 2 disable")
    assert result.status == 0 and "0,1,2" in result.err and "0,1,21" not in result.err


def strict(*rules):
    options = patched(*rules)
    options["env"]["MADPATCH_STRICT_LIDS"] = 1
    return options


def test_the_command_that_local_recommends_enables_a_disabled_adapter():
    """Such a port has LID 0xffff and SM LID 0, which this SMA does not take back."""
    with Sim(LEAF_SPINE, "--no-sm") as sim:
        ours(sim, "ibportstate --force -D 0 1 disable")
        [finding] = [each for each in sim.fabricmap("local", "--json").json["findings"] if each["severity"] == "error"]
        assert finding["code"] == "port-disabled"
        advised = re.search(r"'fabricmap (ibportstate.*?)'", finding["advice"])[1]
        result = ours(sim, advised, **strict("1:15:16=ffff0000"))
        assert result.status == 0, result.err
        assert fields(sim.debian("smpquery", "-D", "pi", "0", "1").out)["PhysLinkState"] == "Polling"


def test_a_port_gets_a_stand_in_lid_only_if_it_refuses_to_go_without():
    without_lids = re.sub(r"\blid \d+", "lid 0", (TOPOLOGIES / "back-to-back.topo").read_text())
    with Sim(without_lids, "--no-sm") as sim:
        assert fields(ours(sim, "ibportstate -D 0,1 1 speed 1").out)["Lid"] == "0"
        result = ours(sim, "ibportstate -D 0,1 1 speed 3", **strict())
        assert (result.status, fields(result.out)["Lid"]) == (0, str(0x1234))
        assert "has 0x1234 until a subnet manager" in complaint(result)


def test_peer_by_lid(sim):
    """Debian's needs a route that is part LID and part directed, which ibsim drops."""
    by_lid = ours(sim, "ibportstate 3 21")
    assert "# Port info: Lid 3 DR path slid 1; dlid 65535; 0,21 port 1\n" in by_lid.out
    assert (by_lid.status, fields(by_lid.out)) == (0, fields(debians(sim, "ibportstate -D 0,1 21").out))


def test_slow_link_is_pointed_out(sim):
    result = ours(sim, "ibportstate 3 21", **patched("1:15:62=27"))
    assert "runs at 4xEDR, but both ends have 4xHDR enabled" in complaint(result)


def test_xdr(sim):
    xdr = patched("1:15:20=0000c000", "1:15:56=29", "1:15:60=1800")
    assert fields(ours(sim, "ibportstate 9 1", **xdr).out)["LinkSpeedExtActive2"] == "212.5 Gbps"
    assert ours(sim, "ibportstate --json 9 1", **xdr).json["status"]["speed"] == "XDR"


def test_json(sim):
    link = ours(sim, "ibportstate --json 3 21").json
    assert (link["status"]["width"], link["peer"]["guid"], link["peer"]["port"]) == ("4x", "0x0002c90300a00070", 1)
    change = ours(sim, "ibportstate --json 5 3 width 2").json
    assert [change[key]["fields"]["LinkWidthEnabled"] for key in ("status", "after")] == [3, 2]
    assert ours(sim, "ibportstate --json --dry-run 5 3 off").json["would_set"] == {"PhysLinkState": "Disabled"}


def test_a_site_can_forbid_the_vendor_smp(sim, tmp_path):
    (tmp_path / "conf").write_text("MLX_EPI=false\n")
    assert "MlnxExtPortInfo" in ours(sim, "ibportstate -d 5 2").err
    assert "MlnxExtPortInfo" not in ours(sim, f"ibportstate -d -z {tmp_path}/conf 5 2").err
    result = ours(sim, f"ibportstate -z {tmp_path}/conf 5 2 fdr10 1")
    assert result.status == 255 and "MLX_EPI=false" in complaint(result)
