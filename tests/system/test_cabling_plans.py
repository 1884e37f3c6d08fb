"""Plans as people save them."""
import csv
import io
import random
import re
import zipfile

import pytest

from harness import fabricmap, fattree
from plans import HEADINGS, Bench, cables_of, codes, pairs, plan, table, workbook
from topologies import topology

UFM = ["#Fields:StartDevice", "StartPort", "EndDevice", "EndPort", "LinkType"]
FABRIC = topology("sw1 1 h1 1", "sw1 2 h2 1")
ROWS = [["sw1", 1, "h1", 1], ["sw1", 2, "h2", 1]]


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


def from_both_ends(rows):
    return [*rows, *((*row[2:], *row[:2]) for row in rows)]


def respelled(rows, spell):
    return [(*spell(*row[:2]), *spell(*row[2:])) for row in rows]


def bare_host(name, port):
    host, _, number = name.partition(" mlx5_")
    return host, int(number) + 1 if number else port


def ufm_end(name, port):
    return name.split()[0].upper(), name if " " in name else f"Port {port}"


def topo_file(rows):
    def system(name, port):
        host, number = bare_host(name, port)
        return (f"HCA_8 {host}", f"U{number}/P1") if " " in name else (f"MQM8700 {name}", f"P{port}")

    systems = {}
    for row in from_both_ends(rows):
        (near, port), (far, far_port) = system(*row[:2]), system(*row[2:])
        systems.setdefault(near, []).append(f"   {port} -4x-50G-> {far} {far_port}\n")
    return "\n".join(f"{name} CFG: main=4x\n{''.join(lines)}" for name, lines in systems.items())


def ibsim_file(rows):
    nodes = {}
    for name, port, far, far_port in from_both_ends(rows):
        nodes.setdefault(name, []).append(f'[{port}] "{far}"[{far_port}]\n')
    return "\n".join(f'{"Hca 1" if " " in name else "Switch 32"} "{name}"\n{"".join(lines)}'
                     for name, lines in nodes.items())


def untidy(rows):
    lines = [["Cabling, hall 2"], [], ["", "Note", "z-port", "Z-NODE NAME", "a port", "A_Node Name"]]
    for number, row in enumerate(rows):
        lines += [["", "3\" slack;\nsee drawing" * (number % 7 == 0),
                   *(f" {cell}\u00a0" for cell in reversed(row))], *[[""] * 6] * (number % 50 == 0)]
    return lines


SAVINGS = {
    "comma": table,
    "semicolon": lambda rows: "sep=;\r\n" + table(rows, delimiter=";"),
    "UTF-16 with tabs": lambda rows: table(rows, delimiter="\t").encode("utf-16"),
    "big-endian": lambda rows: ("\ufeff" + table(rows)).encode("utf-16-be"),
    "quoted, with a mark": lambda rows: "\ufeff" + table(rows, quoting=csv.QUOTE_ALL),
    "old Mac": lambda rows: table(rows, lineterminator="\r").rstrip(),
    "both ends": lambda rows: table(from_both_ends(rows)),
    "bare hosts": lambda rows: table(respelled(rows, bare_host)),
    "P and capitals": lambda rows: table(respelled(rows, lambda name, n: (name.upper(), f"P{n}"))),
    "UFM": lambda rows: table([(*row, " Data") for row in respelled(rows, ufm_end)], UFM),
    "untidy": lambda rows: table(untidy(rows), []),
    "xlsx": lambda rows: workbook({"Read me": [["Hall 2"]], "One": [HEADINGS, *rows[:3000]],
                                   "Two": untidy(rows[3000:])}),
    "topo": topo_file,
    "ibsim": ibsim_file,
}


@pytest.fixture(scope="module")
def big_fabric():
    return fattree(32, 8), cables_of(fattree(32, 8))


@pytest.mark.parametrize("saving", SAVINGS)
def test_five_swaps_among_6144_cables_however_the_plan_is_saved(bench, big_fabric, saving):
    text, cables = big_fabric
    chance = random.Random(saving)
    rows = chance.sample(cables, len(cables))
    expected = set()
    for i in range(0, 10, 2):
        one, other = rows[i], rows[i + 1]
        expected.add(frozenset(frozenset({row[:2], row[2:]}) for row in (one, other)))
        rows[i], rows[i + 1] = one[:2] + other[2:], other[:2] + one[2:]
    chance.shuffle(rows)
    report = bench.check(text, SAVINGS[saving](rows))
    assert [finding["code"] for finding in report["findings"]] == ["cable-swapped"] * 5
    assert {frozenset(pairs(finding)) for finding in report["findings"]} == expected
    assert (report["summary"]["planned"], report["summary"]["in_place"]) == (6144, 6134)


