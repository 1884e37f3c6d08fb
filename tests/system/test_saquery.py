import re

import pytest

from compare import assert_same, debians, ours
from harness import TOPOLOGIES, Sim, fattree
from patching import assert_same_requests, complaint, counting, patched

ACTIVITY = r"ActCount.*"
ONE_RECORD = {
    "CPI": (0x01, 72), "NR": (0x11, 112), "SL2VL": (0x13, 16), "SWIR": (0x14, 24), "LFTR": (0x15, 72),
    "MFTR": (0x17, 72), "-K SMIR": (0x18, 32), "LR": (0x20, 8), "GIR": (0x30, 72), "SR": (0x31, 176),
    "-K -S": (0x31, 176), "--smkey 1 PKTR 3/1/0": (0x33, 72), "PR": (0x35, 64), "VLAR": (0x36, 72),
    "MCMR": (0x38, 56), "-g": (0x38, 56), "-m": (0x38, 56), "IIR": (0xf3, 64), "-K -I": (0xf3, 64),
    "-s": (0x12, 72),
}


@pytest.fixture(scope="module")
def sim():
    with Sim(TOPOLOGIES / "leaf-spine.topo", "--sm", "sm01:9", "--sm", "sm02:3") as sim:
        yield sim


@pytest.fixture(scope="module")
def tree():
    with Sim(fattree(8, 4)) as sim:
        yield sim


@pytest.mark.parametrize("arguments", [
    "-c", "ClassPortInfo", "9", "NR 3", "noderecord 0x9", "NR 500", "PIR 9", "PIR 3/21", "-K PIR 3/0/0",
    "SL2VL 3/1/2", "--smkey 1 PKTR 9", "PKTR 9", "VLAR 3/1/1", "LR 3", "LR 3/21", "LR 3 7", "-x 9/1 3/1",
    "LFTR 3/0", "MFTR 3/0/0", "GIR 9/0", "SWIR 3", "SMIR", "SMIR 2", "-s", "-g", "-m", "-m 0xc000", "MCMR",
    "-S", "-I", "--src-to-dst 9:12", "--src-to-dst 9:500", "-p --slid 9 --dlid 3",
    "--sgid-to-dgid fe80::2:c903:10:91-fe80::2:c903:10:c1", "-C ibsim0 -P 1 -t 500 NR 3",
    "NR 0", "NR 70000", "nobody", "--src-to-dst 9", "--src-to-dst a:b", "-L", "-O", "-O leaf01", "-U",
    "-L nobody", "-O 500",
])
def test_as_debian(sim, arguments):
    assert_same(sim, f"saquery {arguments}", mask=ACTIVITY)


@pytest.mark.parametrize("arguments", ONE_RECORD)
def test_every_field_as_debian(sim, arguments):
    attribute, size = ONE_RECORD[arguments]
    record = counting(size)
    assert assert_same(sim, f"saquery {arguments}", **patched(f"3:{attribute:x}:0={record}")).out


def test_vendor_subscription_as_debian(sim):
    record = counting(46) + "00" + counting(17)
    assert "vendor_id" in assert_same(sim, "saquery IIR", **patched(f"3:f3:0={record}")).out


@pytest.mark.parametrize("arguments", [
    "PR --slid 1 --dlid 2 --sgid ::1 --dgid ::2 -r 1 -n 3 --pkey 4 -Q 5 --sl 6 -M 0x87 -R 0x88"
    " --pkt_lifetime 0x89 -T 10 -F 11 -H 12 --service_id 13",
    "MCMR --mlid 0xc001 --gid ::1 --mgid ::2 -q 3 --pkey 4 --sl 6 -M 0x87 -R 0x88"
    " --pkt_lifetime 0x89 -T 10 -F 11 -H 12 --scope 2 -J 1 -X 0",
    "PIR 3/1/1", "SL2VL 3/1/2", "PKTR 3/1/2", "VLAR 3/1/2", "IIR fe80::1", "LR 3/1 4/2", "LFTR 3/1",
    "MFTR 3/1/2", "GIR 3/1", "--src-to-dst 1:2", "--sgid-to-dgid ::1-::2",
])
def test_asks_as_debian(sim, arguments, tmp_path):
    assert_same_requests(sim, f"saquery {arguments}", tmp_path / "log")


def test_lookups_as_debian(sim):
    """Debian's sees only the first node of the table, so that is the one to look up."""
    first = debians(sim, "saquery").out
    name, lid, guid = (re.search(rf"\t{label}\.+(.*)", first)[1]
                       for label in ("NodeDescription", "lid", "port_guid"))
    for arguments in (["-L", name], ["-l", name], ["-G", name], ["-N", name], [name], ["-O", lid],
                      ["-U", guid], ["LR", name], ["--src-to-dst", f"{name}:1"]):
        assert assert_same(sim, ["saquery", *arguments]).out
    assert set(debians(sim, "saquery -D").out.splitlines()) < set(ours(sim, "saquery -D").out.splitlines())


