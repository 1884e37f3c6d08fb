"""ibnetdiscover, iblinkinfo and the node lists, beside Debian's."""
import os
import re
import signal

import pytest

from compare import as_printed, assert_same, by_line, by_record, debians, ours
from harness import FABRICMAP, Sim, TOPOLOGIES, fabricmap, fattree, run

AWKWARD = TOPOLOGIES / "awkward.topo"
# The first switch and the aggregation node form one chassis, and the other two switches another.
CHASSIS = (AWKWARD.read_text()
           .replace("sysimgguid=0x2c903001000c0", "sysimgguid=0x2c90300a00020")
           .replace("sysimgguid=0x2c90300a00040", "sysimgguid=0x2c90300a00030")
           .replace("narrow mlx5_0", "n\xe4rrow\x1b[1m"))

by_node = by_record(r"\n(?:[<>] )?vendid=")
by_heading = by_record(r"^(?:[<>] )?(?:Switch|CA|Router): ")


def order_for(command):
    if command.startswith("iblinkinfo"):
        return by_line if " -l" in command or "--line" in command else by_heading
    if command.startswith("ibnetdiscover") and not re.search(r" -[plHSR]| --ports", command):
        return by_node
    return by_line


def check(sim, command, **options):
    def order(text):
        return order_for(command)(re.sub(r"(?m)^#unread: .*\n", "", text))

    return assert_same(sim, command, order, mask=r"MADs used: \d+", **options)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("maps")
    (folder / "names").write_text('0x2c90300a00020 "c\xf6re"\n0x2c90300100050 "disks"\n')
    (folder / "conf").write_text("timeout=500\nMLX_EPI=false\n")
    return folder


@pytest.fixture(scope="module")
def healthy(files):
    with Sim(CHASSIS) as sim:
        sim.debian("ibnetdiscover", "--cache", files / "theirs")
        sim.debian("ibnetdiscover", files / "topology")
        sim.fabricmap("ibnetdiscover", "--cache", files / "ours")
        yield sim


EVERYWHERE = [
    "ibnetdiscover", "ibnetdiscover -f", "ibnetdiscover -p", "ibnetdiscover -l", "ibnetdiscover -m",
    "iblinkinfo", "iblinkinfo -l -p", "iblinkinfo -d", "ibnodes",
]

HEALTHY = EVERYWHERE + [
    # infiniband_exporter and slurmibtopology; topograph's is the first of all.
    "ibnetdiscover --ports", "ibnetdiscover -S -p",
    "ibnetdiscover -g", "ibnetdiscover -g -f", "ibnetdiscover -H", "ibnetdiscover -S",
    "ibnetdiscover -R", "ibnetdiscover -H -R", "ibnetdiscover -g -p", "ibnetdiscover -o 4 -t 500",
    "ibnetdiscover -C ibsim0 -P 1 -y 0 -e -v", "ibnetdiscover -z {files}/conf -p",
    "ibnetdiscover --node-name-map {files}/names", "ibnetdiscover -p --node-name-map {files}/names",
    "ibnetdiscover --load-cache {files}/theirs -m", "ibnetdiscover --load-cache {files}/ours -m",
    "ibnetdiscover --load-cache {files}/ours -g -f", "ibnetdiscover --load-cache {files}/ours -p",
    "ibnetdiscover --diff {files}/ours", "ibnetdiscover -l --diff {files}/ours",
    "ibnetdiscover --load-cache {files}/absent", "ibnetdiscover --diff {files}/absent",
    "ibnetdiscover {files}/absent/out", "ibnetdiscover --diffcheck colour", "ibnetdiscover -Q",
    "ibnetdiscover -C absent",
    "iblinkinfo -l", "iblinkinfo -p", "iblinkinfo -d -l", "iblinkinfo --switches-only",
    "iblinkinfo --cas-only", "iblinkinfo --cas-only --switches-only",
    "iblinkinfo -o 4 -t 500 -C ibsim0 -P 1 -y 0 -s 1 -e -v",
    "iblinkinfo --node-name-map {files}/names", "iblinkinfo -l --node-name-map {files}/names",
    "iblinkinfo -D 0", "iblinkinfo -D 0,1", "iblinkinfo -D 0,1,11,36 -l",
    "iblinkinfo -D 0,1 --cas-only", "iblinkinfo -D 0,1,11 -a -n 5", "iblinkinfo -n 9",
    "iblinkinfo -G 0x77", "iblinkinfo -D 0,1,30",
    "iblinkinfo --load-cache {files}/theirs -p", "iblinkinfo --load-cache {files}/ours -l -p",
    "iblinkinfo --load-cache {files}/ours -G 0x2c90300a00030",
    "iblinkinfo --load-cache {files}/ours -S 0x2c90300100052",
    "iblinkinfo --load-cache {files}/ours -G 0x2c90300a00030 -a",
    "iblinkinfo --load-cache {files}/ours -D 0,1", "iblinkinfo --load-cache {files}/absent",
    "iblinkinfo --filterdownports {files}/absent", "iblinkinfo --diff {files}/theirs",
    "iblinkinfo --diffcheck colour", "iblinkinfo -C absent",
    "ibhosts", "ibswitches", "ibrouters", "ibhosts -C ibsim0 -P 1 -t 500 -y 0",
    "ibhosts {files}/topology", "ibswitches {files}/topology", "ibrouters {files}/topology",
    "ibnodes {files}/topology", "ibhosts {files}/absent",
]


