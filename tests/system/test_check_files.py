"""fabricmap check on topology files: rates, shape, names, filters and the text."""
import fcntl
import os
import pty
import re
import struct
import termios

import pytest

from harness import TOPOLOGIES, fabricmap
from topologies import rail_pod, topology
from verdicts import codes, finding, found, message


def tree(leaves=4, hosts=6, spines=4, host=lambda leaf, n: f"n{leaf}{n}"):
    """Cables as a dict, so that a test can change or drop them by their leaf end."""
    cables = {}
    for leaf in range(1, leaves + 1):
        for n in range(1, hosts + 1):
            cables[f"sw{leaf} {n}"] = f"{host(leaf, n)} 1"
        for n in range(1, spines + 1):
            cables[f"sw{leaf} {20 + n}"] = f"swtop{n} {leaf}"
    return cables


def text_of(cables, rates=None, names=None):
    """An ID like gpu1_mlx5_0 is named "gpu1 mlx5_0"."""
    spaced = {far.split()[0]: far.split()[0].replace("_", " ", 1) for far in cables.values()}
    lines = [f"{near} {far} {(rates or {}).get(near, '')}" for near, far in cables.items()]
    return topology(*lines, names=spaced | (names or {}))


def check(text, *options):
    return fabricmap("check", "--json", "--from", "-", *options, input=text)


def slow(port, *ends):
    return finding("link-degraded", port, *ends)


def test_a_file_says_what_it_cannot_support():
    result = fabricmap("check", "--json", "--from", TOPOLOGIES / "leaf-spine.topo", "--routes",
                       "--firmware", "--partitions")
    assert (result.status, result.json["findings"], result.json["complete"]) == (0, [], True)
    assert [skip["rule"] for skip in result.json["skipped"]] == [
        "sm", "link-states", "counters", "firmware", "partitions", "routes"]
    assert result.json["fabric"] == {"switches": 6, "adapters": 14, "links": 30}


@pytest.mark.parametrize("option", [["--expect-master", "sw1"], ["--expect", "4xHDR"]])
def test_an_expectation_that_cannot_be_tested_is_not_met(option):
    result = check(text_of(tree()).replace("# 4xHDR", ""), *option)
    assert (result.status, result.json["complete"]) == (1, False)


@pytest.mark.parametrize("rate", ["2xHDR", "1xHDR", "4xEDR"])
def test_one_odd_link_is_a_fault(rate):
    assert found(check(text_of(tree(), {"sw2 3": rate, "sw3 21": rate}))) == [
        slow(("sw2", 3), ("n23", 1)), slow(("sw3", 21), ("swtop1", 3))]


@pytest.mark.parametrize("host, ports", [
    (lambda leaf, n: f"stor{leaf}" if n == 6 else f"n{leaf}{n}", "sw1 6,sw2 6,sw3 6,sw4 6"),
    (lambda leaf, n: ("mds1" if leaf == 1 else f"oss{leaf}") if n == 6 else f"n{leaf}{n}",
     "sw1 6,sw2 6,sw3 6,sw4 6"),
    (lambda leaf, n: f"gpu{leaf}_mlx5_{n}", "sw1 6,sw2 6,sw3 6,sw4 6"),
], ids=["storage", "one of a kind", "one adapter of each host"])
def test_a_slower_class_is_a_note_and_an_odd_link_beside_it_a_fault(host, ports):
    rates = dict.fromkeys(ports.split(","), "2xHDR")
    result = check(text_of(tree(host=host), rates))
    assert (result.status, codes(result, ["info"])) == (0, ["link-degraded"])
    assert codes(check(text_of(tree(host=host), rates | {"sw1 1": "2xHDR"}))) == ["link-degraded"]


def test_a_leaf_of_an_older_generation_is_no_fault():
    rates = {f"sw4 {n}": "4xEDR" for n in range(1, 25)}
    assert check(text_of(tree(), rates)).json["findings"] == []


@pytest.mark.parametrize("groups, slow_cables", [
    (2, "^leaf05 "), (2, "^leaf05 .* gpu"), (1, "^leaf05 .* gpu"), (2, "spine0[12]"),
    (2, "gpu00[1-6]")], ids=["a leaf", "its hosts", "a whole rail", "two spines", "a rack"])
