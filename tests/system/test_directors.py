"""The slots and external port numbers of InfiniScale IV directors, beside Debian's tools."""
import pytest

from compare import as_printed, assert_same, by_line, by_record, debians, ours
from harness import Sim, fabricmap

IS4, SWITCHX = 0xbd36, 0xc738
# Description, device ID and system image GUID. Discovery does not find the boards in the order of their slots.
SWITCHES = [("MF0;core:IS5600/L16/U1", IS4, 0xa0), ("MF0;core:IS5600/S02/U1", IS4, 0xa0),
            ("MF0;core:IS5600/L03:board/U1", IS4, 0xa0), ("MF0;core:IS5600/S01/U1", IS4, 0xa0),
            ("renamed board", IS4, 0xa0), ("MF0;edge:IS5030/U1", IS4, 0xb0), ("MF0;lone:IS5100/L01/U1", IS4, 0xc0),
            ("MF0;new:SX6536/L01/U1", SWITCHX, 0xd0), ("MF0;new:SX6536/S01/U1", SWITCHX, 0xd0)]
LINKS = [(0, 19, 1, 16), (0, 20, 3, 16), (2, 19, 1, 3), (2, 20, 3, 3), (4, 19, 1, 4), (0, 18, 5, 1), (2, 9, 6, 2),
         (5, 2, 7, 1), (7, 19, 8, 1)]
HOSTS = [(0, 9), (2, 1), (6, 18), (4, 1)]


def topology():
    hosts = "".join(f'vendid=0x2c9\ncaguid={0x1000 + 16 * n:#x}\nCa 1 "host{n}"\n[1] "s{switch}"[{port}]\n\n'
                    for n, (switch, port) in enumerate(HOSTS))
    ends = LINKS + [(c, d, a, b) for a, b, c, d in LINKS]
    return hosts + "".join(
        f'vendid=0x2c9\ndevid={device:#x}\nsysimgguid={system:#x}\nswitchguid={0x100 + n:#x}\n'
        f'Switch 36 "s{n}" # "{description}"\n'
        + "".join(f'[{b}] "s{c}"[{d}]\n' for a, b, c, d in ends if a == n)
        + "".join(f'[{port}] "host{host}"[1]\n' for host, (switch, port) in enumerate(HOSTS) if switch == n) + "\n"
        for n, (description, device, system) in enumerate(SWITCHES))


@pytest.fixture(scope="module")
def sim():
    with Sim(topology()) as sim:
        sim.control("set-counter", "0x100", 9, "SymbolErrorCounter=5")
        yield sim


def test_grouping_lists_boards_by_slot(sim):
    def chassis_in_order(text):
        chassis, others = text.split("Non-Chassis Nodes")
        return [*as_printed(chassis), *by_record(r"\nvendid=")(others)]

    out = assert_same(sim, "ibnetdiscover -g", chassis_in_order).out
    assert "# IS5600 Line 16 Chip 1\n" in out and '[9][ext 9]\t"S-0000000000000106"[2][ext 2]' in out
    assert by_line(fabricmap("links", "--csv", "--from", "-", input=out).out) == \
        by_line(fabricmap("links", "--csv", "--from", "-", input=ours(sim, "ibnetdiscover").out).out)


@pytest.mark.parametrize("command, shown", [
    ("iblinkinfo", "9[ 9]"), ("iblinkinfo -l", "18[18]"), ("ibqueryerrors -r", "9[ 9]"), ("ibnetdiscover", "[9]\t")])
def test_external_port_numbers(sim, command, shown):
    assert shown in assert_same(sim, command, by_line).out


def test_debians_finds_the_numbers_in_our_cache(sim, tmp_path):
    ours(sim, ["ibnetdiscover", "--cache", tmp_path / "cache"])
    assert by_line(debians(sim, ["iblinkinfo", "--load-cache", tmp_path / "cache"]).out) == \
        by_line(debians(sim, "iblinkinfo").out)
