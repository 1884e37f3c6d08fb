"""`phy` and `switches` on simulated devices, and what they put on the wire."""
import csv
import io

import pytest

from harness import Sim, fabricmap
from physical import HDR, NDR, plant, ports_of


@pytest.fixture(scope="module")
def sim():
    with Sim(HDR) as sim:
        plant(sim, """
            set-cable leaf01 21 vendor=ACME part==1+1 serial=SN0001 length=30 temperature=47.5
            set-light leaf01 21 rx=-0.5
            set-light leaf01 21 lane=1 rx=-13
            set-ber leaf01 21 raw=3e-7 effective=2e-13
            set-ber leaf01 23 raw=5e-6 since=now
            cut leaf01 22
            set-device leaf02 serial=SW0002 firmware=27.2010.5042 temperature=52.5 fan3=0 psu2=dead
            set-device leaf03 lacks=microwatts
            set-device leaf04 lacks=chassis
            set-device node02 lacks=registers""")
        yield sim


def test_json_has_both_ends_of_a_link_with_what_was_planted(sim):
    near, far = sim.fabricmap("phy", "leaf01", "21", "--json").json["ports"]
    assert (near["node"], near["port"], far["node"], far["port"]) == ("leaf01", 21, "spine01", 1)
    assert (near["raw_ber"], near["effective_ber"], near["symbol_ber"]) == (3e-7, 2e-13, 0)
    assert far["effective_ber"] == 0 and near["fec"] == "RS(544,514)"
    module = near["module"]
    assert [module[key] for key in ("vendor", "serial", "length_m", "temperature_c")] == [
        "ACME", "SN0001", 30, 47.5]
    assert module["rx_power_dbm"] == pytest.approx([-0.5, -13, -0.5, -0.5], abs=0.02)
    assert far["module"]["serial"] == "SN0001"


def test_text_shows_the_ends_side_by_side_and_marks_what_is_out_of_limits(sim):
    lines = [" ".join(line.split()) for line in sim.fabricmap("phy", "leaf01", "21").out.splitlines()]
    assert lines[0] == "Link 4xHDR leaf01 port 21 spine01 port 1"
    assert "Serial SN0001 SN0001" in lines
    assert any(line.startswith("Light received, dBm -0.5 -13.0! -0.5 -0.5 (-10.4 to 5.4)")
               for line in lines)


def test_a_dead_cable_is_followed_by_its_serial_and_says_why_it_is_down(sim):
    near, far = sim.fabricmap("phy", "leaf01", "22", "--json").json["ports"]
    assert (far["node"], far["port"], far["up"]) == ("spine01", 2, False)
    assert (near["down_reason"], near["raw_ber"]) == ("no signal arrives", None)
    assert near["last_down"]["blames"] == "local"


def test_an_empty_cage_is_listed_only_by_name(sim):
    assert ("leaf01", 30) not in ports_of(sim.fabricmap("phy", "leaf01", "--json"))
    [port] = sim.fabricmap("phy", "leaf01", "30", "--json").json["ports"]
    assert (port["module"], port["down_reason"]) == (None, "no cable is plugged in")


def test_a_node_that_offers_nothing_is_named_and_is_no_failure(sim):
    result = sim.fabricmap("phy", "--json")
    port = ports_of(result)["node02 mlx5_0", 1]
    assert (port["offered"], port["module"], port["raw_ber"]) == (False, None, None)
    assert result.json["complete"]
    assert result.err == "fabricmap phy: node02 mlx5_0 does not offer its physical layer\n"


def test_whole_dbm_are_not_taken_for_microwatts(sim):
    module = ports_of(sim.fabricmap("phy", "leaf03", "21", "--json"))["leaf03", 21]["module"]
    assert all(-3 <= dbm <= 2 for dbm in module["rx_power_dbm"] + module["tx_power_dbm"])


def test_an_interval_shows_only_what_came_in_it_and_resets_nothing(sim):
    window = ports_of(sim.fabricmap("phy", "leaf01", "23", "--json", "--interval", "0.05"))
    total = ports_of(sim.fabricmap("phy", "leaf01", "23", "--json"))
    assert window["leaf01", 23]["raw_ber"] == pytest.approx(5e-6, rel=0.05)
    assert total["leaf01", 23]["raw_ber"] < 1e-6 and total["leaf01", 23]["seconds"] > 3600


def test_the_inventory_has_numbers_and_no_formulas(sim):
    rows = list(csv.DictReader(io.StringIO(sim.fabricmap("phy", "--csv").out)))
    [row] = [row for row in rows if (row["node"], row["port"]) == ("leaf01", "21")]
    assert (row["part"], row["peer_node"]) == ("'=1+1", "spine01")
    assert float(row["lowest_rx_power_dbm"]) == pytest.approx(-13, abs=0.02)
    assert len(rows) == 60


def test_switches(sim):
    switches = {switch["node"]: switch for switch in sim.fabricmap("switches", "--json").json["switches"]}
    sick = switches["leaf02"]
    assert [sick[key] for key in ("serial", "firmware", "temperature_c", "failed_fans")] == [
        "SW0002", "27.2010.5042", 52.5, [3]]
    assert sick["fans_rpm"][2] == 0 and [supply["state"] for supply in sick["supplies"]] == ["ok", "no power"]
    assert (switches["leaf04"]["fans_rpm"], switches["leaf04"]["supplies"][0]["state"]) == ([], None)
    assert "fan 3 failed  ok, no power" in sim.fabricmap("switches").out
    assert "0 rpm, failed" in sim.fabricmap("switches", "leaf02").out
    assert sim.fabricmap("switches", "node01").status == 2


