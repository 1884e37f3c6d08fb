"""ibroute, dump_fts and ibtracert, beside Debian's."""
import pytest

from compare import assert_same, by_record, debians, ours
from harness import Sim, TOPOLOGIES, fattree

by_switch = by_record(r"^(?:Unicast lids|Multicast mlids|\n\*\*\*)")
CORE, EDGE, OLD, ODD = "0x2c90300a00020", "0x2c90300a00030", "0x2c90300a00040", "0x2c90300100091"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("routes")
    (folder / "names").write_text(f'{EDGE} "rim"\n0x2c90300100050 "disks"\n')
    (folder / "pairs").write_text("# from, to\n1 10\n\n  4\t12\n")
    (folder / "guids").write_text(f"{ODD} {CORE}\n")
    (folder / "lost").write_text("1 10\n1 99\n10 1\n")
    (folder / "short").write_text("1 10\n4\n")
    return folder


@pytest.fixture(scope="module")
def sim():
    with Sim(TOPOLOGIES / "awkward.topo") as sim:
        yield sim


def check(sim, command, patch=None, **options):
    if patch:
        options.update(preload="madpatch", env={"MADPATCH": patch})
    return assert_same(sim, command, by_switch, **options)


@pytest.mark.parametrize("command", [
    "ibroute 2", "ibroute -a 3", "ibroute -n 4", "ibroute 3 10", "ibroute -L 3 0x4 0x8",
    "ibroute 3 8 4", "ibroute 3 99", "ibroute -a 3 0 200", f"ibroute -G {EDGE}",
    f"ibroute -s 1 -G {EDGE} -n", "ibroute -D 0,1,11", "ibroute 2 --node-name-map {files}/names",
    "ibroute -C ibsim0 -P 1 -t 500 -y 0 -e -v 2", "ibroute -M 2", "ibroute -M -n -v 4",
    "ibroute -M -a 4 0xc01e 0xc021", "ibroute -M 4 5 0xffff", "ibroute 1", "ibroute 99", "ibroute",
    "dump_fts", "dump_fts -a", "dump_fts -n", "dump_fts 10", "dump_fts 4 8", "dump_fts -M",
    "dump_fts -M -a -n 0xc000 0xc002", "dump_fts --node-name-map {files}/names",
    "dump_fts -C ibsim0 -P 1 -t 500 -y 0 -e -v", "dump_fts -C absent", "dump_lfts -n", "dump_mfts",
    "ibtracert 1 10", "ibtracert 10 1", "ibtracert 5 6", "ibtracert 7 12", "ibtracert 4 2",
    "ibtracert 2 13", "ibtracert 3 3", "ibtracert 1 1", "ibtracert -n 10 4", "ibtracert -n 4 8",
    f"ibtracert -G {ODD} {CORE}", f"ibtracert -s 1 -G {OLD} {ODD}", "ibtracert -L -f 1 10",
    "ibtracert -C ibsim0 -P 1 -t 500 -y 0 -e 1 10", "ibtracert 1 5 --node-name-map {files}/names",
    "ibtracert --ports-file {files}/pairs", "ibtracert -n -G --ports-file {files}/guids",
    "ibtracert --ports-file {files}/lost", "ibtracert --ports-file {files}/short",
    "ibtracert --ports-file {files}/absent", "ibtracert 1 99",
    "ibtracert 99 1", "ibtracert 1", "ibtracert -m 0xc000 1 10", "ibtracert -m 5 1 10",
])
def test_beside_debians(sim, files, command):
    check(sim, command.format(files=files))


@pytest.mark.parametrize("command", ["ibroute 2", "dump_fts", "ibtracert 3 10", "ibtracert 1 3"])
def test_attached_at_a_switch(sim, command):
    check(sim, command, at="edge")


GROUPS = "1:1b:0=00070000ff44"
ODD_ENTRIES = "1:12:6=0010 1:19:14=0128ff"


@pytest.mark.parametrize("command, patch", [
    ("ibroute -M 2", GROUPS), ("ibroute -M -n 2", GROUPS), ("ibroute -M 4", "1:1b:0=fe000100"),
    ("dump_fts -M", GROUPS), ("ibroute -M 2", GROUPS + " 1:12:18=c021"),
    ("ibroute -M 2", "1:12:18=bfff"), ("ibroute -a 3", ODD_ENTRIES), ("dump_fts -a", ODD_ENTRIES),
])
def test_tables_that_opensm_does_not_make(sim, command, patch):
    check(sim, command, patch)


@pytest.mark.parametrize("command", ["ibroute -a -n 2 63", "dump_fts -a -n 63"])
def test_a_last_lid_that_starts_a_block_is_listed(sim, command):
    out = ours(sim, command, preload="madpatch", env={"MADPATCH": "1:12:6=0040 1:19:0=07"}).out
    assert "\n0x0040 007 \n2 lids dumped" in out


def test_several_lids_for_each_port():
    with Sim(fattree(4, 2), "--sm-set", "lmc=2") as sim:
        hosts = ours(sim, "iblinkinfo --cas-only --json").json["nodes"]
        lids = [host["ports"][0]["lid"] for host in hosts]
        assert "path #4 out of 4" in check(sim, "dump_fts -a").out
        check(sim, "ibroute -a -D 0,1")
        check(sim, f"ibtracert {lids[2] + 1} {lids[0] + 3}")


def test_back_to_back():
    with Sim(TOPOLOGIES / "back-to-back.topo") as sim:
        for command in "ibtracert 1 2", "ibtracert 2 1", "dump_fts":
            check(sim, command)


