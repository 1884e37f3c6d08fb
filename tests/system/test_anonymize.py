"""snapshot --anonymize: nothing that names the site is left, and the findings stay."""
import json
import re
import stat
from pathlib import Path

import pytest

import test_directors
from harness import TOPOLOGIES, Sim, fabricmap
from physical import NDR, plant
from test_planes import lacking
from topologies import rail_pod, topology

DATA = Path(__file__).with_name("data")
EVERY_RULE = "--routes", "--phy", "--firmware", "--partitions"
GID_PREFIX, PKEY = "fd12345678abcdef", "5a7c"


def anonymize(source, folder, *options):
    result = fabricmap("snapshot", "--from", source, "--anonymize", "--mapping", folder / "mapping.json",
                       folder / "anonymous.json", *options)
    assert result.status in (0, 1) and "depend on the real names" not in result.err, result.err
    return folder / "anonymous.json", json.loads((folder / "mapping.json").read_text())


def verdict(path, mapping=None):
    """Each finding's code, severity and places, with the original names and GUIDs."""
    back = {one["anonymous"]: one["original"] for key in ("names", "guids") for one in (mapping or {}).get(key, [])}
    back |= {chip.removesuffix("/U1"): original.removesuffix("/U1") for chip, original in back.items()}
    result = fabricmap("check", "--from", path, "--json", *EVERY_RULE)
    return result.status, len(result.json["unread"]), sorted(
        (finding["code"], finding["severity"],
         sorted(str((back.get(end["node"], end["node"]), back.get(end["guid"], end["guid"]), end["port"]))
                for end in finding["ports"] + finding.get("affects", []) if end["guid"]))
        for finding in result.json["findings"])


def anonymous_names(*names):
    text = topology(*(f"sw {port} {'sw' * name.startswith('MF0')}{port} 1" for port, name in enumerate(names, 1)),
                    names={f"{'sw' * name.startswith('MF0')}{port}": name for port, name in enumerate(names, 1)})
    result = fabricmap("snapshot", "--anonymize", "--from", "-", input=text)
    assert (result.status, result.err) == (0, "")
    return [node["name"] for node in result.json["nodes"][1:]]


