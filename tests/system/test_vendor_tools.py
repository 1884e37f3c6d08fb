"""NVIDIA's mstlink and mstreg, unmodified, must print what was planted, and so must we.

They share no code with the simulator or with fabricmap. So this shows that both have the registers'
framing, offsets and units right. It cannot show how firmware behaves. The tools run only for root.
"""
import csv
import re

import pytest

from generations import GENERATIONS, LIDS
from harness import ROOT, Sim

FAULTS = [
    "unplug ndr 24", "plug ndr 24",
    "set-cable ndr 24 vendor=Acme part=TWIN-800 serial=S123 firmware=47.1.300 length=50 "
    "temperature=83",
    "set-light ndr 24 lane=1 rx=-7.5", "set-light ndr 24 lane=3 tx=-9",
    "set-ber ndr 24 raw=3e-5 effective=2e-11 symbol=4e-13", "set-ber ndr 24 lane=2 raw=7e-5",
    "set-cable hdr 24 temperature=-5 length=100", "set-rate hdr 24 2xHDR",
    "set-light hdr 24 lane=0 rx=-3", "set-ber hdr 24 raw=2e-7",
    "set-device h-ndr lacks=microwatts firmware=28.41.1000", "set-light h-ndr rx=-6",
    "set-ber edr 21 raw=1e-9 effective=5e-13",
    "set-device ndr serial=MT0123 psid=DEL0000000007 firmware=31.2010.4102 temperature=107.5 "
    "fan3=0 fan4=9000 uptime=5000000",
    "set-device hdr serial=MT0456 firmware=27.2008.2500 temperature=-2.5 fan3=7777",
]

FEC = {"RS(528,514)": "Standard RS-FEC - RS(528,514)", "RS(544,514)": "Standard_RS-FEC - (544,514)",
       "RS(544,514)+PLR": "RS-FEC - (544,514) + PLR"}
TYPES = {"passive copper": "Passive copper cable", "transceiver": "Optical Module (separated)",
         "active optical": "Active cable (active copper / optics)"}
LABELS = {"vendor": "Vendor Name", "part": "Vendor Part Number", "serial": "Vendor Serial Number",
          "revision": "Rev", "form": "Identifier", "firmware": "FW Version"}
# Our two keys, their title, their units in one of ours, and how far their rounding may be from ours.
MEASURES = [("temperature_c", "temperature_limits_c", "Temperature [C]", 1, 0.99),
            ("voltage_v", "voltage_limits_v", "Voltage [mV]", 1000, 0.0001),
            ("rx_power_dbm", "rx_power_limits_dbm", "Rx Power Current [dBm]", 1, 0.006),
            ("tx_power_dbm", "tx_power_limits_dbm", "Tx Power Current [dBm]", 1, 0.006),
            ("bias_ma", "bias_limits_ma", "Bias Current [mA]", 1, 0.006)]


@pytest.fixture(scope="module")
def sim():
    with Sim(GENERATIONS) as running:
        for fault in FAULTS:
            running.control(*fault.split())
        yield running


def vendors(sim, tool, node, *args):
    result = sim.run([ROOT / "build/mstflint/bin" / tool, "-d", f"lid-{LIDS[node]}", *args],
                     preload="mstflint_tables")
    assert result.status == 0, result
    return result


def mstlink(sim, node, label, *args):
    """What it shows, by title."""
    port = ["-p", label] if label else []
    output = vendors(sim, "mstlink", node, *port, "-m", "-c", "--json", *args).json
    return {title: value["values"] if isinstance(value, dict) else value
            for section in output["result"]["output"].values()
            for title, value in section.items() if value != "N/A"}


def mstreg(sim, node, register, indexes=None):
    out = vendors(sim, "mstreg", node, "--reg_name", register, "--get",
                  *(["--indexes", indexes] if indexes else [])).out
    return {name: int(value, 16) for name, value in re.findall(r"(?m)^(\S+) +\| (0x\w+)", out)}


