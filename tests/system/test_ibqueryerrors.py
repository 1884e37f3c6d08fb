"""ibqueryerrors, beside Debian's."""
import re

import pytest

from compare import assert_same, assert_same_result, by_record, debians, ours
from harness import Sim, TOPOLOGIES

by_node = by_record(r"^(?:Errors for|Data Counters for|\n## Summary)")
# Each run adds its own MADs to the traffic of the ports that it uses.
TRAFFIC = r"(?<=Data == )\d+ \([^)]*\)|(?<=Pkts == )[1-9]\d* \([^)]*\)|(?<=Pkts == )0 \(0\.000\)"
EDGE = "0x2c90300a00030"


def spoil(sim):
    sim.control("set-counter", "core", "11", "SymbolErrorCounter=9", "PortXmitDiscards=530")
    sim.control("set-counter", "core", "30", "PortRcvErrors=7", "PortXmitDiscards=20")
    sim.control("set-counter", "edge", "10", "PortRcvSwitchRelayErrors=3", "LinkDownedCounter=2")
    sim.control("set-counter", "storage", "2", "PortXmitWait=3000000", "VL15Dropped=4")
    sim.control("set-counter", "gateway", "1", "LocalLinkIntegrityErrors=15")


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("errors")
    (folder / "names").write_text(f'{EDGE} "rim"\n0x2c90300100050 "disks"\n')
    (folder / "limits").write_text("# site\nPortXmitWait=0x1000000\nSymbolErrorCounter=9\n")
    return folder


@pytest.fixture(scope="module")
def sim(files):
    with Sim(TOPOLOGIES / "awkward.topo") as sim:
        sim.debian("ibnetdiscover", "--cache", files / "cache")
        assert check(sim, "").status == 0
        spoil(sim)
        yield sim


def check(sim, options, **run_options):
    return assert_same(sim, f"ibqueryerrors {options}", by_node, TRAFFIC, **run_options)


@pytest.mark.parametrize("options", [
    "", "-r", "-c", "-s PortXmitWait,VL15Dropped",
    "-s LinkDownedCounter -c -s Retired,PortRcvErrors",
    "--data", "--counters", "--counters -r --ca", "--switch", "--ca", "--router", "--ca --router",
    "--skip-sl", "-R", "--details --ca", "--threshold-file {files}/limits",
    "--node-name-map {files}/names -r", "-o 4 -t 500 -C ibsim0 -P 1 -y 0 -e -v",
    "-D 0,1", "-D 0,1,11 -r", "-D 0", "-D 0,1,11,36", "-D 0,1 --ca", "-G 0x2c90300100052",
    "-S 0x2c90300f000b1", "-G 0x77", "--load-cache {files}/cache -r",
    f"--load-cache {{files}}/cache -G {EDGE} --counters", "--load-cache {files}/cache -D 0,1",
    "--load-cache {files}/absent", "-C absent", "-Q",
])
def test_beside_debians(sim, files, options):
    check(sim, options.format(files=files))


def test_attached_at_a_switch(sim):
    assert check(sim, "-r", at="edge").status == 1


@pytest.mark.parametrize("patch, options", [
    ("4:1:2=120000000000", ""), ("4:1:2=000000000000", "--data"),
    ("4:1:2=040000000000", "--counters"),
    ("4:1:2=120000000040 4:1d:72=" + "0000000000000000" * 11 + "0000000000001007" * 2, ""),
], ids=["no sum", "32 bits", "no casts", "64-bit errors"])
def test_other_agents(sim, patch, options):
    check(sim, options, preload="madpatch", env={"MADPATCH": patch})


@pytest.mark.parametrize("value", [0, 255, 256, 257, 1023, 1024, 262145, 3 * 10**10, 2**64 - 1])
def test_scaled_numbers(sim, value):
    assert_same(sim, "ibqueryerrors --counters -D 0", preload="madpatch",
                env={"MADPATCH": "4:1d:8=" + f"{value:016x}" * 8})


@pytest.mark.parametrize("node", [EDGE, "edge"])
def test_a_switch_by_guid_or_name(sim, node):
    assert_same_result(ours(sim, f"ibqueryerrors -G {node}"),
                       debians(sim, "ibqueryerrors -D 0,1,11"))


def test_details_have_their_own_names(sim):
    sim.control("console", 'PerformanceSet "core"[30] '
                "PortRcvErrorDetails.PortMalformedPacketErrors=2")
    sim.control("console", 'PerformanceSet "core"[30] '
                "PortXmitDiscardDetails.PortInactiveDiscards=5")
    assert ("port 30: [PortRcvErrors == 7 (7.000)] [PortMalformedPktErrors == 2] "
            "[PortXmitDiscards == 20 (20.000)] [PortInactiveDiscards == 5]\n"
            ) in ours(sim, "ibqueryerrors --details").out