def test_names_stand_for_lids(sim, tmp_path):
    (tmp_path / "pairs").write_bytes(b'\xef\xbb\xbf"narrow mlx5_0" gateway # slow\r\n')
    assert ours(sim, "ibroute edge").out == debians(sim, "ibroute 3").out
    assert ours(sim, f"ibtracert --ports-file {tmp_path}/pairs").out.startswith(
        debians(sim, "ibtracert 11 12").out)


def test_json(sim):
    table, = ours(sim, "ibroute --json -a 4 0 1").json["switches"]
    assert table["entries"] == [
        {"lid": 0, "port": None, "node": None, "port_guid": None},
        {"lid": 1, "port": 1, "node": "admin mlx5_0", "port_guid": "0x0002c90300100011"}]
    groups = ours(sim, "dump_fts --json -M 0xc000 0xc001", preload="madpatch",
                  env={"MADPATCH": GROUPS}).json
    assert groups["complete"]
    assert groups["switches"][0]["entries"] == [{"lid": 0xc000, "ports": [0, 1, 2]}]
    trace, = ours(sim, "ibtracert --json 1 11").json["traces"]
    assert trace["arrived"]
    assert [(hop["from"]["port"], hop["to"]["lid"], hop["width"]) for hop in trace["hops"]] == \
        [(1, 2, "4x"), (4, 11, "1x")]


def test_errors_show_why_a_path_is_slow(sim):
    sim.control("set-device", "core", "lacks=wide-counters")
    sim.control("set-counter", "core", "4", "SymbolErrorCounter=65535", "LinkDownedCounter=3")
    assert ours(sim, "ibtracert --errors -n 1 11").out.endswith("""\
[4] -> {0x0002c903001000a1}[1]
      link: 1xHDR, 50 Gb/s, slower than the path's best of 200 Gb/s
      MF0;core:MQM8700/U1 port 4: SymbolErrorCounter at least 65535, LinkDownedCounter 3
      narrow mlx5_0: no errors
To {0x0002c903001000a0}[1]
""")
    hop = ours(sim, "ibtracert --errors --json 3 5").json["traces"][0]["hops"][0]
    assert (hop["speed"], hop["to"]["counters"]["PortRcvErrors"]) == ("FDR10", "0")


@pytest.mark.parametrize("patch, pair, reason", [
    ("1:19:10=ff", "1 10", "MF0;core:MQM8700/U1 has no route to LID 10"),
    ("1:19:10=14", "1 10", "loop: MF0;core:MQM8700/U1 port 20 sends it back to MF0;core"),
    ("1:19:10=04", "1 10", "port 4 sends LID 10 to narrow mlx5_0, which has LID 11"),
    ("1:19:10=1e", "1 10", "MF0;core:MQM8700/U1 port 30 is Down/Polling"),
    ("1:19:10=63", "1 10", "sends LID 10 to port 99, which it lacks"),
    ("1:19:10=ff 1:19:1=ff", "10 1", "Old switch # 3 has no route to LID 1;"),
    ("", "99 1", "the source, LID 99, cannot be reached"),
])
def test_a_broken_trace_says_where_and_why(sim, patch, pair, reason):
    result = ours(sim, f"ibtracert {pair}", preload="madpatch", env={"MADPATCH": patch})
    assert result.status == 255 and reason in result.err


def test_force_shows_the_hops_up_to_the_switch_at_fault(sim):
    result = ours(sim, "ibtracert -f -n 1 99")
    assert (result.status, result.out) == \
        (255, "From {0x0002c90300100010}[1]\n[1] -> {0x0002c90300a00020}[1]\n")


@pytest.fixture(scope="module")
def tree():
    with Sim(TOPOLOGIES / "leaf-spine.topo") as sim:
        yield sim


# Every switch gets this mask for each 16 ports: hosts 1 and 3, and one link to spine01.
ONE_SPINE = "1:1b:0=002a"


@pytest.mark.parametrize("options", ["9 11", "-n 9 11", "9 12", "12 9", "3 9", "9 7"])
def test_multicast(tree, options):
    assert check(tree, f"ibtracert -m 0xc000 {options}", ONE_SPINE).status == 0


@pytest.mark.parametrize("pair, reason", [
    ("9 1", "leaf01 does not send MLID 0xc000 to port 4"), ("9 18", "does not reach leaf04")])
def test_a_broken_multicast_trace_says_where(tree, pair, reason):
    assert reason in check(tree, f"ibtracert -m 0xc000 {pair}", ONE_SPINE).err


def test_a_fabric_that_broke_after_its_sm_stopped():
    with Sim(TOPOLOGIES / "leaf-spine.topo") as sim:
        sim.control("stop-sm")
        hops = ours(sim, "ibtracert --json 12 18").json["traces"][0]["hops"]
        cut = hops[1]["from"]
        sim.control("unplug", cut["node"], cut["port"])
        assert f"leaf02 port {cut['port']} is Down" in ours(sim, "ibtracert 12 18").err
        sim.control("silent", "node07")
        assert "beyond leaf03 port 1 cannot be read" in check(sim, "ibtracert 1 15").err
        assert "unknown node and type" in check(sim, "ibroute 3").out
        assert "incomplete" in check(sim, "dump_fts").err
        sim.control("console", 'Error "leaf04" 100 25')
        result = ours(sim, "dump_fts")
        assert result.out.count("Unicast") == 5 and "LinearForwardingTable of leaf04" in result.err
        assert ours(sim, "ibroute -D 0,1,21,7").status == 255
