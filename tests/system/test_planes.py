"""XDR planes: four chips are one switch, and four links of one lane are one cable."""
import json
import re

import pytest

from harness import Sim, fabricmap
from topologies import link_set, topology

LEAVES = 3
PLANES = (1, 2, 3, 4)


def chassis(switch):
    return f"MF0;{switch}:Q3400_RA"


def xdr(without=lambda switch, port, plane: False, planes=PLANES, more=(), names=None):
    """Leaves with two hosts each under two spines. Each switch's chips are linked in a row."""
    cables = []
    for plane in planes:
        for leaf in range(1, LEAVES + 1):
            ends = {host: f"gpu{leaf}{host} {plane}" for host in (1, 2)}
            ends |= {72 + spine: f"swspine{spine}u{plane} {leaf}" for spine in (1, 2)}
            cables += [f"swleaf{leaf}u{plane} {port} {far} 1xXDR" for port, far in ends.items()
                       if not without(f"leaf{leaf}", port, plane)]
    switches = [f"leaf{leaf}" for leaf in range(1, LEAVES + 1)] + ["spine1", "spine2"]
    cables += [f"sw{switch}u{plane} 147 sw{switch}u{plane + 1} 146 1xXDR" for switch in switches
               for plane in planes if plane + 1 in planes
               and not without(switch, 146, plane) and not without(switch, 146, plane + 1)]
    described = {f"sw{switch}u{plane}": f"{chassis(switch)}/U{plane}"
                 for switch in switches for plane in planes}
    described |= {f"gpu{leaf}{host}": f"gpu{leaf}{host} mlx5_0"
                  for leaf in range(1, LEAVES + 1) for host in (1, 2)}
    text = topology(*cables, *more, names=described | (names or {}))
    text = text.replace("switchguid", "devid=0xd2f4\nswitchguid").replace("caguid", "devid=0x1023\ncaguid")
    return text.replace("devid", "vendid=0x2c9\ndevid").replace("Switch 40", "Switch 149").replace("Ca 2", "Ca 4")


def lacking(*lost):
    return xdr(lambda *end: end in lost)


def saved(command, text, *options):
    return fabricmap(*command.split(), "--from", "-", *options, input=text)


def widths(result):
    return sorted(link["width"] or "?" for link in result.json["links"])


def test_links_lists_cables_or_planes():
    assert widths(saved("links --json", xdr())) == ["4x"] * 12
    assert widths(saved("links --json --planes", xdr())) == ["1x"] * (4 * 12 + 3 * 5)


@pytest.mark.parametrize("plane", PLANES)
@pytest.mark.parametrize("node", ["gpu11", "leaf1 port 1/1", f"{chassis('leaf1')} port 1",
                                  f"{chassis('leaf1')}/U3 port 1"])
def test_a_cable_is_the_same_whichever_plane_it_lacks(plane, node):
    result = saved("links --json", lacking(("leaf1", 1, plane)), node)
    assert link_set(result.json) == [([(chassis("leaf1"), 1), ("gpu11 mlx5_0", 1)], "3x", "XDR")]


def test_planes_that_were_not_reached_are_unread_and_not_lacking():
    result = saved("links --json", xdr(planes=[1]))
    assert (result.status, widths(result)) == (1, ["?"] * 12)
    assert result.json["unread"] == [
        "planes 2, 3 and 4 of the XDR switches: no link leads there from here"]
    assert saved("export plan", xdr(planes=[1])).status == 1


def test_planes_of_one_port_that_lead_apart_are_not_hidden():
    text = xdr(lambda *end: end == ("leaf1", 1, 2), more=["swleaf1u2 1 other 1 1xXDR"])
    result = saved("links --json", text)
    assert result.status == 1
    assert any(line.startswith(f"plane 2 of {chassis('leaf1')} port 1 ") for line in result.json["unread"])