def test_links_whose_twins_run_faster_are_a_warning(groups, slow_cables):
    result = check(rail_pod(groups, rate=lambda cable: "2xHDR" if re.search(slow_cables, cable) else "4xHDR"))
    assert codes(result, ["warning"]) == codes(result) == ["link-degraded"] * (1 + ("spine" in slow_cables))


@pytest.mark.parametrize("rate", ["4xSDR", "1xHDR"])
def test_a_class_at_sdr_or_on_one_lane_is_a_warning_on_modern_devices(rate):
    text = rail_pod(rate=lambda cable: rate if "mlx5" in cable else "4xHDR")
    assert codes(check(text), ["warning"]) == codes(check(text)) == ["link-degraded"]
    assert found(check(text, "--expect", f"gpu*,ufm*={rate}")) == []


def test_sdr_is_no_fault_of_old_adapters():
    text = rail_pod(rate=lambda cable: "4xSDR" if "mlx5" in cable else "4xHDR")
    assert found(check(text.replace("devid=0x101b", "devid=0x6274"))) == []


def test_a_leaf_of_split_cables_is_a_warning_until_it_is_expected():
    text = text_of(tree(), {f"sw4 {n}": "2xHDR" for n in range(1, 7)})
    result = check(text)
    assert (result.status, codes(result, ["warning"])) == (1, ["link-degraded"])
    assert check(text, "--expect", "n4*=2xHDR").json["findings"] == []


def test_most_links_of_one_switch_are_one_finding():
    result = check(text_of(tree(), {f"sw{n} 22": "1xHDR" for n in range(1, 5)}))
    assert "4 links of swtop2 run at 1xHDR" in message(result, "link-degraded")
    assert len(result.json["findings"][0]["ports"]) == 8


def test_of_one_model_a_slow_leaf_is_a_warning_and_a_slow_spine_a_fault():
    def with_models(ports):
        text = text_of(tree(leaves=6), dict.fromkeys(ports, "4xEDR"))
        return check(text.replace("switchguid=", "devid=0xd2f0\nswitchguid="))
    result = with_models(f"sw4 {n}" for n in range(1, 25))
    assert (result.status, codes(result, ["warning"])) == (1, ["link-degraded"])
    result = with_models(f"sw{n} 22" for n in range(1, 7))
    assert result.status == 1 and "6 links of swtop2" in message(result, "link-degraded")


def test_expected_rates():
    text = text_of(tree(host=lambda leaf, n: f"stor0{leaf}" if n == 6 else f"n{leaf}{n}"),
                   {f"sw{n} 6": "4xEDR" for n in range(1, 5)})
    storage = [end for n in range(1, 5) for end in [(f"sw{n}", 6), (f"stor0{n}", 1)]]
    assert found(check(text, "--expect", "4xHDR")) == [slow(*storage)]
    assert found(check(text, "--expect", "4x")) == []
    assert found(check(text, "--expect", "stor*=EDR", "--expect", "HDR")) == []
    assert found(check(text, "--expect", "STOR[01-03]=2xHDR", "--expect", "4xHDR")) == [
        slow(("sw4", 6), ("stor04", 1))]
    assert "4xNDR is expected" in check(text, "--expect", "n11=NDR").json["findings"][0]["message"]


def test_an_expected_rate_is_written_as_in_a_plan():
    text = text_of(tree(), {"sw1 6": "4xEDR", "sw2 6": "2xHDR", "sw3 6": "4xFDR"})
    for rate in "200G", "200 Gb/s", "HDR200", "200000":
        assert found(check(text, "--expect", rate)) == found(check(text, "--expect", "4xHDR")) != []
    for rate, degraded in ("100G", 1), ("HDR100", 1), ("56G", 0):
        assert len(found(check(text, "--expect", f"*={rate}"))) == degraded
    assert "100 Gb/s is expected" in message(check(text, "--expect", "*=HDR100"), "link-degraded")
    assert "cannot expect '4'" in check(text, "--expect", "4").err