@pytest.mark.parametrize("text, options", [
    (table(ROWS, ["Source Device", "Source Port", "Destination Device", "Destination Port"]), []),
    (table(ROWS, ["Name", "HCA/Port", "Name", "Port"]), []),
    (table(ROWS, ["Leaf", "Port", "Host", "Port"]), ["--columns", "leaf, port, host, port"]),
    (table(ROWS, ["Von", "Anschluß", "Nach", "Buchse"]), ["--columns", "Von,Anschluß,Nach,Buchse"]),
    (table(ROWS, ["Hall 2"]), ["--columns", "1,2,3,4"]),
    ("sw1,1,h1,1\nsw1,2,h2,1", ["--columns", "3,4,1,2"]),
    (table(ROWS[:1]) + table([ROWS[1][::-1]], HEADINGS[::-1]), []),
    (plan("# leaf 1, top of rack", "sw1,1,h1,1", "sw1,2,h2,1"), []),
    (table([[*row, '3" slack'] for row in ROWS], quoting=csv.QUOTE_NONE, quotechar=None), [])])
def test_tables(bench, text, options):
    report = bench.check(FABRIC, text, *options)
    assert (report["findings"], report["skipped"], report["summary"]["in_place"]) == ([], [], 2)


def test_several_plans_add_up_and_one_may_be_standard_input(bench):
    result = fabricmap("cabling", "--from", bench.save("fabric", FABRIC), "--plan", "-",
                       "--plan", bench.save("first", table(ROWS[:1])), input=topology("sw1 2 h2 1"))
    assert (result.status, result.out.splitlines()[0]) == (0, "2 cables planned: 2 in place.")


def test_rows_that_are_left_out_are_named(bench):
    report = bench.check(FABRIC, plan(
        "sw1,1,h1,1,ib", "sw1,2,h2,1,", "sw1,3,spare,,", "sw1;4;h4;1", "#sw1,5,h5,1,ib",
        "tor,swp1s0,h1,rail5,ethernet", headings=[*HEADINGS, "Protocol"]))
    assert [skip["reason"] for skip in report["skipped"]] == [
        "plan, rows 4, 5: no cable with two ends", "plan, row 6: commented out with #",
        "plan, row 7: the protocol is not InfiniBand"]


def test_an_apostrophe_before_a_formula_sign_is_no_part_of_the_name(bench):
    assert bench.check(topology("sw1 1 =h1 1"), plan("sw1,1,'=h1,1"))["findings"] == []


def test_places_of_no_side_go_by_their_order(bench):
    headings = ["Rack", "U", "Name", "HCA/Port", "Rack", "U", "Name", "Port"]
    [finding] = bench.check(FABRIC, plan("R1,5,h1,1,R2,U40,sw1,3", headings=headings),
                            "--partial")["findings"]
    assert finding["message"] == ("h1 port 1 (rack R1, U5) goes to sw1 port 1 (rack R2, U40), "
                                  "but should go to sw1 port 3 (rack R2, U40)")


def test_merged_cells_repeat_and_hidden_sheets_are_left_out(bench):
    def change(book):
        book["Now"].merge_cells("A2:A3")
        book["Old"].sheet_state = "hidden"

    data = workbook({"Now": [HEADINGS, *ROWS], "Old": [HEADINGS, ["sw1", 9, "h1", 1]]}, change)
    report = bench.check(FABRIC, data)
    assert (report["findings"], report["summary"]["in_place"]) == ([], 2)
    assert report["skipped"][0]["reason"] == "plan[Old]: the sheet is hidden"
    assert codes(bench.check(FABRIC, data, "--sheet", "old", "--partial")) == ["cable-miswired"]
    assert "there are 'Now', 'Old'" in bench.run(FABRIC, data, "--sheet", "New").err


def with_part(name, content):
    """A workbook with one part replaced, or removed."""
    data = io.BytesIO()
    with (zipfile.ZipFile(io.BytesIO(workbook({"S": [HEADINGS, *ROWS]}))) as old,
          zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as new):
        for part in old.namelist():
            if part != name or content is not None:
                new.writestr(part, content if part == name else old.read(part))
    return data.getvalue()


def with_sheet(xml):
    return with_part("xl/worksheets/sheet1.xml", xml)


def test_inline_rich_text_and_cells_that_give_no_position(bench):
    def row(cells):
        return "<x:row>" + "".join(
            f'<x:c t="inlineStr"><x:is><x:r><x:t>{str(cell)[:1]}</x:t></x:r><x:r><x:t>'
            f'{str(cell)[1:]}</x:t></x:r><x:rPh><x:t>kana</x:t></x:rPh></x:is></x:c>'
            for cell in cells) + "</x:row>"

    xml = f'<x:worksheet xmlns:x="x">{"".join(map(row, [HEADINGS, *ROWS]))}</x:worksheet>'
    assert bench.check(FABRIC, with_sheet(xml))["summary"]["in_place"] == 2


