"""Tables as integrators write them: their headings, IDs and places, and that no row is lost."""
import csv
import io
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import pytest

from plans import HEADINGS, Bench, codes, faults, plan, table, with_model, workbook
from topologies import topology

DATA = Path(__file__).with_name("data")
FABRIC = topology("sw1 1 h1 1", "sw1 2 h2 1")
INTEGRATOR = ["Cable ID", "Source Rack", "Source RU", "Source Device", "Source Port", "Dest Rack",
              "Dest RU", "Dest Device", "Dest Port", "Cable PN", "Length", "Speed"]
ROW = ["C-7", "R1", 5, "h1", 1, "R2", 40, "sw1", 3, "PN-10", "10m", "200G"]
MISWIRED = ("cable C-7 from h1 port 1 (rack R1, U5) goes to sw1 port 1 (rack R2, U40), "
            "but should go to sw1 port 3 (rack R2, U40)")


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


def headed(one, other, form="{side} {role}", roles=("Rack", "RU", "Device", "Port"), id="Cable ID"):
    return [id, *(form.format(side=side, role=role) for side in (one, other) for role in roles)]


GERMAN = headed("Von", "Nach", roles=("Schrank", "HE", "Gerät", "Buchse"), id="Kabel")


@pytest.mark.parametrize("headings, columns", [
    (INTEGRATOR, None),
    (headed("Src", "Dst", "{side}_{role}", id="Label"), None),
    (headed("From", "To", roles=("Cabinet", "U", "Hostname", "Interface"), id="Cable #"), None),
    (headed("A", "B", "{role} {side}"), None),
    (headed("A-End", "Z-End"), None),
    (headed("1", "2", "{role} {side}"), None),
    (headed("", "", "{role}"), None),
    (INTEGRATOR, "Source Device,Source Port,Dest Device,Dest Port"),
    (INTEGRATOR, "Dest Device,Dest Port,Source Device,Source Port"),
    (INTEGRATOR, "4,5,8,9"),
    (headed("Von", "Nach"), "Von Device,Von Port,Nach Device,Nach Port"),
    (GERMAN, "Von Gerät,Von Buchse,Nach Gerät,Nach Buchse,id=Kabel,a-rack=Von Schrank,a-u=Von HE,"
             "z-rack=Nach Schrank,z-u=Nach HE"),
    (GERMAN, "4,5,8,9,id=1,a-rack=2,a-u=3,z-rack=6,z-u=7")])
def test_places_and_ids_under_any_headings(bench, headings, columns):
    text = "Pod 2, rev C\n\n" + table([ROW[:len(headings)]], headings)
    report = bench.check(FABRIC, text, "--partial", *(["--columns", columns] if columns else []))
    assert [finding["message"] for finding in report["findings"]] == [MISWIRED]


def test_the_work_list_of_a_swap_has_ids_and_racks(bench):
    plugs = {(host, rail): f"sw{rail} {host}" for host in (1, 2, 3) for rail in (1, 2)}
    rows = [[f"C-{host}{rail}", "R01", 8 * host, f"GPU00{host}", f"HCA{rail}", "N01", 19 + rail,
             f"SW{rail}", f"{(host + 1) // 2}/{2 - host % 2}", "PN-10", "10m", "200G"]
            for host, rail in plugs]
    plugs[1, 1], plugs[2, 1] = plugs[2, 1], plugs[1, 1]
    fabric = topology(*(f"{plug} h{host}{rail} 1" for (host, rail), plug in plugs.items()),
                      names={f"h{host}{rail}": f"gpu00{host} mlx5_{rail - 1}" for host, rail in plugs})
    for switch in "sw1", "sw2":
        fabric = with_model(fabric, switch, 0xd2f2, 65)
    result = bench.run(fabric, table(rows, INTEGRATOR), "--csv")
    assert [(row["problem"], row["cable_id"], row["location"], row["planned_location"])
            for row in csv.DictReader(io.StringIO(result.out))] == [
        ("swapped", "C-11", "rack R01, U8", "rack N01, U20"),
        ("swapped", "C-21", "rack R01, U16", "rack N01, U20")]


@pytest.mark.parametrize("rows, words", [
    (["sw1,3,h3,1,C-1", "sw1,4,h3,2,C-2"], "cable C-2 to sw1 port 4"),
    (["sw1,3,sw1,4,C-1"], "no cable C-1 from sw1 port 3"),
    (["sw1,1,h1,1,C-1,NDR"], "cable C-1 from"),
    (["sw1,1,h1,1,C-1", "sw1,1,h2,1,C-2"], "cable C-2 to h2"),
    (["sw1,1,h2,1,C-1", "sw1,2,h1,1,C-2"], "cable C-2 from h1")])
def test_each_kind_of_finding_names_its_cable(bench, rows, words):
    report = bench.check(FABRIC, plan(*rows, headings=[*HEADINGS, "Cable ID", "Rate"]), "--partial")
    assert words in faults(report)[0]["message"]