@pytest.mark.parametrize("command", HEALTHY)
def test_healthy(healthy, files, command):
    check(healthy, command.format(files=files))


@pytest.mark.parametrize("command", EVERYWHERE)
def test_attached_at_a_switch(healthy, command):
    check(healthy, command, at="edge")


@pytest.mark.parametrize("topology, options", [
    (TOPOLOGIES / "back-to-back.topo", []), (TOPOLOGIES / "leaf-spine.topo", ["--no-sm"])],
    ids=["back to back", "no SM"])
def test_other_fabrics(topology, options):
    with Sim(topology, *options) as sim:
        for command in EVERYWHERE:
            assert check(sim, command).err.count("incomplete") == 0


def test_progress_names_each_node_once_as_debians_does(healthy):
    def new_nodes(result):
        return sorted(re.findall(r"-> new .*", result.out))

    our = ours(healthy, "ibnetdiscover -s -S")
    assert new_nodes(our) == new_nodes(debians(healthy, "ibnetdiscover -s -S"))
    assert "DR path slid 0; dlid 0; 0,1,12 -> known Switch {0002c90300a00030} portnum 0 lid 3-3" \
        in our.out


def test_a_description_of_all_64_bytes(healthy):
    env = {"MADPATCH": "1:10:0=" + "41" * 62 + "0942"}
    assert "A B\"" in check(healthy, "ibnetdiscover -l", preload="madpatch", env=env).out


# Debian's iblinkinfo -G hangs on ibsim, which lacks routes that are part LID and part directed.
@pytest.mark.parametrize("option", ["-G 0x2c90300a00030", "-S 0x2c90300a00030", "-G edge"])
def test_partial_scan_by_guid_or_name(healthy, option):
    assert ours(healthy, f"iblinkinfo {option}").out == debians(healthy, "iblinkinfo -D 0,1,11").out


def test_partial_scan_by_guid_spares_the_rest_of_the_fabric(healthy):
    def mads(option):
        return ours(healthy, f"iblinkinfo --debug {option}").err

    assert "route 0,1,2" in mads("") and "route 0,1,2" not in mads("-G 0x2c90300a00040")


@pytest.mark.parametrize("option", ["-G 0x2c90300100062", "-D 0,1,11,11", "-G backup"])
def test_partial_scan_shows_an_adapters_peer(healthy, option):
    out = ours(healthy, f"iblinkinfo {option}").out
    assert out.startswith("CA: backup") and out in debians(healthy, "iblinkinfo").out


@pytest.mark.parametrize("options, switches", [
    ("-G 0x2c90300a00040 -a", 2), ("-D 0,1,11,36 -a -n 2", 3), ("-n 1", 1), ("-n 2", 2)])
def test_hops_are_exact(healthy, options, switches):
    assert ours(healthy, f"iblinkinfo {options}").out.count("Switch: ") == switches


def test_an_ambiguous_name_lists_the_candidates(healthy):
    result = ours(healthy, "iblinkinfo -G MT4123")
    assert (result.status, result.out) == (1, "") and "0x0002c90300100080" in result.err


