"""What fabricmap cabling finds, and how it says so."""
import csv
import io
import random

import pytest

from harness import TOPOLOGIES, fabricmap
from plans import HEADINGS, Bench, cable, codes, faults, pairs, plan, with_model
from topologies import topology

GOOD = ["sw1 1 h1 1", "sw1 2 h2 1", "sw1 3 h3 1", "sw1 21 sw9 1",
        "sw2 1 h4 1", "sw2 2 h5 1", "sw2 21 sw9 2"]


def plan_of(cables):
    return plan(*(text.replace(" ", ",") for text in cables))


def changed(remove=(), add=()):
    assert set(remove) <= set(GOOD)
    return topology(*(text for text in GOOD if text not in remove), *add)


PLAN = plan_of(GOOD)


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


def test_a_fabric_that_matches_passes(bench):
    result = bench.run(changed(), PLAN)
    assert (result.status, result.out) == (0, "7 cables planned: 7 in place.\nNo problems found.\n")


def test_two_crossed_cables_are_one_finding_and_one_exchange(bench):
    report = bench.check(changed(GOOD[:2], ["sw1 1 h2 1", "sw1 2 h1 1"]), PLAN)
    [finding] = report["findings"]
    assert finding["code"] == "cable-swapped"
    assert set(pairs(finding)) == {cable("sw1 1 h2 1"), cable("sw1 2 h1 1")}
    assert finding["advice"] == "Swap the plugs in sw1 port 1 and sw1 port 2."
    assert [item["job"] for item in report["work"]] == [1, 1]


def test_crossed_uplinks_are_swapped_where_the_plugs_are_together(bench):
    fabric = changed(["sw1 21 sw9 1", "sw2 21 sw9 2"], ["sw1 21 sw9 2", "sw2 21 sw9 1"])
    [finding] = bench.check(fabric, PLAN)["findings"]
    assert finding["advice"] == "Swap the plugs in sw9 port 1 and sw9 port 2."


def test_a_plug_in_the_wrong_port_is_miswired(bench):
    [finding] = bench.check(changed(["sw1 3 h3 1"], ["sw2 7 h3 1"]), PLAN)["findings"]
    assert (finding["code"], pairs(finding)) == ("cable-miswired", [cable("sw2 7 h3 1")])
    assert finding["advice"] == "Move the plug in sw2 port 7 to sw1 port 3."


def test_three_cables_in_a_ring_are_all_moved_at_the_switch(bench):
    report = bench.check(changed(GOOD[:3], ["sw1 2 h1 1", "sw1 3 h2 1", "sw1 1 h3 1"]), PLAN)
    assert codes(report) == ["cable-miswired"] * 3
    assert {(item["found"]["port"], item["planned"]["port"]) for item in report["work"]} == {
        (2, 1), (3, 2), (1, 3)}


def test_a_stranger_in_the_port_of_a_miswired_cable_is_unplanned(bench):
    miswired, unplanned = bench.check(
        changed(["sw1 3 h3 1"], ["sw1 4 h3 1", "sw1 3 other 1"]), PLAN)["findings"]
    assert (miswired["code"], pairs(miswired)) == ("cable-miswired", [cable("sw1 4 h3 1")])
    assert "which now holds the link from other" in miswired["advice"]
    assert (unplanned["code"], pairs(unplanned)) == ("cable-unplanned", [cable("sw1 3 other 1")])


def test_a_host_in_the_port_of_an_absent_one_leaves_that_one_missing(bench):
    miswired, missing = bench.check(changed(GOOD[:2], ["sw1 1 h2 1"]), PLAN)["findings"]
    assert miswired["advice"] == "Move the plug in sw1 port 1 to sw1 port 2."
    assert (missing["code"], pairs(missing)) == ("cable-missing", [cable("sw1 1 h1 1")])
    assert [port["guid"] is None for port in missing["ports"]] == [False, True]


def test_an_absent_switch_is_one_finding_with_the_hosts_behind_it(bench):
    [finding] = bench.check(changed(GOOD[4:]), PLAN)["findings"]
    assert finding["message"].startswith("switch sw2 is not in the fabric, and 3 of its cables")
    assert sorted(pairs(finding), key=sorted) == sorted(map(cable, GOOD[4:]), key=sorted)
    assert {port["node"] for port in finding["ports"] if port["guid"]} == {"sw9"}


