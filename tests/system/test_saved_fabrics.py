"""--from on the files that other programs write, and on files that are no fabric."""
import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile

import pytest

from harness import ROOT, TOPOLOGIES, Sim, eventually, fabricmap

SAVED = ROOT / "tests/system/data/saved"
CORPUS = ROOT / "tests/fuzz/corpus"
BLOCKS = (CORPUS / "fabric_file.linkinfo/blocks.txt").read_text()
LINES = (CORPUS / "fabric_file.linkinfo/lines.txt").read_text()
SWITCHES_ONLY = (CORPUS / "fabric_file.linkinfo/switches-only.txt").read_text()
OPENSM_LST = (CORPUS / "fabric_file.lst/opensm.lst").read_text()
DB_CSV = (CORPUS / "fabric_file.db_csv/ibdiagnet2.db_csv").read_text()
ONE_LINK = (SAVED / "subnet.lst").read_text()


def on(text, *command):
    return fabricmap(*command, "--from", "-", input=text)


def links_of(result):
    """Some formats lack adapters' node GUIDs."""
    return sorted((sorted((end["node"], end["port"], end["lid"]) for end in link["ports"]),
                   link["width"], link["speed"], link["state"]) for link in result.json["links"])


def nodes_of(text):
    return {node["name"]: node for node in on(text, "snapshot").json["nodes"]}


def assert_refused(result, cause):
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1), result.err
    assert cause in result.err


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """What Debian's programs write about a whole fabric, and then about one that hides things."""
    folder = tmp_path_factory.mktemp("made")
    with Sim(TOPOLOGIES / "awkward.topo", "--sm-set", f"dump_files_dir={folder}", "--sm-set", "log_flags=0x43") as sim:
        sim.fabricmap("snapshot", folder / "live.json")
        texts = {command: sim.run(["sh", "-c", f"/usr/sbin/{command}"]).out for command in [
            "iblinkinfo", "iblinkinfo -l", "iblinkinfo -p", "iblinkinfo --switches-only",
            "iblinkinfo --switches-only -l", "iblinkinfo -d", "iblinkinfo --cas-only",
            "iblinkinfo -D 0,1,11", "ibstat", "ibnodes", "ibqueryerrors", "ibroute 2", "perfquery",
            "saquery 2"]}
        lst = folder / "opensm-subnet.lst"
        eventually(lambda: lst.exists() and lst.read_text().count("\n") == texts["iblinkinfo"].count("LinkUp"))
        texts["lst"] = lst.read_text()
        texts["live"] = (folder / "live.json").read_text()
        sim.control("stop-sm")
        sim.control("console", 'Error "narrow" 100 21')
        sim.control("console", 'Error "old" 100 21')
        for command in "iblinkinfo", "ibnetdiscover", "ibnetdiscover -p":
            for redirection in "2>&1", "2>/dev/null":
                texts[command, redirection] = sim.run(["sh", "-c", f"/usr/sbin/{command} {redirection}"]).out
    return folder, texts


@pytest.mark.parametrize("name", ["iblinkinfo", "iblinkinfo -l", "iblinkinfo -p", "iblinkinfo --switches-only",
                                  "iblinkinfo --switches-only -l", "lst"])
def test_debians_files_have_the_links_of_the_live_fabric(made, name):
    folder, texts = made
    result = on(texts[name], "links", "--json")
    assert result.status == 0, result.err
    assert links_of(result) == links_of(on(texts["live"], "links", "--json")) != []
    assert on(texts[name], "diff", folder / "live.json", "--json").json["findings"] == []


def test_opensms_list_gives_models_and_guids(made):
    def identities(text):
        return sorted([node[key] for key in ("guid", "type", "system_guid", "vendor_id", "device_id")]
                      + [len(node["ports"])] for node in on(text, "snapshot").json["nodes"])
    assert identities(made[1]["lst"]) == identities(made[1]["live"])


