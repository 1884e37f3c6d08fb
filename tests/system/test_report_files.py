"""--junit, and what it shares with --html: how the files are written."""
from xml.etree import ElementTree

import pytest
from harness import TOPOLOGIES, Sim, fabricmap

LEAF_SPINE = TOPOLOGIES / "leaf-spine.topo"
HOSTILE = "<a b='c'>&amp;]]>\x1b\uffff\udcff\u00e9"


def check(*options, topology=None):
    return fabricmap("check", "--from", "-", *options, input=topology or LEAF_SPINE.read_text())


def suite_of(text):
    [suite] = ElementTree.fromstring(text)
    for count, path in {"tests": "testcase", "failures": "*/failure", "errors": "*/error",
                        "skipped": "*/skipped"}.items():
        assert int(suite.get(count)) == len(suite.findall(path))
    return suite


def test_a_healthy_fabric_passes_and_names_what_was_skipped(tmp_path):
    result = check("--json", "--junit", tmp_path / "out.xml")
    suite = suite_of((tmp_path / "out.xml").read_text())
    assert (result.status, suite.get("failures"), suite.get("errors")) == (0, "0", "0")
    assert suite.find("testcase").get("name") == "complete"
    skipped = [test.get("name") for test in suite.findall("testcase[skipped]")]
    assert skipped == [skip["rule"] for skip in result.json["skipped"]] != []


def test_each_finding_fails_with_a_hostile_name_as_text(tmp_path):
    topology = LEAF_SPINE.read_text().replace("node01 mlx5_0", HOSTILE)
    result = check("--json", "--junit", tmp_path / "out.xml", "--expect", "4xNDR",
                   topology=topology)
    failures = suite_of((tmp_path / "out.xml").read_text()).findall("*/failure")
    assert result.status == 1
    assert [(failure.get("type"), failure.text) for failure in failures] == [
        (finding["severity"], f"{finding['message']}\n{finding['advice']}\n")
        for finding in result.json["findings"] if finding["severity"] != "info"]
    assert any("<a b='c'>&amp;]]>?" in failure.get("message") for failure in failures)


def test_an_incomplete_result_does_not_pass():
    with Sim(LEAF_SPINE) as sim:
        sim.control("silent", "node05")
        result = sim.fabricmap("check", "--junit", "-")
    assert result.status == 1
    assert "no answer" in suite_of(result.out).find("testcase[@name='complete']/error").text


def test_a_file_that_cannot_be_written_loses_neither_the_verdict_nor_the_other_file(tmp_path):
    result = check("--junit", tmp_path / "absent" / "out.xml", "--html", tmp_path / "out.html")
    assert result.status == 3
    assert "cannot write" in result.err and "absent/out.xml" in result.err
    assert "No problems found" in result.out
    assert [path.name for path in tmp_path.iterdir()] == ["out.html"]


@pytest.mark.parametrize("option", ["--junit", "--html"])
def test_a_full_disk_is_reported(option):
    result = check(option, "/dev/full")
    assert result.status == 3 and "cannot write /dev/full" in result.err


@pytest.mark.parametrize("options", [["--json", "--html", "-"], ["--junit", "-", "--html", "-"]])
def test_two_outputs_cannot_share_one_place(options):
    result = check(*options)
    assert (result.status, result.out) == (2, "")