@pytest.mark.parametrize("ends", [("gpu,1", "gpu,2"), ("gpu mlx5_0,1", "gpu mlx5_1,1"),
                                  ("gpu,mlx5_0", "GPU,gpu mlx5_1")])
def test_an_absent_host_is_one_finding_for_all_its_adapters(bench, ends):
    [finding] = bench.check(changed(), f"{PLAN}sw1,9,{ends[0]}\nsw2,9,{ends[1]}\n")["findings"]
    assert finding["message"].startswith("gpu is not in the fabric, and 2 of its cables")
    assert len(pairs(finding)) == 2


def test_a_port_that_the_switch_lacks_blames_the_row(bench):
    [finding] = bench.check(changed(), PLAN.replace("sw1,3,", "sw1,41,"))["findings"]
    assert finding["message"].endswith("sw1 port 41, which does not exist")
    assert finding["advice"] == "Correct plan:4: sw1 has ports 1 to 40."


def test_a_partial_plan_judges_only_its_ports(bench):
    part = plan_of(GOOD[:3])
    assert codes(bench.check(changed(), part)) == ["cable-unplanned"] * 4
    report = bench.check(changed(["sw1 3 h3 1"], ["sw1 3 other 1"]), part, "--partial")
    assert codes(report) == ["cable-miswired"]
    assert report["skipped"][0]["reason"] == "4 cables are outside the partial plan"


@pytest.mark.parametrize("real, planned, expected", [
    *[("4xHDR", rate, []) for rate in ["4xHDR", "hdr", "4x", "200G", "200 Gb/s", "200000", "", "-"]],
    ("2xHDR", "HDR100", []), ("4xFDR", "56G", []), ("4xQDR", "40", []), ("4xHDR", "4x?", []),
    ("2xHDR", "4xHDR", ["link-degraded"]), ("4xEDR", "HDR", ["link-degraded"]),
    ("4xEDR", "200G", ["link-degraded"]), ("4xQDR", "4xFDR10", ["link-degraded"]),
    ("4xHDR", "4xEDR", ["rate-unplanned"]), ("4xEDR", "HDR100", ["rate-unplanned"])])
def test_rates(bench, real, planned, expected):
    table = plan(f"sw1,1,h1,1,{planned}", headings=[*HEADINGS, "Speed"])
    assert codes(bench.check(topology(f"sw1 1 h1 1 {real}"), table)) == expected


def test_a_rate_that_the_fabric_does_not_give_is_said_to_be_unchecked(bench):
    table = plan("sw1,1,h1,1,4xHDR", headings=[*HEADINGS, "Rate"])
    report = bench.check(topology("sw1 1 h1 1").replace("# 4xHDR", ""), table)
    assert (report["findings"], report["skipped"][0]["rule"]) == ([], "rate")


def test_lint_names_the_rows_that_use_a_port_twice(bench):
    table = plan("sw1,1,h1,1", "h1,1,SW1,P1", "sw1,Port 1,h2,1", "sw1,2,sw1,2", "sw1,3,h3,1")
    report = bench.check(None, table)
    assert [finding["message"] for finding in report["findings"]] == [
        "the plan uses sw1 port 1 twice: to h1 port 1 in plan:2; to h2 port 1 in plan:4",
        "the plan uses sw1 port 2 twice: to sw1 port 2 in plan:5; to sw1 port 2 in plan:5"]
    assert report["summary"]["planned"] == 4
    assert bench.check(None, PLAN)["findings"] == []


def test_two_labels_for_one_port_conflict_and_the_rest_is_checked(bench):
    fabric = with_model(topology("sw1 6 h1 1", "sw1 8 h3 1"), "sw1", 0xd2f2, 65)
    report = bench.check(fabric, plan("sw1,3/2,h1,1", "sw1,6,h2,1", "sw1,7,h3,1"))
    assert codes(report) == ["cable-miswired", "plan-port-reused"]


def test_two_rates_for_one_cable_conflict(bench):
    table = plan("sw1,1,h1,1,HDR", "h1,1,sw1,1,EDR", headings=[*HEADINGS, "Rate"])
    [finding] = bench.check(None, table)["findings"]
    assert "as HDR in plan:2, and as EDR in plan:3" in finding["message"]


