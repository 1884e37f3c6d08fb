"""The limits that docs/formats.md states."""
import json

import pytest

from harness import TOPOLOGIES, fabricmap

RING = TOPOLOGIES / "ring.topo"
MIB = 1 << 20

READERS = {
    "fabric": (["links", "--from"], RING.read_text()),
    "plan": (["cabling", "--lint", "--plan"], "A-Node,A-Port,Z-Node,Z-Port\nleaf1,1,spine1,1\n"),
    "topo plan": (["cabling", "--lint", "--plan"], "MQM8700 leaf1\n  P1 -> MQM8700 spine1 P1\n"),
    "name map": (["links", "--from", RING, "--node-name-map"], '0x1 "one"\n'),
    "thresholds": (["check", "--from", RING, "--thresholds"], "SymbolErrorCounter=1\n"),
    "silenced": (["check", "--from", RING, "--ignore-file"], "link-degraded\n"),
}
each_reader = pytest.mark.parametrize("command, text", READERS.values(), ids=READERS)


def assert_refused(result, cause):
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1), result.err[:500]
    assert cause in result.err


@each_reader
def test_a_huge_file_is_refused(command, text, tmp_path):
    with open(tmp_path / "huge", "w") as file:
        file.write(text)
        file.truncate(1024 * MIB + 1)
    assert_refused(fabricmap(*command, file.name), "huge: larger than the limit of 1 GiB")


@each_reader
def test_a_long_line_is_refused_by_its_number(command, text, tmp_path):
    path = tmp_path / "long"
    path.write_text(text + "#" * (MIB + 1) + "\n")
    assert_refused(fabricmap(*command, path),
                   f"long:{len(text.splitlines()) + 1}: the line is longer than the limit of 1 MiB")


def test_a_line_at_the_limit_is_read():
    result = fabricmap("links", "--from", "-", input="#" * MIB + "\n" + RING.read_text())
    assert (result.status, result.out) == (0, fabricmap("links", "--from", RING).out)


def test_a_snapshot_may_be_one_long_line():
    snapshot = {**fabricmap("snapshot", "--from", RING, "-").json, "padding": "x" * MIB}
    result = fabricmap("links", "--from", "-", input=json.dumps(snapshot))
    assert (result.status, result.out) == (0, fabricmap("links", "--from", RING).out)


@pytest.mark.parametrize("record, count, cause", [
    ('Hca 1 "{}"\n\n', (1 << 18) + 1, "262144 nodes"),
    ('Switch 254 "{}"\n\n', (1 << 22) // 254 + 1, "4194304 ports in all"),
], ids=["nodes", "ports"])
def test_too_large_a_fabric_is_refused_at_its_line(record, count, cause):
    result = fabricmap("links", "--from", "-", input="".join(map(record.format, range(count))))
    assert_refused(result, cause)
    assert f"standard input:{2 * count - 1}:" in result.err
