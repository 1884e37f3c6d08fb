import gzip
import json
from pathlib import Path

import pytest
from harness import TOPOLOGIES, Sim, fabricmap
from verdicts import timeless

# Saved by the first release from two hosts and a switch. Every later release must read it.
VERSION_1 = Path(__file__).with_name("data") / "snapshot-version-1.json"
PORT_INFO, SM_INFO = "0x010015", "0x010020"


@pytest.fixture(scope="module")
def sim():
    with Sim(TOPOLOGIES / "awkward.topo") as running:
        running.control("set-counter", "edge", "1", "SymbolErrorCounter=9000")
        yield running


@pytest.fixture(scope="module")
def saved(sim, tmp_path_factory):
    path = tmp_path_factory.mktemp("snapshot") / "fabric.json"
    result = sim.fabricmap("snapshot", "--routes", path)
    assert (result.status, result.out) == (0, ""), result.err
    return path


@pytest.fixture
def snapshot():
    return json.loads(VERSION_1.read_text())


def resave(text):
    return fabricmap("snapshot", "--from", "-", input=text)


@pytest.mark.parametrize("command", [["links", "--json"], ["export", "ibsim"]])
def test_a_snapshot_gives_what_the_live_fabric_gives(sim, saved, command):
    live = sim.fabricmap(*command)
    assert (live.status, live.out) == (0, fabricmap(*command, "--from", saved).out)


def test_a_snapshot_gives_the_findings_of_the_live_fabric(sim, saved):
    live = sim.fabricmap("check", "--routes", "--json").json["findings"]
    assert {"link-errors", "link-loopback"} <= {finding["code"] for finding in live}
    assert fabricmap("check", "--routes", "--json", "--from", saved).json["findings"] == live


@pytest.mark.parametrize("layout", [{"indent": 4, "sort_keys": True}, {"separators": (",", ":")}])
def test_nothing_is_lost_by_loading_or_reformatting(saved, layout):
    text = saved.read_text()
    assert {"sms", "counters", "routes", "partitions"} <= set(json.loads(text)["parts"])
    assert resave(json.dumps(json.loads(text), **layout)).out == text


def test_a_gap_counts_only_for_a_command_that_needs_its_part(tmp_path):
    with Sim(TOPOLOGIES / "leaf-spine.topo", "--no-sm") as sim:
        assert sim.fabricmap("snapshot", tmp_path / "saved").status == 1
        for command in ["links", "--json"], ["export", "plan"], ["check", "--json"]:
            live, saved = sim.fabricmap(*command), fabricmap(*command, "--from", tmp_path / "saved")
            assert saved.status == live.status == (command[0] == "check")
            assert timeless(saved.json) == timeless(live.json) if saved.status else saved.out == live.out


def test_links_only_reads_nothing_else(sim):
    assert sim.fabricmap("snapshot", "--links-only").json["parts"] == ["port-info"]


def test_a_topology_file_converts_without_loss():
    path = TOPOLOGIES / "awkward.topo"
    text = fabricmap("snapshot", "--from", path).out
    for command in (["links", "--json"], ["export", "ibsim"]):
        assert fabricmap(*command, "--from", "-", input=text) == fabricmap(*command, "--from", path)


def test_version_1_still_loads():
    result = fabricmap("links", "--csv", "--from", VERSION_1)
    assert result.out.splitlines()[1:] == [
        "leaf,0x00000000000000a0,1,2,sm01 mlx5_0,0x00000000000000b0,1,1,4x,HDR,Active",
        "leaf,0x00000000000000a0,2,2,sm02 mlx5_0,0x00000000000000c0,1,3,1x,EDR,Active"]
    assert result.status == 1
    assert "could not read the node beyond leaf port 3: no answer" in result.err


def test_keys_and_attributes_of_later_releases_are_passed_over(snapshot):
    snapshot["more"] = [{"nodes": 1}]
    snapshot["parts"].append("more")
    snapshot["nodes"][0]["attributes"]["0x0900ff"] = "01"
    again = resave(json.dumps(snapshot)).json
    assert again["nodes"] == snapshot["nodes"] and again["gaps"] == snapshot["gaps"]


@pytest.mark.parametrize("attribute", ["0x0900ff", "0x010014", "0x0400ff", "0x0a0051:0x7fff0001"])
def test_a_gap_in_what_only_a_later_release_reads_is_passed_over(snapshot, attribute):
    gap = {**snapshot["gaps"][0], "attribute": attribute}
    snapshot["gaps"] = []
    snapshot["selected_gaps" if ":" in attribute else "gaps"] = [gap]
    for command in ["links", "--from", "-"], ["diff", VERSION_1, "-"]:
        result = fabricmap(*command, input=json.dumps(snapshot))
        assert "attribute 0x" not in result.out + result.err and "GUIDInfo" not in result.out + result.err
    assert fabricmap("links", "--from", "-", input=json.dumps(snapshot)).status == 0


def test_attributes_that_differ_only_by_selector_are_kept_apart(snapshot):
    selected = {"0x0a0051:0x7fff0001": "01", "0x0a0051:0x7fff0002": "02"}
    snapshot["nodes"][0]["selected_attributes"] = snapshot["nodes"][1]["ports"][0]["selected_attributes"] = selected
    assert resave(json.dumps(snapshot)).json["nodes"] == snapshot["nodes"]