def test_an_ndr_adapter_on_one_chip_is_a_whole_link():
    text = xdr(more=["swleaf1u1 9 old 1 4xNDR"])
    assert link_set(saved("links --json", text, "old").json) == [
        ([(chassis("leaf1"), 9), ("old", 1)], "4x", "NDR")]


def test_the_two_switches_of_a_q3200_stay_apart():
    text = topology("swa 1 h1 1 4xXDR", "swb 1 h2 1 4xXDR", "swa 2 swb 2 4xXDR",
                    names={"swa": "MF0;box:Q3200_RA/U1", "swb": "MF0;box:Q3200_RA/U2"})
    result = saved("links --json", text)
    assert (result.status, widths(result)) == (0, ["4x"] * 3)


def test_switches_with_one_name_are_told_apart_by_their_system_guids():
    text = xdr().replace("MF0;leaf2", "MF0;leaf1")
    text = re.sub(r'(switchguid=\S+\nSwitch 149 "swleaf(\d))', r"sysimgguid=0x\g<2>000\n\1", text)
    result = saved("links --json", text)
    assert (result.status, widths(result)) == (0, ["4x"] * 12)


def test_exports_have_one_of_each_switch_and_cable():
    rows = saved("export plan", lacking(("leaf1", 1, 1))).out.splitlines()[1:]
    assert len(rows) == 12 and all(row.endswith(",4xXDR") for row in rows)
    assert saved("export dot", xdr()).out.count(" -- ") == 12
    assert saved("export slurm", xdr()).out.count("SwitchName=leaf") == LEAVES


@pytest.mark.parametrize("leaf", ["leaf1", chassis("leaf1"), f"{chassis('leaf1')}/U2"])
def test_cabling_counts_cables_and_names_the_lacking_plane(tmp_path, leaf):
    (tmp_path / "plan.csv").write_text(f"A-Node,A-Port,Z-Node,Z-Port\n{leaf},sw1p1,gpu11,mlx5_0\n"
                                       f"{leaf},sw37p1,spine1,sw1p1\n")
    options = "--partial", "--plan", tmp_path / "plan.csv"
    whole = saved("cabling", xdr(), *options)
    assert whole.status == 0 and whole.out.startswith("2 cables planned: 2 in place")
    [finding] = saved("cabling --json", lacking(("leaf1", 1, 2)), *options).json["findings"]
    assert finding["code"] == "link-degraded" and finding["message"].endswith("lacks plane 2")


def test_an_exported_plan_fits_its_fabric_and_the_map_has_whole_switches(tmp_path):
    saved("export plan", xdr(), "--output", tmp_path / "plan.csv")
    assert saved("cabling", xdr(), "--plan", tmp_path / "plan.csv").status == 0
    page = saved("cabling --html -", lacking(("leaf2", 73, 1)), "--plan", tmp_path / "plan.csv").out
    data = json.loads(re.search(r'id="data"[^>]*>(.*?)</script>', page, re.DOTALL)[1])
    assert len(data["nodes"]) == 5 + 6
    [places] = data["places"]
    assert sorted(data["nodes"][index]["name"] for index, *_ in places) == [chassis("leaf2"), chassis("spine1")]


@pytest.fixture(scope="module")
def sim():
    with Sim(xdr(), "--at", "gpu11") as running:
        yield running


def symbol_errors(sim, *options):
    result = sim.fabricmap("counters", "--json", *options)
    assert result.status == 0, result.err
    return [int(port["counters"]["symbol_error"]) for port in result.json["ports"]]


def test_the_counters_of_a_port_are_those_of_all_its_planes(sim):
    for plane in 2, 4:
        sim.control("set-counter", f"swleaf2u{plane}", "1", f"SymbolErrorCounter={plane}",
                    "LinkDownedCounter=3")
    [port] = sim.fabricmap("counters", "--json", "leaf2", "1/1").json["ports"]
    assert (port["counters"]["symbol_error"], port["counters"]["link_downed"]) == ("6", "3")
    assert symbol_errors(sim, "--only-errors") == [6]
    assert symbol_errors(sim, "--planes", "leaf2", "1") == [0, 2, 0, 4]
    assert symbol_errors(sim, f"{chassis('leaf2')}/U4", "1") == [4]
    [port] = sim.fabricmap("counters", "--json", "--interval", "0.01", "gpu21").json["ports"]
    assert (port["width"], port["growth"]["symbol_error"]) == ("4x", "0")


