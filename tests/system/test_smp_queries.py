"""sminfo, smpquery, smpdump and ibaddr, and the addressing that one-target commands share."""
import re

import pytest

from compare import assert_same, ours
from harness import TOPOLOGIES, Sim
from patching import assert_same_requests, complaint, counting, fields, patched, with_requests

LEAF_SPINE = TOPOLOGIES / "leaf-spine.topo"
ACTIVITY = r"activity count \d+"
NODE01, LEAF02, STANDBY = "0x2c90300100091", "0x2c90300a00040", "0x2c90300100021"
HAS_PORT_INFO_EXTENDED = "1:15:20=0000c000", "1:15:60=0002"


@pytest.fixture(scope="module")
def sim():
    with Sim(LEAF_SPINE, "--sm", "sm01:9", "--sm", "sm02:3") as sim:
        sim.control("unplug", "leaf02", "2")
        yield sim


@pytest.fixture(scope="module")
def unmanaged():
    with Sim(LEAF_SPINE, "--no-sm") as sim:
        yield sim


@pytest.mark.parametrize("command", [
    "sminfo", "sminfo 2", "sminfo -L 0x1 0", f"sminfo -G {STANDBY}", "sminfo -D 0",
    "sminfo -D 0,1,21,7,4", "sminfo -C ibsim0 -P 1 -t 300 -y 0 -e", "sminfo -p 3 1", "sminfo 9",
    "sminfo 0", "sminfo 70000", "sminfo -1", "sminfo 1 6", "sminfo -C none",
    *(f"smpquery {operation} {target}" for target in ("3", "9")
      for operation in "ni nd pi pie si pkeys sl2vl vlarb gi mepi".split()),
    *(f"smpquery {operation} 4 21" for operation in (
        "NodeInfo", "NODEDESC", "portinfo", "SwitchInfo", "PKeyTable", "SL2VLTable",
        "VLArbitration", "GUIDInfo", "MlnxExtPortInfo")),
    "smpquery pi 4 2", "smpquery -x pi 4 1", "smpquery -K pi 9 1", "smpquery pi 4 41",
    "smpquery pkeys 4 41", "smpquery -D ni 0", "smpquery -D pi 0,1,21 3", "smpquery -D ni 0,1,9",
    f"smpquery -G nd {NODE01}", f"smpquery -s 1 -G si {LEAF02}", f"smpquery -s 9 -G si {LEAF02}",
    "smpquery -G ni 0x1234", "smpquery -D -L ni 011", "smpquery ni 13", "smpquery ni 0",
    "smpquery ni 70000", "smpquery nothing 3", "smpquery ni", "smpquery -t 20 -c ni 3 0,1",
    "smpdump 3 0x11", "smpdump -L 3 0x15 2", "smpdump -D 0,1 21 1", "smpdump -s 9 0x10",
    "smpdump -s -D 0,1 16", "smpdump 9 0x12", "smpdump -D 0 0x12", "smpdump 3",
    "ibaddr", "ibaddr 3", "ibaddr -l 12", "ibaddr -L 12", "ibaddr -g 12", "ibaddr -g -L",
    "ibaddr -g -l 3", "ibaddr -D 0,1,21", "ibaddr -D 0 1", f"ibaddr -s 1 -G {NODE01}",
    "ibaddr 13", "ibaddr 0",
])
def test_as_debian(sim, command):
    assert_same(sim, command, mask=ACTIVITY)


@pytest.mark.parametrize("command", [
    "sminfo", "sminfo -D 0", "smpquery -D pi 0,1 1", "smpquery -D nd 0,1,21", "ibaddr -D 0,1",
])
def test_as_debian_without_an_sm(unmanaged, command):
    assert_same(unmanaged, command)


@pytest.mark.parametrize("command, rules", [
    ("smpquery ni 3", ["1:11:4=" + counting(36)]),
    ("smpquery si 3", ["1:12:0=" + counting(64)]),
    ("smpquery -K pi 3 1", ["1:15:0=" + counting(28), "1:15:38=" + counting(18)]),
    ("smpquery pi 9", ["1:15:62=8f0f"]),
    ("smpquery mepi 3 1", ["1:ff90:0=" + counting(16)]),
    ("smpquery nd 3", ["1:10:0=41e9091b42"]),
    ("smpquery nd 3", ["1:10:0=" + "41" * 64]),
    ("smpquery vlarb 3", ["1:12:16=00"]),
    ("smpquery vlarb 3 1", ["1:15:39=2300", "1:18:0=" + "0a1b" * 32]),
    ("smpquery pkeys 9", ["1:11:28=0023", "1:16:0=" + counting(64)]),
    ("smpquery gi 9", ["1:14:0=" + counting(64)]),
    ("ibaddr 9", ["1:15:34=02"]),
])
def test_as_debian_on_other_devices(sim, command, rules):
    assert_same(sim, command, **patched(*rules))


def test_fec_modes_are_read_where_they_lie(sim):
    result = ours(sim, "smpquery pie 3 1", **patched(*HAS_PORT_INFO_EXTENDED, "1:33:0=" + counting(22)))
    assert result.out.startswith("# Port info Extended: Lid 3 port 1\n")
    assert list(fields(result.out).values())[-5:] == ["0x0d0e", "0x0f10", "0x1112", "0x1314", "0x1516"]


def test_name_map(sim, tmp_path):
    path = tmp_path / "map"
    path.write_text(f'{LEAF02} "rack 2"\n')
    assert "rack 2" in assert_same(sim, f"smpquery --node-name-map {path} nd 4").out
    assert "start 4 " in ours(sim, f"ibaddr -L --node-name-map {path} 'rack 2'").out


