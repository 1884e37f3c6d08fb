"""check with a cabling plan, on a fabric with a bad cable, a slow one, two that are crossed and a host that is gone."""
import re

import pytest
from harness import TOPOLOGIES, Sim, fabricmap
from plans import cables_of, table
from topologies import rail_pod
from verdicts import codes, message

LEAF_SPINE = TOPOLOGIES / "leaf-spine.topo"
HEADINGS = ["Cable ID", "A-Node", "A-Port", "A-Rack", "A-U", "Z-Node", "Z-Port", "Z-Rack", "Z-U", "Rate"]
NAMES = sorted({name for a, _, z, _ in cables_of(LEAF_SPINE.read_text()) for name in (a, z)})


def place(name):
    return name[:2].upper(), NAMES.index(name) + 1


def location(name):
    return "rack {}, U{}".format(*place(name))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A cable's ID is its end on a leaf."""
    folder = tmp_path_factory.mktemp("planned")
    (folder / "site.conf").write_text("plan = plan.csv\n")
    (folder / "plan.csv").write_text(table(
        [["{}/{}".format(*min((a, p), (z, q))), a, p, *place(a), z, q, *place(z), "4xHDR"]
         for a, p, z, q in cables_of(LEAF_SPINE.read_text())], HEADINGS))
    with Sim(LEAF_SPINE) as sim:
        sim.fabricmap("snapshot", folder / "good.json")
        sim.control("set-counter", "leaf02", 21, "SymbolErrorCounter=5000")
        for host in "node04", "node05", "node10":
            sim.control("unplug", host)
        sim.control("plug", "leaf02", 2, "node04")
        sim.control("plug", "leaf02", 1, "node05")
        sim.control("set-counter", "leaf02", 1, "SymbolErrorCounter=50")
        sim.fabricmap("snapshot", folder / "now.json")
    return folder


@pytest.fixture
def planned(folder):
    return lambda command, *args, fabric="now.json": fabricmap(
        command, "--site", folder / "site.conf", "--from", folder / fabric, *args)


def test_a_fabric_as_planned_passes(planned):
    assert planned("check", fabric="good.json").status == 0


def test_check_has_the_findings_of_cabling_and_keeps_its_own(planned, folder):
    cabling = planned("cabling", "--json")
    assert sorted(codes(cabling)) == ["cable-missing", "cable-swapped"] and cabling.json["site"]["settings"] == ["plan"]
    check = planned("check", "--json")
    assert all(finding in check.json["findings"] for finding in cabling.json["findings"])
    assert sorted(codes(check)) == \
        sorted(codes(cabling) + codes(fabricmap("check", "--json", "--from", folder / "now.json")))


def test_a_cable_that_is_out_is_told_of_once(tmp_path):
    with Sim(rail_pod()) as sim:
        sim.fabricmap("export", "plan", "--output", tmp_path / "plan.csv")
        sim.fabricmap("snapshot", tmp_path / "good.json")
        for action in [("unplug", "leaf02", 23), ("unplug", "leaf05"), ("unplug", "gpu009 mlx5_2"),
                       ("disable", "leaf03", 21), ("set-counter", "leaf03", 21, "LinkDownedCounter=200")]:
            sim.control(*action)
        for options, explained in [
                ([], ["adapter-missing", "link-down", "port-disabled", "uneven-uplinks"]),
                (["--phy"], ["adapter-missing", "link-down", "port-disabled", "uneven-uplinks"]),
                (["--baseline", tmp_path / "good.json"], ["cable-lost", "node-lost", "node-lost", "port-disabled"])]:
            result = sim.fabricmap("check", "--json", "--plan", tmp_path / "plan.csv", *options)
            faults = [each for each in result.json["findings"] if each["severity"] != "info"]
            assert [each["code"] for each in faults] == ["cable-missing"] * 4
            assert sorted(code for each in faults for code in each["explains"]) == explained
            assert "replace the cable first" in faults[1]["advice"]
            assert re.search("plugged into (leaf02 port 23|spine02 port 3)", faults[0]["message"])
            assert "of these" not in faults[0]["message"]


def test_every_finding_says_where_to_go(planned, folder):
    result = planned("check", "--json", "--baseline", folder / "good.json")
    assert len(result.json["findings"]) > 4
    for finding in result.json["findings"]:
        for port in finding["ports"]:
            assert port["location"] == location(port["node"]) and port["location"] in finding["message"]
    [errors] = [each for each in result.json["findings"] if "up by 5000" in each["message"]]
    assert [port["cable"] for port in errors["ports"]] == ["leaf02/21"] * 2
    assert errors["message"].endswith(
        f" [cable leaf02/21; leaf02: {location('leaf02')}; spine01: {location('spine01')}]")


def test_a_port_with_the_wrong_cable_does_not_get_the_planned_id(planned):
    result = planned("check", "--json", "--only", "link-errors:node05")
    assert "cable " not in message(result, "link-errors") and "rack" in message(result, "link-errors")


def test_a_slow_link_is_told_of_once(planned, folder, tmp_path):
    lines = [line.replace("4xHDR", "1xHDR") if "node03" in line or '"[3]\t' in line and '"leaf01"' in line
             and line.startswith("[1](") else line for line in LEAF_SPINE.read_text().splitlines()]
    (tmp_path / "slow.topo").write_text("\n".join(lines) + "\n")
    assert codes(fabricmap("check", "--json", "--from", tmp_path / "slow.topo")) == ["link-degraded"]
    result = planned("check", "--json", fabric=tmp_path / "slow.topo")
    assert (codes(result), result.json["silenced"]) == (["link-degraded"], 0)
    assert "the plan says 4xHDR" in message(result, "link-degraded")


def test_terms_know_the_codes_of_cabling(planned, folder):
    assert planned("cabling", "--ignore", "cable-swapped", "--ignore", "cable-missing:node10").status == 0
    assert planned("cabling", "--ignore", "cable-swapped", "--ignore", "cable-missing:node11").status == 1
    assert planned("check", "--only", "cable-swapped", "--hosts").out == "node04,node05\n"
    without = fabricmap("check", "--only", "cable-swapped", "--from", folder / "now.json")
    assert "cabling: no plan was given" in without.out


def test_a_plan_alone_is_silenced_too(tmp_path):
    (tmp_path / "plan.csv").write_text(table([["leaf01", 1, "a", 1], ["leaf01", 1, "b", 1]]))
    (tmp_path / "site.conf").write_text("plan = plan.csv\npartial = yes\n")
    assert [fabricmap("cabling", "--lint", "--site", tmp_path / "site.conf", "--ignore", term).status
            for term in ("plan-port-reused", "plan-port-reused:leaf02")] == [0, 1]


def test_the_exporter_counts_cabling_faults(planned):
    assert 'fabricmap_findings{code="cable-swapped",severity="error"} 1' in planned("counters", "--prometheus").out


def test_a_plan_that_is_typed_sets_aside_the_sites(folder, tmp_path):
    (tmp_path / "site.conf").write_text("plan = absent.csv\ncolumns = a,b,c,d\n")
    assert fabricmap("check", "--site", tmp_path / "site.conf", "--plan", folder / "plan.csv",
                     "--from", folder / "good.json").status == 0