def told(result):
    return [(finding["code"], finding["message"]) for finding in result.json["findings"]
            if finding["severity"] != "info"]


def without_chip(switch, plane):
    return xdr(lambda *end: end[::2] == (switch, plane))


def diff(tmp_path, new):
    (tmp_path / "old").write_text(xdr())
    return fabricmap("diff", "--json", tmp_path / "old", "-", input=new)


def test_check_counts_switches_and_cables():
    result = saved("check --json --expect 4xXDR", xdr())
    assert (result.status, result.json["fabric"]) == (0, {"switches": 5, "adapters": 6, "links": 12})


@pytest.mark.parametrize("port, plane", [(1, 1), (1, 2), (73, 4)])
def test_a_cable_that_lacks_a_plane_is_one_finding(tmp_path, port, plane):
    text = lacking(("leaf1", port, plane))
    for result, code in (saved("check --json", text), "link-degraded"), (diff(tmp_path, text), "rate-changed"):
        [finding] = told(result)
        assert finding[0] == code and finding[1].endswith(f"lacks plane {plane}") and "/U" not in finding[1]
    assert saved("check --hosts", text).out.split() == (["gpu11"] if port == 1 else [])


@pytest.mark.parametrize("node", ["gpu11", "leaf1", "leaf1 port 1", f"{chassis('leaf1')}/U3"])
def test_terms_name_a_cable_by_either_end_and_any_chip(node):
    text = lacking(("leaf1", 1, 1))
    assert saved("check", text, "--ignore", f"link-degraded:{node}").status == 0
    assert [code for code, _ in told(saved("check --json", text, "--only", f"*:{node}"))] == ["link-degraded"]


@pytest.mark.parametrize("plane", [1, 3])
def test_a_switch_that_lacks_a_chip_is_one_finding_and_no_other_switch(tmp_path, plane):
    text = without_chip("leaf2", plane)
    assert told(saved("check --json", text)) == [
        ("link-degraded", f"{chassis('leaf2')} has no chip on the fabric for plane {plane}, which narrows 4 cables")]
    assert {code for code, _ in told(diff(tmp_path, text))} == {"rate-changed"}


def test_check_and_diff_say_which_planes_were_not_reached(tmp_path):
    for result in saved("check --json", xdr(planes=[1])), diff(tmp_path, xdr(planes=[1])):
        assert (result.status, told(result)) == (1, []) and "planes 2, 3 and 4" in result.json["unread"][0]


def test_a_plan_locates_the_cable_and_it_is_told_of_once(tmp_path):
    (tmp_path / "plan.csv").write_text("Cable ID,A-Node,A-Port,A-Rack,Z-Node,Z-Port,Z-Rack\n"
                                       "C-7,leaf3,sw1p1,R3,gpu31,mlx5_0,R9\n")
    for command in "check", "cabling":
        result = saved(f"{command} --json --partial", lacking(("leaf3", 1, 1)), "--plan", tmp_path / "plan.csv")
        [finding] = result.json["findings"]
        assert sorted((port["cable"], port["location"]) for port in finding["ports"]) == [
            ("C-7", "rack R3"), ("C-7", "rack R9")]


def test_a_live_check_judges_every_plane(sim):
    sim.control("set-counter", "swleaf3u3", "73", "SymbolErrorCounter=9000")
    sim.control("set-ber", "swleaf1u4", "2", "effective=1e-11")
    sim.control("unplug", "swleaf3u2", "2")
    result = sim.fabricmap("check", "--json", "--phy", "--routes", "--only", "*:leaf1,gpu32,leaf3 port 73")
    assert {code for code, _ in told(result)} == {"ber-high", "link-degraded", "link-errors"}, result.out
    assert any("XDR" in skip["reason"] for skip in result.json["skipped"] if skip["rule"] == "routes")