def test_a_snapshot_gives_the_same_and_one_without_the_registers_is_refused(sim, tmp_path):
    def modules(result):
        return {place: port["module"] for place, port in ports_of(result).items()}

    for name, *options in ["phy.json", "--phy"], ["plain.json"]:
        assert sim.fabricmap("snapshot", tmp_path / name, *options).status == 0
    saved = tmp_path / "phy.json"
    assert modules(fabricmap("phy", "--json", "--from", saved)) == modules(sim.fabricmap("phy", "--json"))
    assert "SW0002" in fabricmap("switches", "--from", saved).out
    for command in "phy", "switches":
        result = fabricmap(command, "--from", tmp_path / "plain.json")
        assert result.status == 2 and "snapshot --phy" in result.err


def test_each_port_of_a_twin_module_has_its_own_lanes():
    with Sim(NDR) as sim:
        plant(sim, "set-light leaf01 22 lane=1 rx=-7")
        ports = ports_of(sim.fabricmap("phy", "leaf01", "--json"))
    first, second = ports["leaf01", 21]["module"], ports["leaf01", 22]["module"]
    assert first["serial"] == second["serial"] and min(first["rx_power_dbm"]) > -3
    assert [dbm < -3 for dbm in second["rx_power_dbm"]] == [False, True, False, False]


def test_vs_keys_are_sent_and_reach_no_output(tmp_path):
    key = "5ec2e7c0ffee1234"
    keys = tmp_path / "guid2vskey"
    keys.write_text(f"0x0002c90300a00030 0x{key}\n\n0x0002c90300100091 0x{key[::-1]}\n\n")
    with Sim(HDR) as sim:
        plant(sim, f"set-device leaf01 vs-key=0x{key}\nset-device node01 vs-key=0x{key[::-1]}")
        locked = sim.fabricmap("phy", "node01", "-t", "20")
        assert locked.status == 1 and "--vs-key-file" in locked.err
        assert all(port["module"] for port in ports_of(
            sim.fabricmap("phy", "node01", "--json", "--vs-key-file", keys)).values())
        saved = sim.fabricmap("snapshot", "--phy", "--debug", "--vs-key-file", keys)
        assert saved.status == 0 and key not in saved.out + saved.err
        keys.write_text(f"0x0002c90300a00030 {key}x\n")
        broken = sim.fabricmap("phy", "--vs-key-file", keys)
    assert broken.status == 2 and "guid2vskey:1:" in broken.err and key not in broken.err


# The bits of a register's first two words that only select a port, a page, a sensor or a fan.
SELECTING = {0x5002: (0x00ff3000, 0), 0x5008: (0x00ff3016, 0), 0x500a: (0x00ff3000, 0),
             0x5031: (0x00ff3000, 0x20000007), 0x9001: (0, 0), 0x9003: (0x0f000000, 0),
             0x9007: (0, 0), 0x9009: (0, 0), 0x900a: (0x3f, 0), 0x900d: (0, 0), 0x9020: (0, 0),
             0x9021: (0, 0)}


def side_effect(mad):
    """What a MAD could change in a device, or None."""
    def number(start, size=4):
        return int.from_bytes(mad[start:start + size], "big")

    kind, attribute, register = mad[1], number(16, 2), number(20)
    if mad[3] not in (0x01, 0x12):
        return "not a Get"
    if kind in (0x01, 0x81):
        return "a vendor's SMP" if attribute >= 0xff00 and attribute != 0xff90 else None
    if kind in (0x03, 0x04) or (kind, attribute) == (0x0a, 0x17):
        return None
    if (kind, attribute) != (0x0a, 0x51) or register not in SELECTING:
        return "not known to be harmless"
    first, second = SELECTING[register]
    return "a bit that acts" if number(0x24) & ~first or number(0x28) & ~second or any(mad[0x2c:]) else None


def request(method, attribute, register=0, words="00000000 00000000"):
    return bytes.fromhex(f"010a01{method:02x}{'00' * 12}{attribute:04x}0000{register:08x}{'00' * 12}{words}")


@pytest.mark.parametrize("mad", [
    request(2, 0xff52), request(1, 0x50), request(1, 0x51, 0x9014),
    request(1, 0x51, 0x5008, "00010016 80000000"), request(1, 0x51, 0x5031, "00010000 00000009"),
    request(1, 0x51, 0x900a, "00000000 00000000 40000000"),
], ids=["Set", "semaphore", "MCIA", "clear", "latched flags", "peak"])
def test_the_watcher_knows_a_side_effect(mad):
    assert side_effect(mad)


@pytest.mark.parametrize("command", [
    "phy --interval 0.01", "phy leaf01 22", "switches", "snapshot --phy", "check",
    "check --phy --interval 0.01",
])
def test_no_mad_has_a_side_effect(sim, tmp_path, command):
    dump = tmp_path / "mads"
    result = sim.fabricmap(*command.split(), preload="madpatch", env={"MADPATCH_DUMP": dump}, cwd=tmp_path)
    assert result.status in (0, 1), result.err
    mads = [bytes.fromhex(line) for line in dump.read_text().split()]
    assert [(side_effect(mad), mad.hex()) for mad in mads if side_effect(mad)] == []
    assert any(mad[1] == 0x0a and mad[17] == 0x51 for mad in mads)
