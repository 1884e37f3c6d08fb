"""Each physical fault is planted and found once, with the part to replace, and nothing else is."""
import re

import pytest

from harness import Sim, fabricmap
from physical import HDR, NDR, findings_at, plant, serials
from verdicts import codes

# What to plant; where; the one finding; words in it; and the port whose part is to be replaced.
FAULTS = {
    "weak light in an active cable": (
        "set-light leaf01 21 lane=2 rx=-13",
        ("leaf01", 21), "warning optics-power", "lane 2 .*lost in the cable", ("leaf01", 21)),
    "a weak lane within its limits": (
        "set-light leaf01 22 lane=0 rx=-9",
        ("leaf01", 22), "warning optics-power", "its other lanes have", ("leaf01", 22)),
    "a dead laser, and the link that it narrows": (
        "set-cable leaf01 23 type=optical\nset-light spine02 1 lane=3 tx=dark\nset-rate leaf01 23 2xHDR",
        ("leaf01", 23), "error optics-power", "sender is at fault.*runs at 2xHDR", ("spine02", 1)),
    "a bad fibre, and the errors that it causes": (
        "set-cable leaf01 24 type=optical\nset-light leaf01 24 lane=1 rx=-15\n"
        "set-ber leaf01 24 effective=1e-11 symbol=1e-11",
        ("leaf01", 24), "error optics-power", "lost in the fibre.*FEC cannot mend", ("leaf01", 24)),
    "no light at all": (
        "set-light leaf02 21 rx=dark",
        ("leaf02", 21), "error optics-power", "no light on 4 lanes", ("leaf02", 21)),
    "errors after FEC on copper": (
        "set-ber leaf02 1 effective=1e-11 symbol=1e-11",
        ("leaf02", 1), "error ber-high", "FEC cannot mend.*SymbolErrorCounter", ("leaf02", 1)),
    "a few errors after FEC": (
        "set-ber node05 effective=2e-14",
        ("leaf02", 2), "warning ber-high", "effective BER 2e-14", ("leaf02", 2)),
    "a raw rate far above like links": (
        "set-ber leaf02 22 raw=3e-6",
        ("leaf02", 22), "warning ber-high", "3e-06, where ports like it", ("leaf02", 22)),
    "one bad lane": (
        "set-ber leaf02 23 lane=1 raw=2e-6",
        ("leaf02", 23), "warning ber-high", "2e-06 on lane 1", ("leaf02", 23)),
    "a hot module": (
        "set-cable leaf02 24 temperature=84",
        ("leaf02", 24), "error module-hot", "84 C", ("leaf02", 24)),
    "a cable rated below its ports": (
        "set-cable leaf03 1 rating=EDR",
        ("leaf03", 1), "error link-degraded", "rated only for EDR", ("leaf03", 1)),
    "a cable with no link": (
        "cut leaf03 21",
        ("leaf03", 21), r"\w+ (link-down|uneven-uplinks)", "plugged into .* but has no link", ("leaf03", 21)),
    "a hot chip": (
        "set-device leaf04 temperature=108", ("leaf04", None), "error switch-hot", "108 C", None),
    "a hot adapter": (
        "set-device node10 temperature=112", ("node10 mlx5_0", None), "error adapter-hot", "112 C", None),
    "a fan": (
        "set-device spine01 serial=SW0005 fan3=0", ("spine01", None), "warning fan-failed",
        "SW0005.*fan 3 stands still", None),
    "a power supply": (
        "set-device spine02 psu2=dead", ("spine02", None), "warning psu-failed", "supply 2", None),
}


@pytest.fixture(scope="module")
def sick():
    with Sim(HDR) as sim:
        plant(sim, "\n".join(actions for actions, *_ in FAULTS.values()))
        sim.verdict = sim.fabricmap("check", "--phy", "--json")
        sim.serials = serials(sim)
        yield sim


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_one_finding_that_names_the_part(sick, name):
    _, place, kind, words, part = FAULTS[name]
    [finding] = findings_at(sick.verdict, place)
    assert re.fullmatch(kind, f"{finding['severity']} {finding['code']}")
    assert re.search(words, finding["message"])
    assert not part or re.findall(r"serial (\w+)", finding["advice"])[0] == sick.serials[part]