@pytest.mark.parametrize("redirection", ["2>&1", "2>/dev/null"])
@pytest.mark.parametrize("command", ["iblinkinfo", "ibnetdiscover", "ibnetdiscover -p"])
def test_an_unread_port_info_is_no_missing_lid(made, command, redirection):
    report = on(made[1][command, redirection], "check", "--json").json
    assert "lid-unassigned" not in [finding["code"] for finding in report["findings"]]
    assert not report["complete"]
    assert {"PortInfo of narrow mlx5_0: no answer", "PortInfo of Old switch # 3 port 0: no answer"} <= {
        " ".join(line.split()) for line in report["unread"]}


@pytest.mark.parametrize("name, cause", [
    ("iblinkinfo -d", "iblinkinfo -d"), ("iblinkinfo --cas-only", "never describes"),
    ("iblinkinfo -D 0,1,11", "never describes"), ("ibstat", "the output of ibstat"),
    ("ibnodes", "a list of nodes"), ("ibqueryerrors", "the output of ibqueryerrors"),
    ("ibroute 2", "forwarding tables"), ("perfquery", "the output of perfquery"), ("saquery 2", "of saquery")])
def test_other_output_is_refused_by_its_name(made, name, cause):
    assert_refused(on(made[1][name], "links"), cause)


def test_ibdiagnets_system_guid_is_no_duplicate():
    report = fabricmap("check", "--json", "--from", SAVED / "ibdiagnet-director.topo")
    assert (report.status, report.json["findings"]) == (0, [])
    assert (fabricmap("snapshot", "--from", SAVED / "ibdiagnet-director.topo").out
            == fabricmap("snapshot", "--from", SAVED / "ibdiagnet-director.same.topo").out != "")


@pytest.mark.parametrize("rate", ["?????", "4xSDR"])
def test_a_logged_timeout_leaves_the_lid_unknown(rate):
    result = on((SAVED / "portinfo-timeout.log").read_text().replace("?????", rate), "check", "--json")
    assert (result.status, result.json["unread"]) == (1, ["PortInfo of n02 mlx5_0: no answer"])
    assert "lid-unassigned" not in result.out


def test_a_lid_of_0_that_was_read_is_still_a_finding():
    text = (SAVED / "portinfo-timeout.log").read_text().replace("?????", "4xHDR").partition("\n")[2]
    assert [finding["code"] for finding in on(text, "check", "--json").json["findings"]] == ["lid-unassigned"]


def test_a_logged_timeout_leaves_the_description_unknown():
    text = (SAVED / "portinfo-timeout.log").read_text().replace("0x15:1", "0x10:0").replace("n02 mlx5_0", "")
    assert any(line.startswith("NodeDescription of") for line in on(text, "check", "--json").json["unread"])


def test_a_guid_with_a_word_in_it_is_named():
    assert_refused(fabricmap("links", "--from", SAVED / "word-ids.topo"), "word-ids.topo:3: this line is damaged: "
                   "a GUID in it is not hexadecimal")


@pytest.mark.parametrize("name, ports, link", [
    ("subnet.lst", 40, ([("leaf1", 10, 1), ("n01 mlx5_0", 1, 2)], "4x", "HDR", "Active")),
    ("iblinkinfo.txt", 2, ([("leaf1", 1, 1), ("n01 mlx5_0", 1, 2)], "4x", "EDR", "Active")),
    ("fabric.db_csv", 65, ([("leaf1", 1, None), ("n01 mlx5_0", 1, None)], None, None, None))])
@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["plain", "gzip"])
def test_a_switch_and_an_adapter(name, ports, link, pack, tmp_path):
    text = pack((SAVED / name).read_bytes())
    assert links_of(on(text, "links", "--json")) == [link]
    assert {name: (node["type"], node["ports"][-1]["port"]) for name, node in nodes_of(text).items()} == {
        "leaf1": ("switch", ports), "n01 mlx5_0": ("adapter", 1)}
    (tmp_path / "plan").write_bytes(text)
    assert "1 in place" in on(text, "cabling", "--plan", tmp_path / "plan").out


def test_iblinkinfo_gives_states_and_gaps():
    report = on(BLOCKS, "check", "--json").json
    assert {"port-disabled", "link-not-active"} <= {finding["code"] for finding in report["findings"]}
    assert sorted(report["unread"]) == ["PortInfo of n02 mlx5_0: no answer", "the node beyond leaf2 port 3: no answer"]