def test_sminfo_sends_one_set(sim, tmp_path):
    assert_same_requests(sim, "sminfo -s 3 -p 4 -a 9 2 2", tmp_path / "log")
    result, sets = with_requests(ours, sim, "sminfo 9 4", tmp_path / "log")
    assert (result.status, len(sets)) == (255, 1)
    assert "may still have been carried out" in complaint(result)


def test_sminfo_sets_nothing_without_a_modifier(sim, tmp_path):
    result, sets = with_requests(ours, sim, "sminfo -s 0 1", tmp_path / "log")
    assert sets == [] and "nothing is set" in complaint(result)


@pytest.mark.parametrize("command, name, lid", [
    ("sminfo {}", "sm02", 2), ("smpquery pi {} 3", "leaf02", 4), ("ibaddr {}", "'node01 mlx5_0'", 9),
    ("smpdump {} 0x11", "node01", 9), ("ibportstate {} 3", "leaf02", 4),
    ("perfquery -E {} 1", "node01", 9),
])
def test_name_in_place_of_lid(sim, command, name, lid):
    by_name, by_lid = (ours(sim, command.format(target)) for target in (name, lid))
    assert by_name.status == 0
    # LocalPort is where the SMP came in, and a name is reached by its directed route.
    varying = rf"{ACTIVITY}|LocalPort:.*"
    assert re.sub(varying, "", by_name.out) == re.sub(varying, "", by_lid.out)


@pytest.mark.parametrize("target", ["leaf02", f"-G {LEAF02}"])
def test_names_and_guids_need_no_sm(unmanaged, target):
    assert ours(unmanaged, f"smpquery nd {target}").out.endswith(".leaf02\n")


@pytest.mark.parametrize("command, status, words", [
    ("smpquery ni 12x", 255, "'12x' is not a LID"),
    ("perfquery 70000", 255, "from 1 to 49151"),
    ("sminfo 0", 255, "'0' is not a LID"),
    ("perfquery -1", 2, "negative"),
    ("smpquery ni 0,1", 255, "needs -D"),
    ("smpquery -D ni 0,x", 255, "not a directed route"),
    ("smpquery -G ni leaf01", 255, "not a GUID"),
    ("smpquery ni nobody", 255, "no node has the name"),
    ("smpquery ni 13", 255, "no answer to 4 tries; check the address"),
    ("smpdump 13 0x11", 255, "no answer"),
    ("smpquery pi 4 41", 255, "no port 41; its last is 40"),
    ("smpquery pi 4 1x", 2, "not a port"),
    ("sminfo 9", 255, "no SM runs there"),
    ("sminfo -s 4 1 1", 2, "from 0 to 3"),
])
def test_one_clear_line(sim, command, status, words):
    result = ours(sim, command)
    assert (result.status, result.out) == (status, "")
    assert words in complaint(result)


@pytest.mark.parametrize("command", ["sminfo", "perfquery leaf02 1", "saquery", "smpquery ni 4000"])
def test_no_sm_is_named(unmanaged, command):
    result = ours(unmanaged, command)
    assert result.status == 255 and "no subnet manager" in complaint(result)


def test_faults_at_this_end():
    with Sim(LEAF_SPINE, "--sm", "sm02") as sim:
        sim.control("stop-sm")
        assert "no SM runs there" in complaint(ours(sim, "sminfo"))
        assert assert_same(sim, "saquery NR 3").status == 110
        assert "Lid 9 port 1" in ours(sim, f"perfquery -G {NODE01} 1").out
        sim.control("set-lid", "node02", "9")
        assert "shares LID 9" in complaint(ours(sim, "perfquery node02"))
        assert ours(sim, "smpquery nd node02").out.endswith(".node02 mlx5_0\n")
        sim.control("unplug", "sm01")
        assert "port 1 is down" in complaint(ours(sim, "smpquery ni 3"))


def test_debugging_goes_to_standard_error(sim):
    traced = ours(sim, "smpquery -d -v ni 3")
    assert traced.out == ours(sim, "smpquery ni 3").out
    assert "Get NodeInfo" in traced.err


def test_json(sim):
    def read(command):
        return ours(sim, command + " --json").json

    standby = read("sminfo 2")
    assert (standby["port_guid"], standby["priority"], standby["state_name"]) == (
        "0x0002c90300100021", 3, "SMINFO_STANDBY")
    port = read("smpquery -D pi 0,1 1")
    assert (port["route"], port["fields"]["LinkState"], port["text"]["LinkState"]) == ("0,1", 4, "Active")
    assert port["fields"]["Mkey"] is port["text"]["Mkey"] is None
    assert read("smpquery nd 3")["description"] == "leaf01"
    assert read("smpquery pkeys 9")["pkeys"][0] == "0xffff"
    assert read("smpquery gi 9")["guids"][0] == "0x0002c90300100091"
    assert len(read("smpquery sl2vl 3 1")["mappings"]) == 41
    assert read("smpquery vlarb 9")["high"][0] == {"vl": 0, "weight": 4}
    assert read("smpquery si 9")["complete"] is False
    assert bytes.fromhex(read("smpdump 3 0x10")["data"]).startswith(b"leaf01\0")
    assert (read("smpdump 9 0x12")["status"], read("smpdump 9 0x12")["data"]) == (12, None)
    assert read("ibaddr 9") == {"schema": 1, "gid": "fe80::2:c903:10:91", "lid": 9, "last_lid": 9}