def test_nothing_else_is_found(sick):
    assert len(codes(sick.verdict)) == len(FAULTS) and sick.verdict.json["complete"]


def test_a_cause_is_kept_by_the_code_of_its_symptom(sick):
    for options in ["--only", "link-degraded:leaf01"], ["--only", "*:leaf01 port 23", "--ignore", "optics-power"]:
        [finding] = findings_at(sick.fabricmap("check", "--phy", "--json", *options), ("leaf01", 23))
        assert finding["explains"] == ["link-degraded"]


def test_plain_check_reads_only_suspects_and_keeps_its_codes(sick, tmp_path):
    result = sick.fabricmap("check", "--json", "--debug")
    [slow] = findings_at(result, ("leaf01", 23))
    assert slow["code"] == "link-degraded" and sick.serials["spine02", 1] in slow["advice"]
    assert findings_at(result, ("leaf01", 21)) == []
    assert "phy" in [skip["rule"] for skip in result.json["skipped"]]
    # Two ends each of five links, and at most four reads of PDDR at an end.
    assert 0 < len(re.findall(r"MlnxRegister\[0x5031\].*: answered", result.err)) <= 2 * 5 * 4

    sick.fabricmap("snapshot", tmp_path / "saved")
    assert findings_at(fabricmap("check", "--json", "--from", tmp_path / "saved"), ("leaf01", 23)) == [slow]


def test_a_snapshot_gives_the_same_findings(sick, tmp_path):
    sick.fabricmap("snapshot", "--phy", tmp_path / "saved")
    assert codes(fabricmap("check", "--phy", "--json", "--from", tmp_path / "saved")) == codes(sick.verdict)


@pytest.mark.parametrize("topology, options, actions", [
    (HDR, [], "set-device leaf01 lacks=microwatts\nset-device leaf02 lacks=chassis psu1=absent"),
    (HDR, ["--cables", "copper"], "set-device leaf01 lacks=everything\nset-device node04 lacks=registers"),
    (HDR.replace("lid 9 4xHDR", "lid 9 2xHDR").replace('"leaf01" lid 3 4xHDR', '"leaf01" lid 3 2xHDR', 1),
     ["--cables", "optical"], "restart node05"),
    (NDR, [], "set-ber leaf01 21 effective=1e-13"),
    (NDR, ["--cables", "copper"], "pass-time 86400"),
    (HDR, ["--plain-ibsim"], ""),
], ids=["HDR", "copper", "a narrow adapter", "twin ports", "twin copper", "nothing offered"])
def test_no_false_alarm(topology, options, actions):
    with Sim(topology, *options) as sim:
        plant(sim, actions)
        plain, result = sim.fabricmap("check", "--json"), sim.fabricmap("check", "--phy", "--json")
    assert result.json["complete"]
    assert [(finding["code"], finding["severity"]) for finding in result.json["findings"]] == [
        (finding["code"], finding["severity"]) for finding in plain.json["findings"]]
    assert set(codes(result)) <= {"link-degraded", "link-errors"}


def test_a_twin_module_is_one_part_and_many_hot_modules_are_one_cause():
    with Sim(NDR) as sim:
        plant(sim, "set-cable leaf02 21 temperature=90")
        plant(sim, "\n".join(f"set-cable leaf01 {port} temperature=77" for port in (1, 3, 21, 23)))
        result = sim.fabricmap("check", "--phy", "--json")
    assert codes(result) == ["module-hot", "module-hot"]
    assert findings_at(result, ("leaf02", 21)) == findings_at(result, ("leaf02", 22)) != []
    assert findings_at(result, ("leaf01", 1))[0]["message"].startswith("4 modules in leaf01 are hot")


def test_an_interval_tells_old_errors_from_new():
    with Sim(HDR) as sim:
        plant(sim, """set-ber leaf01 21 effective=1e-13
                      set-ber leaf01 21 effective=0 since=now
                      set-ber leaf01 22 raw=5e-6 since=now""")
        total = sim.fabricmap("check", "--phy", "--json")
        window = sim.fabricmap("check", "--phy", "--json", "--interval", "0.05")
    assert [len(findings_at(total, ("leaf01", port))) for port in (21, 22)] == [1, 0]
    assert [len(findings_at(window, ("leaf01", port))) for port in (21, 22)] == [0, 1]