def test_short_leaves_are_found_with_the_spine_that_they_lack():
    cables = tree()
    del cables["sw3 22"]
    result = check(text_of(cables))
    assert found(result) == [finding("uneven-uplinks", ("sw3", 22))]
    assert "has 3 uplinks, where 3 leaves like it have 4; it lacks 1 to swtop2" in message(
        result, "uneven-uplinks")


def test_other_shapes_are_no_fault():
    small_leaf = tree() | {"sw9 1": "login1 1", "sw9 2": "login2 1", "sw9 21": "swtop1 9"}
    hosts_on_spines = tree() | {f"swtop{n} 30": f"ufm{n} 1" for n in range(1, 4)}
    line = {f"sw{n} 1": f"n{n} 1" for n in range(5)}
    line |= {f"sw{n} 2": f"sw{n + 1} 3" for n in range(4)}
    for cables in small_leaf, hosts_on_spines, line:
        assert check(text_of(cables)).json["findings"] == []


def rails():
    return tree(host=lambda leaf, n: f"gpu{n}_mlx5_{leaf}")


def test_crossed_rails_are_one_finding():
    cables = rails()
    assert found(check(text_of(cables))) == []
    cables["sw1 4"], cables["sw3 4"] = cables["sw3 4"], cables["sw1 4"]
    assert found(check(text_of(cables))) == [finding(
        "rail-mismatch", ("sw1", 4), ("gpu4 mlx5_3", 1), ("sw3", 4), ("gpu4 mlx5_1", 1))]


def test_an_adapter_moved_to_another_rail():
    cables = rails()
    cables["sw2 9"] = cables.pop("sw1 4")
    assert found(check(text_of(cables))) == [
        finding("rail-mismatch", ("sw2", 9), ("gpu4 mlx5_1", 1))]


def test_renumbered_adapters_and_other_hosts_are_on_no_wrong_rail():
    cables = rails() | {"sw1 9": "ufm1_mlx5_1 1", "sw1 10": "ufm1_mlx5_2 1"}
    del cables["sw2 4"]
    cables["sw3 4"], cables["sw4 4"] = "gpu4_mlx5_2 1", "gpu4_mlx5_3 1"
    assert codes(check(text_of(cables))) == ["adapter-missing"]


def test_many_factory_names_make_one_finding():
    names = {f"n{leaf}{n}": "MT4123 ConnectX6 Mellanox Technologies"
             for leaf in range(1, 5) for n in range(1, 7)}
    result = check(text_of(tree(), names=names | {"sw1": "Quantum Mellanox Technologies"}))
    assert [(entry["code"], entry["severity"], len(entry["ports"]))
            for entry in result.json["findings"]] == [
        ("factory-name", "warning", 24), ("factory-name", "info", 1)]


@pytest.mark.parametrize("lid, expected", [(11, ["duplicate-lid"]), (12, [])])
def test_lids_overlap_by_their_lmc(lid, expected):
    text = f"""Switch 8 "S" # "S" enhanced port 0 lid 1 lmc 0
        [1] "a"[1]
        [2] "b"[1]

        Ca 1 "a"
        [1] "S"[1] # lid 8 lmc 2 "S" lid 1 4xHDR

        Ca 1 "b"
        [1] "S"[2] # lid {lid} lmc 0 "S" lid 1 4xHDR
        """
    result = check(text)
    assert codes(result) == expected
    assert all("LID 11 is used more than once: by a (LIDs 8 to 11), b" == entry["message"]
               for entry in result.json["findings"])


FAULTY = text_of(tree(), {"sw1 1": "1xHDR", "sw2 1": "1xHDR"},
                 {"n31": "localhost", "n41": "localhost"})