def leaks(text, secrets):
    text = text.lower()
    return sorted(secret for secret in secrets if secret.lower() in text or secret.encode().hex() in text)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A snapshot of every part, with faults, gaps, a name map, a partition and a GID prefix."""
    folder = tmp_path_factory.mktemp("site")
    (folder / "partitions").write_text(f"Default=0x7fff : ALL=full ;\ntenant=0x{PKEY} : ALL=full ;\n")
    (folder / "names").write_text('0x0002c90300a00040 "Wolfsburg hall 7"\n')
    with Sim(NDR, "--sm-set", f"subnet_prefix=0x{GID_PREFIX}",
             "--sm-set", f"partition_config_file={folder}/partitions") as sim:
        plant(sim, """
            unplug leaf03 23
            cut leaf04 21
            set-counter leaf02 21 SymbolErrorCounter=5000
            set-light leaf01 21 rx=-14
            set-device leaf01 psu2=dead fan1=0
            set-device node02 firmware=28.30.1000""")
        sim.control("console", 'Error "node05" 100 18')
        command = "snapshot", "--routes", "--phy", "--node-name-map", folder / "names"
        saved = sim.fabricmap(*command, folder / "real.json")
        assert saved.status == 1, saved.err
        live = sim.fabricmap(*command, "--anonymize")
    (folder / "live.json").write_text(live.out)
    return folder


def secrets_of(path):
    snapshot = json.loads(path.read_text())
    names = {node[key] for node in snapshot["nodes"] for key in ("name", "description")}
    guids = {guid[2:] for node in snapshot["nodes"]
             for guid in [node["system_guid"], *(one.get("guid") for one in [node, *node["ports"]])] if guid}
    shown = fabricmap("phy", "--from", path, "--json").out + fabricmap("switches", "--from", path, "--json").out
    serials = set(re.findall(r'"serial": "([^"]+)"', shown))
    assert len(names) == 21 and len(guids) > 30 and len(serials) > 40
    return names | {name.split()[0] for name in names} | guids | serials | {GID_PREFIX}


def test_no_name_guid_or_serial_is_left_as_text_or_as_hexadecimal(site, tmp_path):
    secrets = secrets_of(site / "real.json")
    assert leaks((site / "real.json").read_text(), secrets) == sorted(secrets)
    for path in anonymize(site / "real.json", tmp_path)[0], site / "live.json":
        assert json.loads(path.read_text())["gaps"]
        assert leaks(path.read_text(), secrets) == []


def test_partitions_are_renumbered_and_keep_their_members(site, tmp_path):
    def pkeys(path):
        return {key for table in re.findall(r'"0x010016": "(\w+)"', path.read_text())
                for key in re.findall("....", table)}
    assert pkeys(site / "real.json") == {"0000", "ffff", f"{0x8000 | int(PKEY, 16):x}"}
    assert pkeys(anonymize(site / "real.json", tmp_path)[0]) == {"0000", "ffff", "8001"}


def test_the_findings_and_every_attribute_stay(site, tmp_path):
    path, mapping = anonymize(site / "real.json", tmp_path)
    real = verdict(site / "real.json")
    planted = {"link-errors", "optics-power", "psu-failed", "fan-failed", "mixed-firmware"}
    assert planted <= {code for code, *_ in real[2]}
    assert verdict(path, mapping) == real
    keys = [re.findall(r'"0x\w{6}(?::0x\w{8})?":', one.read_text()) for one in (site / "real.json", path)]
    assert keys[0] == keys[1]
    assert fabricmap("snapshot", "--from", path).out == path.read_text()


def test_the_mapping_is_private_and_leads_back_to_the_serials(site, tmp_path):
    path, mapping = anonymize(site / "real.json", tmp_path)
    assert stat.S_IMODE((tmp_path / "mapping.json").stat().st_mode) == 0o600
    assert path.stat().st_mode == (site / "real.json").stat().st_mode
    back = {one["anonymous"]: one["original"] for one in mapping["serials"]}
    real, anonymous = (re.findall(r'"serial": "([^"]+)"', fabricmap("switches", "--json", "--from", one).out)
                       for one in (site / "real.json", path))
    assert sorted(map(back.get, anonymous)) == sorted(real) != []


def test_padding_addresses_and_unknown_attributes_are_not_passed_on(site, tmp_path):
    secret = b"Zurich".hex()
    snapshot = json.loads((site / "real.json").read_text())
    switch = next(node for node in snapshot["nodes"] if node["name"] == "leaf01")
    port = switch["ports"][0]
    for attributes, key, offsets in [
            (switch["attributes"], "0x010010", [50]), (switch["attributes"], "0x010011", [50]),
            (switch["attributes"], "0x010012", [50]), (switch["attributes"], "0x0a0017", [0x1a]),
            (port["attributes"], "0x040001", [8, 36, 48]),
            (switch["selected_attributes"], "0x0a0051:0x90200000", [0x12]),
            (switch["selected_attributes"], "0x0a0051:0x900d0000", [0x28, 0x98])]:
        for at in offsets:
            attributes[key] = attributes[key][:2 * at] + secret + attributes[key][2 * at + len(secret):]
    switch["attributes"] |= {"0x0a7777": secret, "0x010014": secret.ljust(128, "0")}
    port["attributes"]["0x010010"] = secret.ljust(128, "0")
    switch["selected_attributes"]["0x0a0051:0x90ff0000"] = secret
    switch["site"] = snapshot["site"] = snapshot["gaps"][0]["message"] = "Zurich"
    (tmp_path / "later.json").write_text(json.dumps(snapshot))
    assert fabricmap("snapshot", "--from", tmp_path / "later.json").out.count(secret) == 14
    assert leaks(anonymize(tmp_path / "later.json", tmp_path)[0].read_text(), ["Zurich"]) == []


def shifted(text):
    """Numbers that start high are lowered, and must still form the same series."""
    return re.sub(r"(leaf|spine|gpu)(\d+)", lambda name: f"{name[1]}{int(name[2]) + 94}", text)


FABRICS = {
    "a spine that is missing": lambda: rail_pod(without=lambda cable: "spine02" in cable),
    "the first spine": lambda: rail_pod(without=lambda cable: "spine01" in cable),
    "high numbers": lambda: shifted(rail_pod(without=lambda cable: re.search("spine02|gpu003 mlx5_2", cable))),
    "crossed rails": lambda: rail_pod().replace("gpu002 mlx5_1", "X").replace(
        "gpu002 mlx5_2", "gpu002 mlx5_1").replace("X", "gpu002 mlx5_2"),
    "planes": lambda: lacking(("leaf1", 73, 2)),
    "awkward": (TOPOLOGIES / "awkward.topo").read_text,
    "factory names and twins": lambda: topology(
        *(f"sw1 {n} h{n} 1" for n in range(1, 8)), guids={"h6": 16, "h7": 16},
        names={"sw1": "MF0;switch-a1b2c3:MQM8700/U1", "h1": "localhost.lyon.example mlx5_0",
               "h2": "MT2232X01234 mlx5_0", "h3": "twin mlx5_0", "h4": "twin mlx5_0", "h5": "(none) HCA-1"}),
}


@pytest.mark.parametrize("name", FABRICS)
def test_findings_that_depend_on_names_stay(name, tmp_path):
    (tmp_path / "real").write_text(FABRICS[name]())
    real = verdict(tmp_path / "real")
    assert real[2] and verdict(*anonymize(tmp_path / "real", tmp_path)) == real


@pytest.mark.parametrize("path", [DATA / "snapshot-version-1.json", *(DATA / "saved" / name for name in (
    "fabric.db_csv", "ibdiagnet-director.topo", "iblinkinfo.txt", "portinfo-timeout.log", "subnet.lst"))],
    ids=lambda path: path.name)
def test_every_saved_format_loses_its_guids(path, tmp_path):
    anonymous, mapping = anonymize(path, tmp_path)
    assert verdict(anonymous, mapping) == verdict(path)
    guids = re.findall(r'guid": "0x(\w{16})"', fabricmap("snapshot", "--from", path).out)
    assert leaks(anonymous.read_text(), guids) == []


def test_the_links_inside_a_director_are_still_no_cables(tmp_path):
    (tmp_path / "real").write_text(test_directors.topology())
    real, anonymous = (len(fabricmap("export", "plan", "--from", path).out.splitlines())
                       for path in (tmp_path / "real", anonymize(tmp_path / "real", tmp_path)[0]))
    assert real == anonymous < len(test_directors.LINKS + test_directors.HOSTS)


def test_names_keep_their_form_and_lose_their_words_and_numbers():
    assert anonymous_names(
        "lyon-gpu204 mlx5_0", "lyon-gpu204 ibp24s0f1", "lyon-gpu206 HCA-1", "ip-10-77-190-41 mlx5_0",
        "MF0;lyon:MCS8500/L16/U2", "MF0;Zürich:secret/U1", "MT4123 ConnectX6 Mellanox Technologies") == [
        "zc-za003 mlx5_0", "zc-za003 ibp24s0f1", "zc-za005 HCA-1", "zb-01-01-001-01 mlx5_0",
        "MF0;zc:MCS8500/L16/U2", "MF0;zf:zd/U1", "MT4123 ConnectX6 Mellanox Technologies"]


def test_no_stand_in_is_a_word_of_the_site():
    assert anonymous_names("za", "zb") == ["zd", "ze"]


def test_a_description_that_outgrows_its_attribute_stays_whole(site, tmp_path):
    snapshot = json.loads((site / "real.json").read_text())
    for node, end in zip(snapshot["nodes"], "ab"):
        node["name"] = "a-" * 31 + end
        node["attributes"]["0x010010"] = node["name"].encode().hex().ljust(128, "0")
    (tmp_path / "long.json").write_text(json.dumps(snapshot))
    nodes = fabricmap("snapshot", "--from", anonymize(tmp_path / "long.json", tmp_path)[0]).json["nodes"]
    assert nodes[0]["name"] == nodes[0]["description"] != nodes[1]["description"]


def test_a_finding_that_is_lost_is_told():
    text = topology("sw1 1 h1 1", names={"h1": "ExMellanox Technologies"})
    assert "the factory-name findings depend on the real names" in fabricmap(
        "snapshot", "--anonymize", "--from", "-", input=text).err


@pytest.mark.parametrize("options, words", [
    ("--anonymize real.json", "would destroy a snapshot"),
    ("--anonymize --mapping real.json new.json", "would destroy a snapshot"),
    ("--anonymize --mapping new.json new.json", "are one file"),
    ("--anonymize --mapping -", "cannot go to standard output"),
    ("--anonymize --mapping /dev/stdout", "cannot go to standard output"),
    ("--mapping new.json", "needs --anonymize")])
def test_the_real_names_are_neither_lost_nor_mixed_in(options, words, tmp_path):
    real = (DATA / "snapshot-version-1.json").read_text()
    (tmp_path / "real.json").write_text(real)
    result = fabricmap("snapshot", "--from", "real.json", *options.split(), cwd=tmp_path)
    assert (result.status, result.out) == (2, "") and words in result.err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("real.json", real)]


def test_an_anonymous_snapshot_may_be_replaced(tmp_path):
    first = anonymize(TOPOLOGIES / "ring.topo", tmp_path)[0].read_text()
    assert anonymize(TOPOLOGIES / "leaf-spine.topo", tmp_path)[0].read_text() != first
