import re

import pytest

from compare import assert_same, ours
from harness import TOPOLOGIES, Sim
from patching import assert_same_requests, complaint, counting, fields, patched, with_requests

# The queries themselves are traffic, and FEC corrects errors all the time.
TRAFFIC = r"(?m)^Port(Xmit|Rcv)(Data|Pkts):.*|^(Port)?FECCorrect\w+:\.+[1-9].*"
# libibmad reads QP1Dropped from the bytes of VL15Dropped.
QP1 = r"QP1Dropped:.*"
LEAF02, NODE04 = "0x2c90300a00040", "0x2c903001000c1"
ALL_CAPABILITIES = "4:1:2=d30000000040"
KINDS = {
    "-x": "1d", "-X": "36", "-S": "37", "-D": "16", "-E": "15", "-c": "10", "--oprcvcounters": "17",
    "--flowctlcounters": "18", "--vloppackets": "19", "--vlopdata": "1a",
    "--vlxmitflowctlerrors": "1b", "--vlxmitcounters": "1c", "--swportvlcong": "30",
    "--rcvcc": "31", "--slrcvfecn": "32", "--slrcvbecn": "33", "--xmitcc": "34",
    "--vlxmittimecc": "35",
}


@pytest.fixture(scope="module")
def sim():
    with Sim(TOPOLOGIES / "leaf-spine.topo") as sim:
        sim.control("set-counter", "leaf02", "1", "SymbolErrorCounter=60000", "LinkDownedCounter=3")
        sim.control("set-counter", "leaf02", "3", "SymbolErrorCounter=9000", "LinkDownedCounter=4",
                    "PortXmitWait=77")
        sim.control("set-counter", "node04", "PortRcvErrors=5")
        yield sim


@pytest.mark.parametrize("arguments", [
    "", "-a", "-x", "-a -l", "4", "4 1", "-L 4 3", "-x 4 3", "12 1", "-a 12", "-a -l 12", "-a 4",
    "4 255", "-a -x 4", "-a -l 4", "-l 4 255", "-l 4 3", "-a 4 3", "4 3,1,3", "-a 4 1,3", "-a 4 1-3",
    "-a -x 4 1-3", "-l 4 1-3", "-E -a 4", "-x -E 4 1", "-D 4 1", "-X 4 1", "-T 4 1", "-c 4 1",
    f"-s 1 -G {NODE04} 1", "-t 500 -C ibsim0 -P 1 4 1",
    # What infiniband_exporter runs.
    f"-l -x -G {LEAF02} 22,1,3,21,2", f"-l -x -G {NODE04} 1", f"-E -G {LEAF02} 3",
    "12", "12 255", "4 41", "-l 4 39-42", "4 3-1", "500 1", "0", "70000", "-1", "-G 0x1234 1",
])
def test_as_debian(sim, arguments):
    assert_same(sim, f"perfquery {arguments}", mask=TRAFFIC)


@pytest.mark.parametrize("option", KINDS)
def test_every_field_as_debian(sim, option):
    rule = f"4:{KINDS[option]}:0={counting(192)}"
    assert assert_same(sim, f"perfquery {option} 4 1", **patched(ALL_CAPABILITIES, rule)).status == 0


@pytest.mark.parametrize("capabilities", ["1300", "0400", "d30000000040"])
@pytest.mark.parametrize("arguments", ["4 1", "-a 4 1-3", "-x 4 1", "-x -a 4 1-3"])
def test_as_debian_by_capability(sim, capabilities, arguments):
    rules = f"4:1:2={capabilities}", f"4:12:0={counting(44, 90)}", f"4:1d:0={counting(192)}"
    assert_same(sim, f"perfquery {arguments}", mask=QP1 if "-x" not in arguments else None,
                **patched(*rules))


@pytest.mark.parametrize("mode, rs_fec", [(0, False), (1, False), (2, True), (3, False), (4, True)])
def test_fec_layouts_as_debian(sim, mode, rs_fec):
    counters = "".join(f"0000{i:04x}" for i in range(48))
    result = assert_same(sim, "perfquery -T 4 1", **patched(
        ALL_CAPABILITIES, "1:15:20=0000c000", "1:15:60=0002", f"1:33:0=00000001000{mode}",
        f"4:1f:0={counters}"))
    assert ("with RS-FEC Active" in result.out) == rs_fec
    assert ("may not be those named" in result.err) == (mode == 3)