def text_in(fields, name, size=4):
    parts = (fields[f"{name}[{i}]"] for i in range(sum(key.startswith(f"{name}[") for key in fields)))
    return b"".join(part.to_bytes(size, "big") for part in parts).rstrip(b"\0").decode()


def phy(sim, node, number):
    return next(port for port in sim.fabricmap("phy", node, number, "--json").json["ports"]
                if (port["node"], port["port"]) == (node, number))


def numbers(value):
    """Of a list, or of text such as "1.5,-2 [-10..80]"."""
    return [float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", str(value))]


def assert_same_module(ours, theirs):
    assert {key: ours[key] for key in LABELS} == {
        key: theirs.get(title) for key, title in LABELS.items()}
    assert TYPES[ours["type"]] == theirs["Cable Type"]
    assert (ours["length_m"] or 0) == float(theirs["Transfer Distance [m]"])
    assert (ours["wavelength_nm"] or 0) == int(theirs.get("Wavelength [nm]", 0))
    assert ours["rated_speed"] == theirs["Supported Cable Speed"][0]
    if "Manufacturing Date" in theirs:
        assert ours["date"] == "20{2}-{1}-{0}".format(*theirs["Manufacturing Date"].split("_"))
    for key, limits, title, scale, rounding in MEASURES:
        if ours["type"] == "passive copper":
            assert not ours[key] and title not in theirs
            continue
        *values, low, high = (number / scale for number in numbers(theirs[title]))
        # mstlink leaves out the lanes that a narrow link does not use.
        assert numbers(ours[key])[:len(values)] == pytest.approx(values, abs=rounding) != []
        assert ours[limits] == pytest.approx({"low": low, "high": high}, abs=rounding)


def assert_same_errors(before, theirs, after):
    """The counts rise all the time, so theirs lie between our two readings."""
    for key, title in [("raw_ber", "Raw Physical BER"), ("effective_ber", "Effective Physical BER"),
                       ("symbol_ber", "Symbol BER")]:
        ber = float(theirs[title].replace("15E-255", "0")) if title in theirs else None
        assert ber in (before[key], after[key])
    for key, title in [("effective_errors", "Effective Physical Errors"),
                       ("symbol_errors", "Symbol Errors"),
                       ("lane_raw_errors", "Raw Physical Errors Per Lane")]:
        for least, count, most in zip(numbers(before[key]), numbers(theirs.get(title)),
                                      numbers(after[key]), strict=True):
            assert least <= count <= most
    seconds = 60 * float(theirs["Time Since Last Clear [Min]"])
    assert before["seconds"] - 6 <= seconds <= after["seconds"] + 6


@pytest.mark.parametrize("node, number, label, planted", [
    ("ndr", 24, "12/2", {
        "Speed": "IB-NDR", "Vendor Name": "Acme", "Vendor Part Number": "TWIN-800",
        "Vendor Serial Number": "S123", "FW Version": "47.1.300", "Transfer Distance [m]": "50",
        "Temperature [C]": "83 .*", "Rx Power Current [dBm]": r"[^,]*,-7\.496,.*",
        "Tx Power Current [dBm]": r".*,-8\.996 .*", "Raw Physical BER": "4E-5",
        "Effective Physical BER": "2E-11", "Symbol BER": "4E-13", "Link Down Counter": "1"}),
    ("hdr", 24, "24", {
        "Speed": "IB-HDR", "Width": "2x", "Temperature [C]": "-5 .*", "Transfer Distance [m]": "100",
        "Rx Power Current [dBm]": r"-3\.002,.*", "Raw Physical BER": "2E-7"}),
    ("edr", 21, "21", {"Speed": "IB-EDR", "Effective Physical BER": "5E-13"}),
    ("h-hdr", 1, None, {"Cable Type": "Passive copper cable", "Effective Physical Errors": "0"}),
    ("h-ndr", 1, None, {"Rx Power Current [dBm]": "-6,-6,-6,-6 .*",
                        "Firmware Version": "28.41.1000"}),
], ids=["Quantum-2", "Quantum", "Switch-IB 2", "ConnectX-6", "ConnectX-7"])
def test_mstlink_shows_what_was_planted_and_what_phy_shows(sim, node, number, label, planted):
    ours, theirs, later = phy(sim, node, number), mstlink(sim, node, label), phy(sim, node, number)
    for title, pattern in planted.items():
        assert re.fullmatch(pattern, theirs[title]), title
    assert (ours["up"], f"IB-{ours['speed']}", ours["width"], FEC[ours["fec"]]) == (
        theirs["State"] == "Active", theirs["Speed"], theirs["Width"], theirs["FEC"])
    assert_same_module(ours["module"], theirs)
    assert_same_errors(ours, theirs, later)


def test_mstlink_gives_the_same_reasons_for_a_link_that_is_down(sim, tmp_path):
    sim.control("unplug", "xdr", "22")
    theirs = mstlink(sim, "ndr", "11/1", "--amber_collect", tmp_path / "amber.csv")
    [amber] = csv.DictReader((tmp_path / "amber.csv").read_text().splitlines())
    ours = phy(sim, "ndr", 21)
    assert (ours["up"], theirs["State"]) == (False, "Polling")
    assert ours["down_code"] == int(theirs["Status Opcode"]) == 57
    assert ours["down_message"] == theirs["Recommendation"]
    assert (ours["last_down"]["blames"], amber["down_blame"]) == ("remote", "Remote_phy")
    assert (ours["last_down"]["local_code"], amber["local_reason_opcode"]) == (
        0, "No_link_down_indication")
    assert (ours["last_down"]["remote_reason"], amber["remote_reason_opcode"]) == (
        "the cable was unplugged", "Cable_was_unplugged")


@pytest.mark.parametrize("node, serial, firmware, temperature, rpm", [
    ("ndr", "MT0123", "31.2010.4102", 107.5, 0), ("hdr", "MT0456", "27.2008.2500", -2.5, 7777)],
    ids=["Quantum-2", "Quantum"])
def test_mstreg_shows_what_was_planted_and_what_switches_shows(
        sim, node, serial, firmware, temperature, rpm):
    [ours] = sim.fabricmap("switches", node, "--json").json["switches"]
    general = mstreg(sim, node, "MGIR")
    [later] = sim.fabricmap("switches", node, "--json").json["switches"]
    assert ours["uptime_s"] <= general["uptime"] <= later["uptime_s"]
    assert ours["psid"] == text_in(general, "psid", size=1)
    assert firmware == ours["firmware"] == (
        "{extended_major}.{extended_minor}.{extended_sub_minor}".format(**general))

    label = mstreg(sim, node, "MSGI")
    assert serial == ours["serial"] == text_in(label, "serial_number")
    assert (ours["part"], ours["product"], ours["revision"].encode() + b"\0\0") == (
        text_in(label, "part_number"), text_in(label, "product_name"),
        label["revision"].to_bytes(4, "big"))

    chip = mstreg(sim, node, "MTMP", "sensor_index=0,slot_index=0,asic_index=0,ig=0")
    degrees = [((chip[name] ^ 0x8000) - 0x8000) / 8
               for name in ("temperature", "max_temperature", "temperature_threshold_hi")]
    assert degrees == [temperature, ours["temperature_peak_c"], ours["temperature_limit_c"]]
    assert ours["temperature_c"] == temperature
    assert rpm == ours["fans_rpm"][2] == mstreg(sim, node, "MFSM", "tacho=3")["rpm"]


def test_mstreg_names_the_same_failed_fan_and_supplies(sim):
    [ours] = sim.fabricmap("switches", "ndr", "--json").json["switches"]
    assert (ours["failed_fans"], mstreg(sim, "ndr", "FORE")["fan_under_limit"]) == ([3], 1 << 3)
    theirs = mstreg(sim, "ndr", "MSPS")
    for number, supply in enumerate(ours["supplies"]):
        assert supply["watts"] == theirs[f"psu{number}[2]"] & 0xffff
        words = b"".join(theirs[f"psu{number}[{i}]"].to_bytes(4, "big") for i in range(20))
        assert words[0x10:].startswith(supply["serial"].encode() + b"\0")
    assert len(ours["supplies"]) == 2