@pytest.mark.parametrize("options, left", [
    (["--ignore", "factory-name"], ["n11", "n21"]),
    (["--ignore", "link-degraded:n11"], ["localhost", "n21"]),
    (["--ignore", "link-*, factory-name : sw[1-2]"], ["localhost"]),
    (["--ignore", "factory-name:n31"], ["localhost", "n11", "n21"]),
    (["--ignore", "factory-name:n31,n41", "--ignore", "*:gone"], ["n11", "n21"]),
    (["--only", "link-degraded"], ["n11", "n21"]),
    (["--only", "*:n31,sw2"], ["localhost", "n21"]),
    (["--only", "link-degraded", "--ignore", "*:sw2"], ["n11"]),
])
def test_selecting_and_silencing(options, left):
    result = check(FAULTY, *options)
    assert sorted(ends[0][0] for _, ends in found(result)) == left
    assert result.json["silenced"] == 3 - len(left)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_silencing_from_a_file_is_counted_in_the_summary(tmp_path, encoding):
    path = tmp_path / "known"
    path.write_bytes("# known\r\n\r\nfactory-name\r\n link-degraded\tn11, n21  # RMA 7\r\n"
                     .encode(encoding))
    result = fabricmap("check", "--from", "-", "--ignore-file", path, input=FAULTY)
    assert (result.status, result.out.splitlines()[1]) == (0, "No problems found, 3 silenced.")
    assert len(found(check(FAULTY, "--only-file", path))) == 3


@pytest.mark.parametrize("options, cause", [
    (["--ignore", "link-eror"], "no finding has the code 'link-eror'"),
    (["--ignore", "link-errors:"], "no node follows the colon"),
    (["--ignore-file", TOPOLOGIES / "README.md"], "README.md:3: no finding has the code"),
    (["--only", "*:sw1,sw77"], "no node has the name, LID or GUID 'sw77'"),
    (["--expect", "fast"], "cannot expect 'fast'"),
    (["--expect", "stor*=4xHDR"], "no node has the name, LID or GUID 'stor*'"),
    (["--interval", "5"], "give --interval or --from, not both"),
    (["--hosts"], "give --hosts or --json, not both"),
    (["--baseline", TOPOLOGIES / "ring.topo"], "the baseline has no counters"),
    (["--thresholds", "/nonexistent"], "/nonexistent"),
])
def test_bad_usage_is_one_line(options, cause):
    result = check(FAULTY, *options)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err


def test_hosts_passes_on_only_plain_names():
    names = {"n11": "ALL mlx5_0", "n12": "$(reboot) x", "n21": "-rf", "n22": "localhost",
             "n31": "gpu10 mlx5_0", "n32": "gpu10 mlx5_1", "n41": "gpu9.lab mlx5_0"}
    rates = {f"sw{name[1]} {name[2]}": "1xHDR" for name in names}
    result = fabricmap("check", "--hosts", "--from", "-", input=text_of(tree(), rates, names))
    assert (result.status, result.out) == (1, "gpu9.lab,gpu10\n")
    assert "left out 4 faulty links" in result.err


def test_a_long_list_ends_with_its_counts_and_verdict():
    text = text_of(tree(leaves=12), {f"sw{n} 1": "1xHDR" for n in range(1, 13)})
    out = fabricmap("check", "--from", "-", input=text).out
    assert out.splitlines()[1] == "12 errors."
    assert out.endswith("\n     12  error link-degraded\n12 errors.\n")
    assert (out.count("error link-degraded: "), out.count("Reseat both ends")) == (4, 1)
    assert "... and 8 more, at sw5, sw6, sw7, sw8, sw9, sw10, sw11, sw12 (--all lists them)" in out
    out = fabricmap("check", "--all", "--from", "-", input=text).out
    assert (out.count("error link-degraded: "), out.count("Reseat both ends")) == (12, 1)


def test_a_terminal_gets_colour_and_folded_lines():
    reader, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 60, 0, 0))
    fabricmap("check", "--from", "-", input=FAULTY, stdout=terminal,
              env={"TERM": "xterm", "NO_COLOR": None})
    os.write(terminal, b"END")
    shown = b""
    while not shown.endswith(b"END"):
        shown += os.read(reader, 4096)
    os.close(reader)
    os.close(terminal)
    assert b"\033[1;31merror link-degraded\033[0m: " in shown
    plain = shown.decode().removesuffix("END")
    for code in "1;31", "1;33", "1", "0":
        plain = plain.replace(f"\033[{code}m", "")
    assert max(map(len, plain.splitlines())) < 60
    assert plain.split() == fabricmap("check", "--from", "-", input=FAULTY).out.split()
