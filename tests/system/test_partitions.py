"""Partitions, service levels and M_Keys, as a real OpenSM sets them up."""
import re
import shutil
from pathlib import Path

import pytest

from harness import TOPOLOGIES, Sim, eventually, fabricmap
from patching import complaint, fields, patched
from scraping import get, serving, values

LEAF_SPINE = TOPOLOGIES / "leaf-spine.topo"
SA, PMA = 3, 4


def logged(log):
    log.write_text("")
    return {"preload": "madguard", "env": {"MADGUARD_LOG": log}}


def sent(log, wanted):
    """The LID, the service level and the P_Key's index of each MAD of a class."""
    lines = (tuple(map(int, line.split())) for line in log.read_text().splitlines())
    return [line[1:] for line in lines if line[0] == wanted]


@pytest.fixture(scope="module")
def sim(tmp_path_factory):
    """With no rule for the default partition, only the SM's port is a full member of it."""
    rules = tmp_path_factory.mktemp("sm") / "partitions.conf"
    rules.write_text("tenant=0x0005 : ALL=full ;\n")
    with Sim(LEAF_SPINE, "--at", "node12", "--sm", "sm01", "--sm-set", "part_enforce=off",
             "--sm-set", f"partition_config_file={rules}") as started:
        yield started


@pytest.mark.parametrize("command", ["check", "counters", "ibqueryerrors"])
def test_a_limited_member_is_told_so_once(sim, command, tmp_path):
    result = sim.fabricmap(command, **logged(tmp_path / "log"))
    said = [line for line in (result.out + result.err).splitlines() if "limited member" in line]
    assert len(said) == 1 and "0x7fff" in said[0] and "-Y" in said[0]
    assert result.status == 1 or command == "ibqueryerrors"
    assert {lid for lid, _, _ in sent(tmp_path / "log", PMA)} == {1}


def test_a_snapshot_remembers_that(sim, tmp_path):
    sim.fabricmap("snapshot", tmp_path / "saved")
    assert "limited members of partition 0x7fff" in fabricmap("check", "--from", tmp_path / "saved").out


def test_another_pkey_reads_everything(sim, tmp_path):
    log = tmp_path / "log"
    result = sim.fabricmap("check", "-Y", "1", "--json", **logged(log))
    assert (result.status, result.json["complete"]) == (0, True)
    assert [{index for _, _, index in sent(log, kind)} for kind in (PMA, SA)] == [{1}, {0}]
    assert sim.fabricmap("saquery", "--pkey-idx", "1", "-c", **logged(log)).status == 0
    assert {index for _, _, index in sent(log, SA)} == {1}


def test_an_index_with_no_key_is_refused(sim):
    assert complaint(sim.fabricmap("perfquery", "-Y", "5")).endswith(
        "ibsim0 port 1 has no P_Key at index 5; it has 0x7fff at 0, 0x8005 at 1")


def test_the_exporter_notices_a_changed_table(sim, tmp_path):
    def ports():
        return len(values(get(server.url), r"infiniband_\w+_port_symbol_error_total"))

    log = tmp_path / "log"
    with serving(sim, **logged(log)) as server:
        assert ports() == 1
        table = Path(sim.env["FABRICMAP_SIM"], f"clients/sys-{server.pid}",
                     "sys/class/infiniband/ibsim0/ports/1/pkeys")
        (table / "2").write_text("0xffff\n")
        log.write_text("")
        assert ports() == 60
    assert {index for _, _, index in sent(log, PMA)} == {2}


def test_tables_matter_only_where_they_are_enforced(sim):
    def codes(**options):
        result = sim.fabricmap("check", "--partitions", "--json", at="sm01", **options)
        return [found["code"] for found in result.json["findings"] if found["severity"] != "info"]

    assert codes() == []
    assert codes(**patched("1:15:43=88")) == ["partition-mismatch"]