@pytest.mark.parametrize("rows, words", [
    (['sw1,1,h1,1,"', 'sw1,2,h2,1,"'], "plan:2: a quote makes one row of the cables in rows 2 to 3"),
    (['sw1,1,h1,1,new', 'sw1,2,h2,1,"', 'sw1,3,h3,1,', 'sw1,4,h4,1,"'], "in rows 3 to 5"),
    (['sw1,1,h1,1,', '",2,h2,1,', '",3,h3,1,'], "in rows 3 to 4"),
    (['sw1,1,h1,1,new', 'sw1,2,h2,1,"'], "plan:3: a quote in this row is never closed")])
def test_rows_that_ditto_marks_swallow_are_named(bench, rows, words):
    result = bench.run(FABRIC, plan(*rows, headings=[*HEADINGS, "Notes"]))
    assert result.status == 2 and words in result.err and "ditto mark" in result.err


def test_a_note_of_several_lines_swallows_nothing(bench):
    text = table([["sw1", 1, "h1", 1, "long,\nvery, very, very, long"], ["sw1", 2, "h2", 1, '"']],
                 [*HEADINGS, "Notes"])
    assert bench.check(FABRIC, text)["summary"]["in_place"] == 2


@pytest.mark.parametrize("mark", ['"', "''", "\u3003", "ditto"])
def test_a_ditto_mark_that_was_saved_as_one_means_the_cell_above(bench, mark):
    report = bench.check(FABRIC, table([["sw1", 1, "h1", 1], [mark, 2, "h2", mark]]))
    assert (report["findings"], report["summary"]["in_place"]) == ([], 2)


@pytest.mark.parametrize("row", [["=A2", "=B2+1", '="h"&B3', "=D2"], ["sw1", "=B2+1", "h2", 1]])
def test_formulas_without_results_are_named(bench, row):
    result = bench.run(FABRIC, workbook({"S": [HEADINGS, ["sw1", 1, "h1", 1], row, row]}))
    assert result.status == 2
    assert "plan[S]: rows 3, 4: the workbook holds formulas without their results" in result.err


def test_a_formula_for_an_id_costs_no_cable(bench):
    data = workbook({"S": [[*HEADINGS, "Cable ID"], ["sw1", 1, "h1", 1, "=ROW()"]]})
    assert bench.check(FABRIC, data, "--partial")["summary"]["in_place"] == 1


def test_cables_above_the_headings_and_repeated_ones_are_named(bench):
    report = bench.check(FABRIC, "sw1,9,h9,1\n" + plan("sw1,1,h1,1", "sw1,2,h2,1", "sw1,1,h1,1"))
    assert [skip["reason"] for skip in report["skipped"]] == [
        "plan, row 1: above the headings", "plan:5 repeats the cable of row 3"]


ACCENTED = topology("sw1 1 h1 1", "sw1 2 h2 1", names={"h1": "hôte1"})


@pytest.mark.parametrize("name, options", [("libreoffice.xlsx", []),
                                           ("libreoffice-1252.csv", ["--encoding", "windows-1252"])])
def test_what_libreoffice_saved(bench, name, options):
    """It has formulas, some with empty results, ditto marks, and a note of two lines."""
    fabric = topology("sw1 1 h1 1", "sw1 2 other 1", names={"h1": "hôte1"})
    report = bench.check(fabric, (DATA / name).read_bytes(), *options)
    [finding] = report["findings"]
    assert (report["summary"]["in_place"], report["skipped"]) == (1, [])
    assert finding["message"].startswith("cable C-2 from sw1 port 2 (rack Süd 1) goes to other")


@pytest.mark.parametrize("text", [plan("sw1,1,hôte1,1", "sw1,2,h2,1"),
                                  plan("sw1,1,hôte1,1", "sw1,2\u00a0,h2\u00a0,1"),
                                  "SW sw1\n P1 -> HCA_1 hôte1 P1\n P2 -> HCA_1 h2 P1\n"])
def test_another_encoding_is_named_as_the_cause_and_can_be_stated(bench, text):
    result = bench.run(ACCENTED, text.encode("cp1252"))
    assert result.status == 2
    assert "plan:2: " in result.err and "is not UTF-8" in result.err and "--encoding" in result.err
    assert bench.check(ACCENTED, text.encode("cp1252"), "--encoding", "windows-1252") == (
        bench.check(ACCENTED, text))
    assert codes(bench.check(ACCENTED, text)) == []


def test_another_encoding_in_a_column_that_is_not_read_does_no_harm(bench):
    text = plan("sw1,1,h1,1,3 m – grün", "sw1,2,h2,1,", headings=[*HEADINGS, "Länge"])
    assert bench.check(FABRIC, text.encode("cp1252"))["summary"]["in_place"] == 2


def test_an_unknown_encoding_is_refused(bench):
    result = bench.run(FABRIC, plan("sw1,1,h1,1"), "--encoding", "klingon")
    assert result.status == 2 and "'klingon' is not an encoding" in result.err


def test_junit(bench):
    result = bench.run(FABRIC, table([ROW], INTEGRATOR), "--partial", "--junit", "cabling.xml")
    [failure] = ElementTree.parse(bench.folder / "cabling.xml").iter("failure")
    assert (result.status, failure.get("message")) == (1, MISWIRED)