def test_output_file_is_replaced_only_by_a_whole_map(healthy, tmp_path):
    path = tmp_path / "map"
    path.write_text("earlier")
    assert ours(healthy, ["ibnetdiscover", "-C", "absent", path]).status == 255
    assert path.read_text() == "earlier"
    assert ours(healthy, ["ibnetdiscover", "-p", path]).out == ""
    assert path.read_text() == ours(healthy, "ibnetdiscover -p").out
    assert os.listdir(tmp_path) == ["map"]


def test_ctrl_c_leaves_the_output_file_alone(healthy, tmp_path):
    (tmp_path / "map").write_text("earlier")
    with healthy.popen([FABRICMAP, "ibnetdiscover", "--debug", tmp_path / "map"],
                       preload="madwire", env={"MADWIRE_RTT_US": 100000}) as scan:
        next(line for line in scan.stderr if "SwitchInfo" in line)
        scan.send_signal(signal.SIGINT)
        assert "stays as it was" in scan.communicate()[1]
    assert (scan.returncode, (tmp_path / "map").read_text()) == (255, "earlier")


def test_any_saved_fabric_stands_for_a_cache(healthy, files, tmp_path):
    healthy.fabricmap("snapshot", tmp_path / "snapshot")
    for tool, saved in ("iblinkinfo", tmp_path / "snapshot"), ("ibnetdiscover", files / "topology"):
        result = fabricmap(tool, "--load-cache", saved, "-l")
        assert by_line(result.out) == by_line(debians(healthy, f"{tool} -l").out)
    refused = fabricmap("iblinkinfo", "--load-cache", files / "topology")
    assert (refused.status, refused.out) == (1, "") and "no port states" in refused.err


def test_json(healthy):
    result = ours(healthy, "ibnetdiscover --json").json
    edge = next(node for node in result["nodes"] if node["guid"] == "0x0002c90300a00030")
    port = next(port for port in edge["ports"] if port["port"] == 10)
    assert result["complete"] and len(result["nodes"]) == 12 and edge["lid"] == 3
    assert (port["speed"], port["state"], port["peer"]["node"]) == \
        ("FDR10", "Active", "storage mlx4_0")
    down = ours(healthy, "iblinkinfo -d -D 0,1,11,36 --json").json["nodes"]
    assert [(port["port"], port["width"]) for node in down for port in node["ports"]] == \
        [(number, None) for number in range(4, 9)]
    assert [node["node"] for node in ours(healthy, "ibrouters --json").json["nodes"]] == ["gateway"]


@pytest.fixture(scope="module")
def changed(files):
    """Since the cache was saved, hosts have gone, moved, fallen silent and changed LID."""
    with Sim(AWKWARD, "--no-sm") as sim:
        sim.control("unplug", "narrow")
        sim.debian("ibnetdiscover", "--cache", files / "before")
        sim.control("plug", "narrow")
        sim.control("unplug", "core", "12")
        sim.control("unplug", "core", "2")
        sim.control("unplug", "core", "3")
        sim.control("plug", "core", "7", "factory-b")
        sim.control("unplug", "old", "2")
        sim.control("silent", "odd")
        sim.control("disable", "core", "20")
        sim.control("set-lid", "backup", "2", "70")
        yield sim


@pytest.mark.parametrize("command", EVERYWHERE + [
    "ibnetdiscover --diff {before}", "ibnetdiscover --diff {before} -f",
    "ibnetdiscover --diff {before} --diffcheck ca", "ibnetdiscover --diff {before} --diffcheck lid",
    "ibnetdiscover --diff {before} --diffcheck sw,ca,lid",
    "ibnetdiscover --diff {before} --diffcheck sw,ca,router,port,lid",
    "iblinkinfo --diff {before}", "iblinkinfo --diff {before} -l", "iblinkinfo --diff {before} -d",
    "iblinkinfo --diff {before} --switches-only", "iblinkinfo --diff {before} --diffcheck state",
    "iblinkinfo --diff {before} --diffcheck port",
    "iblinkinfo --diff {before} --diffcheck port,lid",
    "iblinkinfo --filterdownports {before}",
    "iblinkinfo -d --filterdownports {before}",
])
def test_faulty(changed, files, command):
    check(changed, command.format(before=files / "before"))