def test_64_bit_errors_are_added_up_to_their_top(sim):
    patch = "4:1:2=130000000040 4:1d:72=8000000000000000" + "0000000000000001"
    out = ours(sim, "ibqueryerrors -D 0,1,11,36", preload="madpatch", env={"MADPATCH": patch}).out
    assert (f"port ALL: [SymbolErrorCounter == {2**64 - 1} (16.000E)] "
            "[LinkErrorRecoveryCounter == 9 (9.000)]") in out


def test_json(sim):
    result = ours(sim, "ibqueryerrors --json --ca")
    port, = result.json["ports"]
    assert (result.status, result.json["bad_nodes"], result.json["complete"]) == (1, 1, True)
    assert port["counters"] == {"VL15Dropped": "4", "PortXmitWait": "3000000"}
    assert (port["node"], port["port"], port["peer"]["port"]) == ("storage mlx4_0", 2, 2)


@pytest.mark.parametrize("text, complaint", [(None, "cannot open"), ("Typo=3\n", "limits:1")])
def test_a_bad_threshold_file_is_refused(sim, tmp_path, text, complaint):
    if text:
        (tmp_path / "limits").write_text(text)
    result = ours(sim, f"ibqueryerrors --threshold-file {tmp_path}/limits")
    assert (result.status, result.out) == (255, "") and complaint in result.err


@pytest.fixture(scope="module")
def spare():
    with Sim(TOPOLOGIES / "awkward.topo") as sim:
        yield sim


@pytest.mark.parametrize("patch", [
    "", "4:1:2=120000000000", "4:1:2=000000000000", "4:1:2=120000000040"])
@pytest.mark.parametrize("options", ["-k", "-K", "-k -K --details"])
def test_clearing_sends_the_same_sets(spare, tmp_path, options, patch):
    def sets(run, log):
        run(spare, f"ibqueryerrors --skip-sl {options}", preload="madpatch",
            env={"MADPATCH": patch, "MADPATCH_LOG": log})
        return sorted(log.read_text().splitlines())

    assert sets(ours, tmp_path / "ours") == sets(debians, tmp_path / "theirs")


def test_clearing_touches_only_what_is_named(spare):
    def with_errors():
        ports = ours(spare, "ibqueryerrors --json").json["ports"]
        return {(port["node"][:8], port["port"]) for port in ports}

    def sent():
        result = ours(spare, "ibqueryerrors --json --counters -G edge").json
        return max(int(port["counters"]["PortXmitData"]) for port in result["ports"])

    spoil(spare)
    spare.control("set-counter", "edge", "20", "PortCountersExtended.PortXmitData=9000000000")
    everywhere = with_errors()
    assert "LinkDownedCounter == 2" in ours(spare, "ibqueryerrors -k -G edge").out
    assert everywhere - with_errors() == {("MF0;edge", 10)} and sent() == 9000000000
    with open("/dev/full", "w") as full:
        assert "nothing was cleared" in ours(spare, "ibqueryerrors -k -K", stdout=full).err
    ours(spare, "ibqueryerrors -K")
    assert everywhere - with_errors() == {("MF0;edge", 10)} and sent() < 10**6
    ours(spare, "ibqueryerrors -k --ca --router")
    assert with_errors() == {("MF0;core", 11), ("MF0;core", 30)}


def test_silent_agents_are_counted_and_named():
    with Sim(TOPOLOGIES / "leaf-spine.topo") as sim:
        sim.control("console", 'Error "node01" 100 18')
        sim.control("console", 'Error "leaf02" 100 1')
        sim.control("console", 'Error "leaf03" 100 29')
        result = check(sim, "")
        assert "3 PMA query failures" in result.out and "of node01 mlx5_0: no answer" in result.err
        sim.control("stop-sm")
        assert "service level 0 was used" in ours(sim, "ibqueryerrors").err
        sim.control("set-lid", "node02", "12")
        unread = ours(sim, "ibqueryerrors --skip-sl --json").json["unread"]
        assert {re.search(r"node\d+", line)[0] for line in unread if "no LID" in line} == \
            {"node02", "node04"}


def test_without_lids_it_fails():
    with Sim(TOPOLOGIES / "back-to-back.topo", "--no-sm") as sim:
        result = ours(sim, "ibqueryerrors")
        assert (result.status, result.out) == (255, "") and "no subnet manager" in result.err