def test_the_work_list_has_panel_labels_and_locations(bench):
    fabric = with_model(topology("sw1 5 h1 1", "sw1 9 =cmd 1"), "sw1", 0xd2f2, 65)
    table = plan("sw1,3/2,h1,1,R7,12", headings=[*HEADINGS, "A-Rack", "A-U"])
    result = bench.run(fabric, table, "--csv")
    moved, unplanned = csv.DictReader(io.StringIO(result.out))
    assert result.status == 1
    assert moved == {
        "job": "1", "problem": "miswired", "node": "h1", "port": "1", "panel": "", "location": "",
        "planned_node": "sw1", "planned_port": "6", "planned_panel": "panel 3/2",
        "planned_location": "rack R7, U12", "found_node": "sw1", "found_port": "5",
        "found_panel": "panel 3/1", "found_location": "rack R7, U12", "plan_row": "plan:2",
        "cable_id": "",
        "action": "Move the plug in sw1 port 5 (panel 3/1; rack R7, U12) to "
                  "sw1 port 6 (panel 3/2; rack R7, U12)."}
    assert (unplanned["problem"], unplanned["found_node"]) == ("unplanned", "'=cmd")


def test_text_from_a_plan_stays_text(bench):
    table = f"{PLAN}sw1,9,\x1b[31m<script>alert(1)</script>,1\n"
    result = bench.run(changed(), table, "--html", "page.html")
    assert "?[31m<script>" in result.out and "\x1b" not in result.out
    page = (bench.folder / "page.html").read_text()
    assert "cable-missing" in page and "<script>alert" not in page


@pytest.mark.parametrize("seed", range(25))
def test_doing_the_work_list_mends_any_tangle(bench, seed):
    chance = random.Random(seed)
    ports = [(f"sw{switch}", port) for switch in range(4) for port in range(1, 9)]
    chance.shuffle(ports)
    planned = list(zip(ports[:12], ports[12:24]))
    moved = chance.sample(ports, 12)
    moves = dict(zip(moved, chance.sample(moved, 12)))
    real = [tuple(moves.get(end, end) for end in ends) for ends in planned[2:]]
    real += [tuple(moves.get(end, end) for end in ports[24:26])]

    def texts(cables):
        return [f"{a[0]} {a[1]} {z[0]} {z[1]}" for a, z in cables]

    def end(place):
        return place["node"], place["port"]

    report = bench.check(topology(*texts(real)), plan_of(texts(planned)))
    listed = [pair for finding in faults(report) for pair in pairs(finding)]
    assert len(listed) == len(set(listed)) == len(report["work"])
    mended = set(map(frozenset, real))
    for item in report["work"]:
        if item["found"]:
            mended.remove(frozenset({end(item["from"]), end(item["found"])}))
        if item["planned"]:
            mended.add(frozenset({end(item["from"]), end(item["planned"])}))
    assert mended == set(map(frozenset, planned))


@pytest.mark.parametrize("path", sorted(TOPOLOGIES.glob("*.topo")), ids=lambda path: path.name)
def test_a_fabric_is_its_own_plan_in_every_form(bench, path):
    text = path.read_text()
    for saved in text, fabricmap("export", "plan", "--from", path).out, fabricmap(
            "snapshot", "--from", path, "-").out:
        report = bench.check(text, saved)
        assert report["findings"] == [] and report["summary"]["in_place"] > 0


@pytest.mark.parametrize("options, cause", [
    ([], "name the plan with --plan FILE"),
    (["--plan", "-", "--from", "-"], "only one file can be standard input"),
    (["--plan", "p", "--lint", "--from", "f"], "give --lint or --from, not both"),
    (["--plan", "p", "--csv", "--json"], "give --csv or --json, not both"),
    (["--plan", "p", "--interval", "1"], "need --watch"),
    (["--plan", "p", "--watch", "--from", "-"], "--watch needs a file"),
    (["--plan", "p", "--columns", "a,b"], "give NODE,PORT,NODE,PORT"),
    (["--plan", "/nonexistent"], "cannot open /nonexistent")])
def test_bad_usage(options, cause):
    result = fabricmap("cabling", *options)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err