def test_a_port_that_iblinkinfo_complained_of_is_unread():
    text = re.sub(r" +1    2\[.*\n.*\n", "", BLOCKS)
    complaint = "query_smp.c:186; umad (DR path slid 0; dlid 0; 0,1 Attr 0x15:2) bad status 110\n"
    assert "PortInfo of leaf1 port 2" not in on(text, "check").out
    assert "PortInfo of leaf1 port 2" in on(complaint + text, "check").out


@pytest.mark.parametrize("text", [LINES, SWITCHES_ONLY], ids=["lines", "switches-only"])
def test_two_ports_of_one_adapter_stay_together(text):
    [adapter] = [node for node in on(text, "snapshot").json["nodes"] if node["type"] == "adapter"]
    assert [port["lid"] for port in adapter["ports"]] == [2, 3]


def test_nameless_nodes_without_lids_need_guids():
    rows = [f'{kind}:\n{guid} 0 {port}[  ] ==( 4X 10.0 Gbps Initialize/ LinkUp)==> 0 {port}[  ] "{far}" ( )\n'
            for n in (1, 2)
            for kind, guid, port, far in [("CA: a", f"0x{n}", 1, "s"), (f"Switch: 0x{n}0 s", "", 1, "a")]]
    assert_refused(on("".join(rows), "links"), "iblinkinfo -l")


@pytest.mark.parametrize("text", [DB_CSV, DB_CSV.replace("\n", ",,\r\n"),
                                  DB_CSV.replace(",", ";").replace("; top", ", top")],
                         ids=["as written", "padded", "semicolons"])
def test_db_csv_gives_ports(text):
    text = text.replace('"leaf "1" in row 2, top"', '"leaf ""1"" in row 2, top"')
    nodes = nodes_of(text)
    assert [(node["device_id"], node["vendor_id"]) for node in nodes.values()] == [(0x1021, 0x2c9), (0xd2f2, 0x2c9)]
    adapter, leaf = (node["ports"] for node in nodes.values())
    assert list(nodes) == ["n01 mlx5_0", 'leaf "1" in row 2, top']
    assert [(port["guid"], port["lid"], port["lmc"]) for port in [*adapter, leaf[0]]] == [
        ("0x0200000000a00021", 4, 1), ("0x0200000000a00022", 6, 1), ("0x0200000000a00010", 1, 0)]
    assert [[port.get(key) for key in ("width", "speed", "state", "physical_state")] for port in leaf[1:]] == [
        ["4x", "NDR", "Active", "LinkUp"], ["2x", "FDR10", "Init", "LinkUp"], [None, None, "Down", "Disabled"],
        ["1x", "XDR", "Active", "LinkUp"], [None, None, None, None]]
    assert "could not read the node beyond" in on(text, "links").err


def test_db_csv_keeps_quotes_that_ibdiagnet_did_not_escape():
    assert 'leaf "1" in row 2, top' in nodes_of(DB_CSV)


@pytest.mark.parametrize("text, cause", [
    (BLOCKS + BLOCKS, "two dumps"),
    (BLOCKS + LINES, "with and without -l"),
    (BLOCKS.replace("Switch: 0x0200000000a00010 leaf1:\n", ""), "lost the Switch or CA line"),
    (BLOCKS.replace('2    1[  ] "n01', '2    2[  ] "n01'), "contradicts itself"),
    (BLOCKS.replace("1    3[  ] ==(", "1    300[  ] ==("), ":11: this line is damaged"),
    (SWITCHES_ONLY.partition("Switch 0x0200000000a00030")[0], "never describes"),
    ("".join("< " + line for line in BLOCKS.splitlines(True)), "iblinkinfo --diff"),
    (ONE_LINK + ONE_LINK.replace("PN:0A", "PN:0B"), ":2: the file contradicts itself"),
    (ONE_LINK.replace("PN:0A", "PN:29"), "no port 41"),
    (ONE_LINK.rstrip() + ONE_LINK, ":1: this line is damaged"),
    (ONE_LINK + ONE_LINK.removesuffix("0\n"), ":2: the file is cut off"),
    (OPENSM_LST.partition("\n")[2], "both ends"),
    (DB_CSV + DB_CSV, "two dumps"),
    (DB_CSV.replace("PortNum2", "Port2"), "no column PortNum2"),
    (DB_CSV.replace("0x0200000000a00010,1\n", "0x0200000000a00011,1\n"), ":21: the NODES section has no node"),
    (DB_CSV.replace("0x0200000000a00010,1\n", "1.44115E+17,1\n"), "NodeGuid2 is '1.44115E+17', which is not a GUID"),
    (DB_CSV.replace('"n01 mlx5_0"', "n01, mlx5_0"), ":4: this row has 10 cells"),
    (DB_CSV.partition("START_LINKS")[0], "no LINKS section"),
], ids=lambda value: value if len(value) < 70 else "")
def test_damage_is_named(text, cause):
    assert_refused(on(text, "links"), cause)