def test_qp1_dropped_has_its_own_bytes(sim):
    found = fields(ours(sim, "perfquery 4 1", **patched(ALL_CAPABILITIES, "4:12:20=00050007")).out)
    assert (found["QP1Dropped"], found["VL15Dropped"]) == ("5", "7")


@pytest.mark.parametrize("arguments, ports", [
    ("4 1-2,21", [1, 2, 21]), ("-E 4 3,1", [3, 1]), ("-a -l 4 1-2", [1, 2]), ("node04", [1]),
])
def test_ports_that_debian_misreads(sim, arguments, ports):
    shown = re.findall(r"(?m)^#.* port (\d+)", ours(sim, f"perfquery {arguments}").out)
    assert [int(port) for port in shown] == ports


@pytest.mark.parametrize("arguments", [
    "-R 5 7", "-R 5 7 0x0fff", "-R 5 7 0x1f000", "-r 5 7", "-R -x 5 7", "-R -a 5", "-R -a 15",
    "-R -a -l 5", "-R -l 5 8,7", "-r -a 5 7-9", "-R -E 5 7 3", "-R -r 5 7",
])
def test_resets_as_debian(sim, arguments, tmp_path):
    assert_same_requests(sim, f"perfquery {arguments}", tmp_path / "log", mask=TRAFFIC)


def test_reset_touches_only_what_is_named(sim):
    for port in "123":
        sim.control("set-counter", "leaf04", port, "SymbolErrorCounter=7", "LinkDownedCounter=2")
    assert fields(ours(sim, "perfquery -r 6 2 0x1").out)["SymbolErrorCounter"] == "7"
    after = [fields(sim.debian("perfquery", "6", port).out) for port in "123"]
    assert [(port["SymbolErrorCounter"], port["LinkDownedCounter"]) for port in after] == [
        ("7", "2"), ("0", "2"), ("7", "2")]


def test_extended_reset_mask_spares_error_counters(sim, tmp_path):
    _, sets = with_requests(ours, sim, "perfquery -R -x 5 7 0x3", tmp_path / "log", ALL_CAPABILITIES)
    assert [data.rstrip("0") for *_, data in sets] == ["00070003"]


@pytest.mark.parametrize("arguments, words", [
    ("-R 5 7 0", "not a reset mask"), ("-R 5 7,41", "nothing was reset"), ("-R 5 7x", "not a port"),
    ("-R -c 5 7", "nothing to reset"), ("-R 5 256", "not a port"),
])
def test_doubtful_reset_sets_nothing(sim, arguments, words, tmp_path):
    result, sets = with_requests(ours, sim, f"perfquery {arguments}", tmp_path / "log")
    assert result.status != 0 and sets == []
    assert words in complaint(result)


def test_no_reset_if_the_output_is_lost(sim):
    sim.control("set-counter", "spine01", "1", "SymbolErrorCounter=7")
    with open("/dev/full", "w") as full:
        assert ours(sim, "perfquery -r 7 1", stdout=full).status == 255
    assert fields(sim.debian("perfquery", "7", "1").out)["SymbolErrorCounter"] == "7"


def test_json(sim):
    plain = ours(sim, "perfquery --json 4 1,3").json
    assert [(port["port"], port["fields"]["LinkDownedCounter"]) for port in plain["ports"]] == [(1, 3), (3, 4)]
    assert plain["complete"] and plain["ports"][0]["fields"]["QP1Dropped"] is None
    wide = ours(sim, "perfquery --json -x 4 1", **patched("4:1d:8=" + "ff" * 8)).json
    assert wide["ports"][0]["fields"]["PortXmitData"] == str(2**64 - 1)
    partial = ours(sim, "perfquery --json 4 40-41")
    assert (partial.status, partial.json["complete"], len(partial.json["ports"])) == (255, False, 1)