def test_counters_are_read_on_the_level_of_each_path(tmp_path):
    log = tmp_path / "log"
    with Sim(TOPOLOGIES / "ring.topo", "--sm-set", "routing_engine=lash", "--sm-set", "qos=TRUE") as sim:
        assert sim.fabricmap("check", "--json", **logged(log)).json["complete"]
        used = {(lid, level) for lid, level, _ in sent(log, PMA)}
        own = int(fields(sim.debian("smpquery", "-D", "pi", "0").out)["Lid"])
        paths = {lid: sim.debian("saquery", "--src-to-dst", f"{own}:{lid}").out for lid, _ in used}
        assert used == {(lid, int(re.search(r"\bsl\.+(\w+)", path)[1], 16)) for lid, path in paths.items()}
        assert len(used) == 10 and {level for _, level in used} == {0, 1}

        sim.control("stop-sm")
        assert len(sim.fabricmap("counters", "--json").json["ports"]) == 20


@pytest.fixture
def keys(sim, tmp_path):
    """A copy of OpenSM's files, with the keys that madguard wants."""
    cache = Path(sim.env["FABRICMAP_SIM"]) / "opensm-1"
    for name in "guid2mkey", "guid2lid", "neighbors":
        eventually(lambda: (cache / name).exists() and (cache / name).read_text())
        shutil.copy(cache / name, tmp_path)
    path = tmp_path / "guid2mkey"
    path.write_text(re.sub(r"(?m)^(\w+) \w+", lambda line: f"{line[1]} {2**64 - 1 - int(line[1], 16):#x}",
                           path.read_text()))
    return path


GUARDED = {"preload": "madguard", "env": {"MADGUARD_M_KEYS": 1}}
KEY_IN_OUTPUT = re.compile(r"fffd ?36fc|1844595", re.IGNORECASE)


def test_each_port_gets_its_own_m_key(sim, keys):
    assert sim.fabricmap("links", **GUARDED).status == 3
    for command in ["links --json", "snapshot - -d -Y 1", "smpquery ni 9", "smpquery pi 3 0",
                    "smpquery -D ni 0,1,21", "smpdump 9 0x15", "smpdump --json 9 0x15",
                    "ibportstate 9 1", "counters -Y 1 --interval 0.01"]:
        result = sim.fabricmap(*command.split(), "--m-key-file", keys, **GUARDED)
        assert result.status == 0, result.err
        assert not KEY_IN_OUTPUT.search(result.out + result.err), command
    shown = sim.fabricmap("smpquery", "-K", "pi", "3", "0", "--m-key-file", keys, **GUARDED)
    assert KEY_IN_OUTPUT.search(shown.out)


def test_the_exporter_reads_the_m_keys_again(sim, keys):
    whole = keys.read_text()
    keys.write_text(re.sub(r"(?m)^0x0002c90300100091 .*", "", whole))
    with serving(sim, "-Y", "1", "--m-key-file", keys, "--rediscover", "0.001", **GUARDED) as server:
        assert values(get(server.url), "fabricmap_sweep_unread") == [1]
        keys.write_text(whole)
        assert values(get(server.url), "fabricmap_sweep_unread") == [0]


@pytest.mark.parametrize("name, text, message", [
    ("guid2mkey", "0x1 0xfffd36fc1 more\n", "guid2mkey:1: expected a port's GUID and its key"),
    ("neighbors", "\n0x1 0xfffd36fc1\n", "neighbors:2: expected GUID:PORT GUID:PORT"),
    ("guid2mkey", "\n", "guid2mkey: it lists no key"),
    ("neighbors", "", "neighbors: it is empty"),
    ("guid2lid", None, "need OpenSM's file 'guid2lid' beside them"),
])
def test_a_bad_file_of_keys_is_named_and_not_quoted(sim, keys, name, text, message):
    keys.with_name(name).unlink()
    if text is not None:
        keys.with_name(name).write_text(text)
    result = sim.fabricmap("links", "--m-key-file", keys)
    assert result.status == 2 and message in result.err and not KEY_IN_OUTPUT.search(result.err)