def test_a_log_with_ibnetdiscover_too_is_read_as_that():
    text = (TOPOLOGIES / "ring.topo").read_text()
    assert on(BLOCKS + text, "links").out == on(text, "links").out != ""


def test_snapshots_caches_and_name_maps_may_be_gzipped(tmp_path):
    for plain in [ROOT / "tests/system/data/snapshot-version-1.json", CORPUS / "fabric_file.cache/tiny.cache"]:
        (tmp_path / "packed").write_bytes(gzip.compress(plain.read_bytes()))
        assert fabricmap("links", "--from", tmp_path / "packed").out == fabricmap("links", "--from", plain).out != ""
    (tmp_path / "map").write_bytes(gzip.compress(b'0x0200000000a00010 "mapped"\n'))
    assert "mapped" in on(ONE_LINK, "links", "--node-name-map", tmp_path / "map").out


def test_a_broken_gzip_file_is_refused():
    packed = gzip.compress(ONE_LINK.encode())
    assert_refused(on(packed[:-4], "links"), "this gzip file is cut off")
    assert_refused(on(packed[:-8] + bytes(4) + packed[-4:], "links"), "this gzip file is damaged")


def test_the_size_limit_is_on_what_is_unpacked():
    assert_refused(on(gzip.compress(bytes(1 << 20)) * 1025, "links"), "larger than the limit of 1 GiB")


def archive(kind):
    stream = io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(stream, "w") as file:
            file.write(SAVED / "subnet.lst", "subnet.lst")
    else:
        with tarfile.open(fileobj=stream, mode="w:gz") as file:
            file.add(SAVED / "subnet.lst", "subnet.lst")
    return stream.getvalue()


@pytest.mark.parametrize("content, name", [
    (lzma.compress(ONE_LINK.encode()), "compressed with xz"), (bz2.compress(ONE_LINK.encode()), "with bzip2"),
    (archive("zip"), "a zip archive"), (archive("tar"), "a tar archive"), (r"{\rtf1\ansi text}", "rich text"),
    ('{"links": []}', "not a snapshot"), ("MQM8700 leaf1\n  P1 -4x-50G-> MQM8700 spine1 P1\n", ".topo format"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_other_files_are_refused_by_their_name(content, name):
    assert_refused(on(content, "links"), name)


@pytest.mark.parametrize("command, name", [
    ("export plan", "a cabling plan"), ("export slurm", "Slurm's"), ("export dot", "Graphviz"),
    ("export name-map", "a node-name map"), ("check --html -", "a web page"), ("check --junit -", "XML")])
def test_our_own_other_output_is_refused_by_its_name(command, name):
    assert_refused(on(fabricmap(*command.split(), "--from", TOPOLOGIES / "ring.topo").out, "links"), name)


@pytest.mark.parametrize("codes, label", [("2,6", "4x(speed 0x6)"), ("2,768", "4x(ext speed 0x3)"),
                                          ("32,2048", "(width 0x20)NDR")])
def test_a_rate_without_a_name_survives_a_snapshot(codes, label):
    text = DB_CSV.replace(",2,2048,", f",{codes},").replace(",2,2052,", f",{codes},")
    links = on(on(text, "snapshot").out, "links", "--json").json["links"]
    assert label in [f"{link['width']}{link['speed']}" for link in links]
