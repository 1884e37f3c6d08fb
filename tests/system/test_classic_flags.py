"""The flags that all classic commands share, on each of them. Their own are tested by command."""
import re

import pytest

from compare import FAILURE, ours
from harness import BUILD, TOPOLOGIES, Sim, fabricmap, run

CLASSIC = sorted(path.name for path in (BUILD / "compat").iterdir())
NOT_IN_DEBIAN = {"ibdev2netdev"}

# A line that works, for each command that sends MADs. ibping has no server here.
LINES = {
    **{name: "" for name in CLASSIC if name not in ("ibstat", "ibstatus", "ibdev2netdev")},
    "ibportstate": "3 1", "ibroute": "3", "ibtracert": "9 12", "perfquery": "-E 3 1",
    "smpdump": "3 0x11", "smpquery": "nodeinfo 3", "ibping": "-f -c 1 9",
}
CHANGING = re.compile(r"generated on .*|activity count \d+|time \d+ ms")


@pytest.fixture(scope="module")
def sim():
    with Sim(TOPOLOGIES / "leaf-spine.topo") as sim:
        yield sim


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--?[A-Za-z][\w-]*", text))


def outcome(sim, name, flags):
    result = ours(sim, f"{name} {flags} {LINES[name]}")
    return result.status, CHANGING.sub("", result.out)


@pytest.mark.parametrize("name", sorted(set(CLASSIC) - NOT_IN_DEBIAN))
def test_every_flag_of_debians_help_is_ours_too(name):
    theirs = run([f"/usr/sbin/{name}", "-h"])
    assert flags_in(FAILURE.sub("", theirs.out + theirs.err)) <= flags_in(fabricmap(name, "-h").out)


@pytest.mark.parametrize("name", CLASSIC)
def test_an_unknown_flag_is_refused_and_the_version_is_shown(name):
    result = fabricmap(name, "--no-such-flag")
    assert (result.status, result.out) == (2, "") and "--no-such-flag" in result.err
    assert fabricmap(name, "-V").out == fabricmap("--version").out != ""


@pytest.mark.parametrize("name", LINES)
def test_shared_flags_leave_the_output_alone(sim, name):
    flags = "--Ca ibsim0 --Port 1 --timeout 900 --m_key 0 --config /dev/null -e"
    flags += " --node-name-map /dev/null --debug"
    if "--deadline" in fabricmap(name, "--help").out:
        flags += " --deadline 100 --outstanding_smps 1"
    assert outcome(sim, name, flags) == outcome(sim, name, "")
    assert outcome(sim, name, "--verbose")[0] == outcome(sim, name, "")[0]


@pytest.mark.parametrize("name", LINES)
def test_shared_flags_take_effect(sim, name, tmp_path):
    def said(flags):
        return ours(sim, f"{name} {flags} {LINES[name]}").err

    config = tmp_path / "ibdiag.conf"
    config.write_text("CA=from_the_file\n")
    assert "'absent'" in said("-C absent")
    assert "port 7" in said("-P 7")
    assert "'from_the_file'" in said(f"-z {config}")
    assert "'0' is not a value for --timeout" in said("-t 0")
    assert "--m_key is not a 64-bit number" in said("-y 1x")
    assert said("--debug").count("\n") > said("").count("\n")


@pytest.mark.parametrize("name", ["ibnetdiscover", "iblinkinfo", "ibroute", "ibtracert", "dump_fts"])
def test_a_missing_name_map_is_only_a_warning(sim, name):
    flags = "--node-name-map /no/such/map"
    assert outcome(sim, name, flags) == outcome(sim, name, "")
    assert ours(sim, f"{name} {flags} {LINES[name]}").err.count("/no/such/map") == 1


@pytest.mark.parametrize("old, new", [("dump_lfts", "dump_fts"), ("dump_mfts", "dump_fts -M")])
@pytest.mark.parametrize("flags", ["-a", "-n", "-M", "--json"])
def test_the_old_names_take_the_flags_of_dump_fts(sim, old, new, flags):
    assert ours(sim, f"{old} {flags}").out.startswith(ours(sim, f"{new} {flags}").out)


def test_ibportstate_takes_a_guid(sim):
    by_lid = ours(sim, "ibportstate 3 1")
    assert ours(sim, "ibportstate -G 0x2c90300a00030 1").out == by_lid.out != ""