def test_all_104_nodes(tree):
    result = ours(tree, "saquery")
    lids = [int(lid) for lid in re.findall(r"\tlid\.+(\d+)", result.out)]
    assert (result.status, lids) == (0, list(range(1, 105)))
    assert debians(tree, "saquery").out.count("NodeRecord dump") == 1
    assert debians(tree, "saquery NR 77").out in result.out


def test_all_links(tree):
    found = {(link["FromLID"], link["FromPort"], link["ToLID"], link["ToPort"])
             for link in ours(tree, "saquery --json LR").json["records"]}
    ends = re.findall(r"(?m)^\w\w +(\d+) +(\d+) .* - \w\w +(\d+) +(\d+) ", tree.debian("ibnetdiscover", "-p").out)
    assert found == {tuple(map(int, link)) for link in ends} and len(found) == 384


@pytest.mark.parametrize("arguments, count", [("PIR", 64 + 40 * 9), ("PIR 73", 9), ("PIR /0", 40), ("-D", 64)])
def test_cut_tables_are_fetched_whole(tree, arguments, count):
    table = ours(tree, f"saquery --json {arguments}").json
    assert (table["complete"], len(table["records"])) == (True, count)


def test_many_sms_and_a_switch_with_many_links():
    """ibsim delivers 24 links in one MAD, with noise in place of the last three."""
    hosts = [f"H{n}" for n in range(1, 25)]
    topology = "".join(f'Hca 1 "{host}"\n[1] "S"[{host[1:]}]\n\n' for host in hosts)
    topology += 'Switch 24 "S"\n' + "".join(f'[{host[1:]}] "{host}"[1]\n' for host in hosts)
    with Sim(topology, *(f"--sm=H{n}:{10 - n}" for n in range(1, 7))) as sim:
        assert [link["FromPort"] for link in ours(sim, "saquery --json LR S").json["records"]] == list(range(1, 25))
        assert len(ours(sim, "saquery --json -s").json["records"]) == 6
        assert sorted(sm["Priority"] for sm in ours(sim, "saquery --json SMIR").json["records"]) == list(range(4, 10))


@pytest.mark.parametrize("arguments", ["-p", "LFTR", "GIR", "SWIR"])
def test_other_cut_tables_fail(tree, arguments):
    result = ours(tree, f"saquery {arguments}")
    assert result.status == 5 and "incomplete" in complaint(result)
    assert ours(tree, f"saquery --json {arguments}").json["complete"] is False


def test_names(sim, tmp_path):
    path = tmp_path / "map"
    path.write_text('0x2c90300a00040 "rack"\n0x2c90300a00050 "rack"\n')
    assert ours(sim, f"saquery --node-name-map {path} -L rack").out == "4\n5\n"
    assert ours(sim, f"saquery --node-name-map {path} -O 4").out == "rack\n"
    assert "several nodes" in complaint(ours(sim, f"saquery --node-name-map {path} LR rack"))


def test_keys_are_hidden(sim):
    result = ours(sim, "saquery SMIR", **patched("3:18:0=" + counting(32)))
    assert "SM_Key................<not displayed>" in result.out


@pytest.mark.parametrize("arguments, status, words", [
    ("--slid 1", 2, "does not filter a NodeRecord"), ("MCMR --dlid 1", 2, "ask for PR"),
    ("PR --sl 16", 2, "from 0 to 15"), ("PR --sgid fe80", 2, "not a GID"), ("NR 12x", 22, "neither a LID"),
    ("PIR 3/1/0/4", 2, "unexpected"), ("-c 3", 2, "unexpected"), ("PKTR 9", 5, "--smkey"),
])
def test_one_clear_line(sim, arguments, status, words):
    result = ours(sim, f"saquery {arguments}")
    assert (result.status, result.out) == (status, "")
    assert words in complaint(result)


def test_json(sim):
    def record(arguments):
        only, = ours(sim, f"saquery --json {arguments}").json["records"]
        return only

    assert record("NR leaf01").items() >= {
        "lid": 3, "node_type": "Switch", "node_guid": "0x0002c90300a00030", "NodeDescription": "leaf01"}.items()
    assert record("PIR 9")["text"]["LinkState"] == "Active"
    assert record("LFTR 3/0")["Ports"][9] == 1
    assert record("--src-to-dst 9:12")["dgid"] == "fe80::2:c903:10:c1"