def test_a_newer_version_is_refused_whatever_its_nodes_are(snapshot):
    result = resave(json.dumps({**snapshot, "version": 2, "nodes": [7]}, sort_keys=True))
    assert result.status == 2 and "version 2" in result.err and "newer fabricmap" in result.err


def test_diff_sees_the_master_change(snapshot):
    first, second = (port["attributes"] for node in snapshot["nodes"] for port in node["ports"]
                     if SM_INFO in port["attributes"])
    first[SM_INFO], second[SM_INFO] = second[SM_INFO], first[SM_INFO]
    result = fabricmap("diff", "--json", VERSION_1, "-", input=json.dumps(snapshot))
    assert [(item["code"], item["message"]) for item in result.json["findings"]] == [
        ("master-changed", "the master subnet manager changed from sm01 mlx5_0 to sm02 mlx5_0")]


PORT = ("nodes", 0, "ports", 0)


@pytest.mark.parametrize("path, value, cause", [
    (("format",), "links", "not a snapshot"),
    (("nodes",), [], '"nodes" must be'),
    (("nodes", 1), None, 'at node 1: "node" must be'),
    (("nodes", 0, "guid"), "0xg", '"guid" must be'),
    (("nodes", 0, "type"), None, '"type" must be'),
    (("nodes", 1, "ports"), [{"port": 0}], '"ports" must be'),
    (("nodes", 0, "name"), 7, '"name" must be'),
    (("nodes", 0, "ports"), [{}] * 255, '"ports" must be'),
    (("nodes", 0, "attributes", "0x010011"), "00" * 63, "a whole NodeInfo"),
    (("nodes", 0, "attributes", "0x0a0017"), "00" * 87, "a whole MlnxGeneralInfo"),
    (("nodes", 0, "attributes", "0x1010011"), "00", "class and ID"),
    (("nodes", 0, "selected_attributes"), {"0x0a0051:0x100000000": "00"}, "class and ID"),
    (("selected_gaps",), [{"node": 3, "attribute": "0x0a0051:0x1"}], "at selected gap 0"),
    ((*PORT, "port"), 2, "in order"),
    ((*PORT, "lid"), 65536, "from 0 to 65535"),
    ((*PORT, "peer_node"), 3, "peer of port 1"),
    ((*PORT, "peer_port"), 2, "peer of port 1"),
    ((*PORT, "peer_port"), -1, "from 0 to 254"),
    ((*PORT, "attributes", PORT_INFO), "", "digits"),
    ((*PORT, "attributes", PORT_INFO), "0g" * 64, "digits"),
    ((*PORT, "attributes", PORT_INFO), "00", "a whole PortInfo"),
    ((*PORT, "attributes", "0x010016"), "ffff00", "a whole P_KeyTable"),
    (("origin", "port"), 9, '"origin" must be'),
    (("gaps",), None, '"gaps" must be'),
    (("gaps", 0, "node"), 3, "at gap 0"),
    (("gaps", 0, "port"), 9, "at gap 0"),
])
def test_a_damaged_snapshot_is_refused(snapshot, path, value, cause):
    target = snapshot
    for step in path[:-1]:
        target = target[step]
    target[path[-1]] = value
    result = resave(json.dumps(snapshot))
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err


def test_a_cut_off_or_doubled_snapshot_is_refused():
    text = VERSION_1.read_text()
    for length in (1, len(text) // 2, len(text) - 2):
        assert "cut off" in resave(text[:length]).err
    assert "only one snapshot" in resave(text + text).err


def spread_out(snapshot):
    """Text that is read in many pieces, with values and blanks that are longer than a piece."""
    snapshot["nodes"][1]["later"] = "x" * 3_000_000
    return json.dumps(snapshot, indent=1).replace('"node": ', '"node":' + "\n" * 600_000, 3)


def test_a_snapshot_that_is_read_in_pieces_loses_nothing(snapshot, tmp_path):
    whole = resave(json.dumps(snapshot)).out
    text = spread_out(snapshot)
    (tmp_path / "packed").write_bytes(gzip.compress(text.encode()))
    assert '"nodes"' in whole
    assert resave(text).out == fabricmap("snapshot", "--from", tmp_path / "packed").out == whole


def test_a_fault_far_into_a_snapshot_has_its_line_and_its_cause(snapshot, tmp_path):
    text = spread_out(snapshot)
    at = text.rindex('"ports"')
    line = text.count("\n", 0, at) + 1
    assert f":{line}: the JSON is damaged" in resave(text[:at] + "?" + text[at:]).err
    assert f":{line}: the JSON is cut off" in resave(text[:at]).err
    assert "only one snapshot" in resave(text + " " * 2_000_000 + "{}").err
    (tmp_path / "packed").write_bytes(gzip.compress(text.encode())[:-4])
    assert "gzip file is cut off" in fabricmap("links", "--from", tmp_path / "packed").err

    snapshot["nodes"][2]["type"] = "toaster"
    text = spread_out(snapshot)
    line = text.count("\n", 0, text.rindex("{", 0, text.index("toaster"))) + 1
    assert f":{line}: the snapshot is damaged at node 2" in resave(text).err


def test_a_failure_keeps_the_earlier_file(tmp_path):
    (tmp_path / "out").write_text("earlier")
    assert fabricmap("snapshot", "--from", "-", tmp_path / "out").status == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
    full = fabricmap("snapshot", "--from", VERSION_1, "-o", "/dev/full")
    assert full.status == 3 and "No space left" in full.err