@pytest.mark.parametrize("flags", ["", "-g", "-p"])
def test_the_text_carries_its_gaps(changed, flags):
    text = ours(changed, f"ibnetdiscover {flags}").out
    comments = re.findall(r"(?m)^#unread:.*", text)
    assert comments and all(len(line.split()) == 4 for line in comments)
    result = fabricmap("links", "--json", "--from", "-", input=text)
    assert (result.status, result.json["complete"]) == (1, False)
    assert result.json["unread"] == changed.fabricmap("links", "--json").json["unread"]


def test_debians_tools_pass_over_the_gaps(changed, tmp_path):
    changed.fabricmap("ibnetdiscover", tmp_path / "map")
    hosts = changed.debian("ibhosts").out
    assert by_line(changed.debian("ibhosts", tmp_path / "map").out) == by_line(hosts)
    ibsim = run(["ibsim", tmp_path / "map"], input="Dump\nQuit\n",
                env={"IBSIM_SOCKNAME": f"gaps{os.getpid()}"})
    assert (ibsim.status, ibsim.out.count("\nCa ")) == (0, len(hosts.splitlines())), ibsim


@pytest.mark.parametrize("command", [
    "ibnetdiscover --diffcheck sw,nodedesc", "ibnetdiscover --diffcheck sw,ca,port,nodedesc"])
def test_changed_descriptions(changed, files, command):
    result = check(changed, f"{command} --diff {files}/before", preload="madpatch",
                   env={"MADPATCH": "1:10:0=4d"})
    assert "Mld switch" in result.out


# Debian's tools crash on the first two, and print nothing for the third.
@pytest.mark.parametrize("command, patch, lines", [
    ("ibnetdiscover --diffcheck sw,lid", "1:15:16=0063",
     '< Switch\t8 "S-0002c90300a00040"\t\t# "Old switch # 3 " enhanced port 0 lid 4 lmc 0\n'
     '> Switch\t8 "S-0002c90300a00040"\t\t# "Old switch # 3 " enhanced port 0 lid 99 lmc 0\n'),
    ("iblinkinfo --diffcheck nodedesc", "1:10:0=4d", "< Router: gateway:\n> Router: Mateway:\n"),
    ("iblinkinfo -D 0,1", "", ">            2    2[  ] ==(                Down/ Polling)==>"),
], ids=["LID", "description", "one node"])
def test_changes_that_debians_cannot_show(changed, files, command, patch, lines):
    assert lines in ours(changed, f"{command} --diff {files}/before", preload="madpatch",
                         env={"MADPATCH": patch}).out


def test_changes_as_json(changed, files):
    changes = ours(changed, f"iblinkinfo --json --diff {files}/before").json["changes"]
    assert [change["after"]["node"] for change in changes if not change["before"]] == \
        ["narrow mlx5_0"]
    assert {change["before"]["guid"] for change in changes if not change["after"]} == \
        {"0x0002c90300100070", "0x0002c90300100090"}


@pytest.mark.parametrize("saver", [ours, debians])
def test_a_partial_map_and_its_cache_never_look_whole(changed, tmp_path, saver):
    cache = tmp_path / "cache"
    saver(changed, ["ibnetdiscover", "--cache", cache])
    for options in "", f"--load-cache {cache}":
        result = check(changed, f"ibnetdiscover {options}")
        assert "the node beyond Old switch # 3 port 3" in result.err
        assert not ours(changed, f"iblinkinfo --json {options}").json["complete"]


def test_a_cache_of_two_nodes_with_one_guid_loads(tmp_path):
    with Sim(TOPOLOGIES / "leaf-spine.topo", "--no-sm") as sim:
        sim.control("set-guid", "node12", "0x2c90300100090")
        live = ours(sim, ["ibnetdiscover", "-H", "--cache", tmp_path / "cache"])
        saved = check(sim, f"ibnetdiscover -H --load-cache {tmp_path}/cache")
    assert live.out.count("0x0002c90300100090") == 2 and saved.out.count("0x0002c90300100090") == 1
    assert "incomplete" in saved.err


def test_a_lossy_spine_changes_nothing():
    def scan():
        result = ours(sim, "ibnetdiscover")
        return result.status, as_printed(result.out)[2:]

    with Sim(fattree(8, 4)) as sim:
        expected = scan()
        check(sim, "ibnetdiscover")
        sim.control("lossy", "S-0-0", "30")
        assert debians(sim, "ibnetdiscover -e").err.count("timed out") > 0
        assert [scan() for _ in range(20)] == [expected] * 20