def test_the_loss_of_a_chip_is_no_growth_of_old_errors(sim, tmp_path):
    for plane in 1, 2:
        sim.control("set-counter", f"swspine2u{plane}", "2", "PortRcvErrors=7000")
    sim.fabricmap("snapshot", tmp_path / "good.json")
    sim.control("unplug", "swspine2u1")
    for command in "check --baseline", "diff":
        text = sim.fabricmap(*command.split(), tmp_path / "good.json").out
        assert "plane 1" in text and "PortRcvErrors" not in text and "link-errors" not in text


def test_a_healthy_fabric_passes_and_plain_check_reads_the_plane_that_failed():
    with Sim(xdr(), "--at", "gpu11") as sim:
        result = sim.fabricmap("check", "--json", "--phy")
        assert (result.status, result.json["complete"]) == (0, True), result.out
        sim.control("cut", "swleaf2u3", "2")
        [(code, text)] = told(sim.fabricmap("check", "--json"))
        assert code == "link-degraded" and "lacks plane 3; the module" in text


def test_a_fault_of_a_cable_or_a_case_is_one_finding_and_every_chip_is_judged():
    with Sim(xdr(), "--at", "gpu11") as sim:
        for plane in PLANES:
            sim.control("set-cable", f"swleaf2u{plane}", "73", "temperature=85")
            sim.control("set-light", f"swleaf3u{plane}", "1", "rx=-14")
            sim.control("set-device", f"swspine1u{plane}", "fan3=0", "psu1=dead")
            sim.control("cut", f"swleaf3u{plane}", "74")
        sim.control("set-light", "swleaf1u3", "73", "rx=dark")
        sim.control("set-counter", "swleaf1u3", "73", "SymbolErrorCounter=9000")
        sim.control("set-device", "swspine2u3", "firmware=35.2014.1000", "temperature=110")
        sim.control("cut", "swleaf2u3", "2")
        result = sim.fabricmap("check", "--json", "--phy", "--firmware", "--ignore", "sm-no-standby")
        findings = sorted((entry["code"], entry["message"]) for entry in result.json["findings"])
        expected = [("fan-failed", f"of {chassis('spine1')} "), ("link-degraded", "lacks plane 3; the module"),
                    ("mixed-firmware", f": {chassis('spine2')}/U3"), ("module-hot", "planes 1, 2, 3 and 4"),
                    ("optics-power", "SymbolErrorCounter 9000"), ("optics-power", "planes 1, 2, 3 and 4"),
                    ("psu-failed", "supply 1"), ("switch-hot", "/U3"), ("uneven-uplinks", "no signal")]
        assert [code for code, _ in findings] == [code for code, _ in expected], result.out
        assert all(words in text for (_, words), (_, text) in zip(expected, findings)), result.out

        sim.control("set-lid", "swleaf2u3", "1")
        sim.control("set-lid", "swleaf3u4", "0")
        texts = dict(told(sim.fabricmap("check", "--json", "--only", "duplicate-lid,lid-unassigned")))
        assert f"{chassis('leaf2')}/U3" in texts["duplicate-lid"]
        assert texts["lid-unassigned"] == f"1 port has no LID: {chassis('leaf3')}/U4"


def test_a_later_chip_with_the_guid_of_another_switch_is_found():
    guids = dict(re.findall(r'switchguid=(\w+).*\n.*# "MF0;(\S+)"', xdr()))
    own, other = (guid for name in ("leaf2:Q3400_RA/U3", "spine1:Q3400_RA/U2")
                  for guid in guids if guids[guid] == name)
    [(code, text)] = told(saved("check --json", xdr().replace(f"switchguid={own}", f"switchguid={other}")))
    assert code == "duplicate-guid" and "leaf2:Q3400_RA/U3" in text and "spine1:Q3400_RA/U2" in text