UNREADABLE = {
    "empty": ("", "plan: the file is empty"),
    "prose": ("Dear all\n", "plan: not a plan"),
    "no cables": (plan(), "plan: it lists no cables"),
    "other headings": ("Hall 2\nLeaf,Socket,Host,Card\n", "plan:2: no row has the headings"),
    "repeated heading": (plan(headings=[*HEADINGS, "a-port"]), "plan:1: column 5 repeats"),
    "bad port": (plan("sw1,1,h1,1", "", "sw1,twenty,h2,1"), "plan:4: 'twenty' is not a port"),
    "port 0": (plan("sw1,0,h1,1"), "plan:2: '0' is not a port"),
    "port 300": (plan("sw1,300,h1,1"), "plan:2: '300' is not a port"),
    "range": (plan("sw1,1-4,h1,1"), "plan:2: '1-4' is not a port"),
    "date": (plan("sw1,2-Mar,h1,1"), "plan:2: .* made a date"),
    "date with slashes": (plan("sw1,3/2/26,h1,1"), "plan:2: .* made a date"),
    "no port": (plan("sw1,1,h1,"), "plan:2: 'h1' has no port"),
    "no node": (plan("sw1,1,h1,1", ",2,h2,1"), "plan:3: port '2' has no node"),
    "formula": (plan("#REF!,1,h1,1"), "plan:2: a formula gave '#REF!'"),
    "long name": (plan(f"{'x' * 5000},1,h1,1"), "plan:2: .* too long"),
    "bad GUID": (plan("sw1,1,h1,1,2.9E+15", headings=[*HEADINGS, "A-GUID"]), "plan:2: .* not a GUID"),
    "bad rate": (plan("sw1,1,h1,1,4xHRD", headings=[*HEADINGS, "Rate"]), "plan:2: .* not a rate"),
    "open quote": (plan('sw1,1,h1,1,"a', "sw1,2,h2,1"), "plan:2: a quote .* never closed"),
    "stray quotes": (plan('sw1,1,h1,1,"a', 'sw1,2,h2,1,"b"'), "plan:2: a quote"),
    "UTF-16 without a mark": (table(ROWS).encode("utf-16-le"), "plan: not UTF-8"),
    "topo without a system": ("P1 -> HCA_1 h1 P1\n", "plan:1: this cable belongs to no system"),
    "topo cut short": ("SW sw1\n P1 -> HCA_1 h1 P1\n P2 -> HCA_1\n", "plan:3: a cable should"),
    "topo without an arrow": ("SW sw1\n P1 -> HCA_1 h1 P1\n P2 -4x\n", "plan:3: expected"),
    "topo with a bad rate": ("SW sw1\n P1 -4x-26G-> HCA_1 h1 P1\n", "plan:2: '26G' is neither"),
    "damaged topology": ('Switch 8 "sw1"\n[9] "h1"[1]\n', "plan:2: .* no port 9"),
    "xls": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "plan: an old .xls workbook"),
    "xlsx with a date": (workbook({"S": [HEADINGS, [], ["sw1", 46083, "h1", 1]]}),
                         r"plan\[S\]:3: .* made a date"),
    "xlsx cut off": (workbook({"S": ROWS})[:-100], "plan: damaged or cut off"),
    "other zip": (with_part("xl/workbook.xml", None), "plan: a zip archive, but no xlsx"),
    "no sheet": (with_sheet(None), "plan: its part xl/worksheets/sheet1.xml is damaged"),
    "bad XML": (with_sheet("<a><b></a>"), "plan: .*mismatched tag"),
    "bad string": (with_sheet('<a><row><c t="s"><v>99</v></c></row></a>'), "plan:1: a cell refers"),
    "bad order": (with_sheet('<a><row r="2"/><row r="1"/></a>'), "plan:2: .* out of order"),
    "entities": (with_sheet('<!DOCTYPE a [<!ENTITY b "b">]><a>&b;</a>'), "plan: .* such XML"),
    "deep XML": (with_sheet("<a>" * 1000), "plan: .* such XML"),
    "huge tag": (with_sheet(f'<a b="{"b" * 2**21}"/>'), "plan: .* such XML"),
    "zip bomb": (with_sheet("<a>" + f"<b>{' ' * 9999}</b>" * 2000), "plan: it unpacks to too much"),
}


@pytest.mark.parametrize("case", UNREADABLE)
def test_a_plan_that_cannot_be_read_gives_file_row_and_cause(bench, case):
    content, message = UNREADABLE[case]
    result = bench.run(FABRIC, content)
    assert (result.status, result.out) == (2, "")
    assert re.fullmatch(f"fabricmap cabling: {message}.*\n", result.err), result.err
