"""The site file: how it is read, which commands obey it, and what the command line overrules."""
import pytest
from harness import TOPOLOGIES, Sim, fabricmap
from hosts import EDR, findings, run_local, seen_at
from verdicts import codes, message

LEAF_SPINE = TOPOLOGIES / "leaf-spine.topo"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """In now.json, node07 runs a stray SM of a higher priority than sm02, and leaf02 has counted errors."""
    folder = tmp_path_factory.mktemp("saved")
    with Sim(LEAF_SPINE, "--sm", "sm01:10", "--sm", "sm02:5") as sim:
        sim.fabricmap("snapshot", folder / "good.json")
        sim.control("start-sm", "node07:7")
        sim.control("set-counter", "leaf02", 21, "SymbolErrorCounter=500")
        sim.fabricmap("snapshot", folder / "now.json")
    return folder


@pytest.fixture
def site(tmp_path):
    return tmp_path / "site.conf"


@pytest.fixture
def under(saved, site):
    def run(text, *args, fabric="now.json"):
        site.write_text(text)
        return fabricmap(*args, "--from", saved / fabric, "--site", site)
    return run


def test_check_obeys_and_says_so(under, site):
    text = "expect = 4xHDR\nallow-sm = sm01\nallow-sm = sm02\nthresholds = limits\nexpect-ports = 8\nroutes = no\n"
    (site.parent / "limits").write_text("SymbolErrorCounter=500\n")
    result = under(text, "check", "--json")
    assert codes(result) == ["sm-unexpected"]
    assert result.json["site"] == {"file": str(site), "settings": ["expect", "allow-sm", "thresholds"]}
    said = f"Settings from {site}: expect, allow-sm, thresholds.\n"
    for flags in [], ["--nagios"]:
        result = under(text, "check", *flags)
        assert result.out.endswith(said) and result.err == ""
    assert under(text, "check", "--hosts").err.endswith(said)


def test_the_exporter_obeys_and_says_so(under, site):
    text = "expect = node03=4xNDR\nallow-sm = sm*\nignore = link-errors\n"
    result = under(text, "counters", "--prometheus")
    assert f"# Settings from {site}: expect, allow-sm, ignore.\n" in result.out and result.err == ""
    assert sorted(line for line in result.out.splitlines() if line.startswith("fabricmap_findings")) == [
        'fabricmap_findings{code="link-degraded",severity="error"} 1',
        'fabricmap_findings{code="sm-unexpected",severity="error"} 1']
    assert result.out.count("\nfabricmap_link_degraded{") == 1
    assert (under(text, "counters").status, under(text, "counters").err) == (0, "")
    assert under("", "counters", "--expect", "4x").status == 2


def test_local_obeys_and_says_so(site, tmp_path):
    def local(*args):
        return run_local(tmp_path, {}, EDR | {"node_desc": "stor1 mlx5_1"}, args=["--json", "--site", site, *args])

    site.write_text("expect = 4xHDR\nexpect = stor*=4xEDR\nexpect-ports = 3\nplan = only-on-the-admin-host.csv\n")
    assert findings(local()) == [("port-missing", "error", [])]
    assert local().json["site"]["settings"] == ["expect", "expect-ports"]
    assert findings(local("mlx5_0")) == findings(local("--expect-ports", 2)) == []


def test_every_command_that_reads_a_fabric_takes_the_name_map(under, site):
    (site.parent / "names").write_text('0x0002c90300a00040 "row2-leaf"\n')
    result = under("node-name-map = names\nexpect = 4x\n", "links", "--csv")
    assert "row2-leaf" in result.out and result.err == f"fabricmap links: Settings from {site}: node-name-map.\n"


def test_the_classic_commands_take_nothing(site):
    site.write_text("nonsense\n")
    assert fabricmap("ibhosts", LEAF_SPINE, env={"FABRICMAP_SITE": site}).status == 0


def test_which_file_is_read(saved, site):
    def settings(*args, variable):
        return fabricmap("sm", "--json", "--from", saved / "now.json", *args,
                         env={"FABRICMAP_SITE": variable}).json["site"]

    site.write_text("allow-sm = sm01\n")
    assert settings(variable=site)["settings"] == ["allow-sm"]
    assert settings("--site", "/dev/null", variable=site)["settings"] == []
    assert settings(variable="") is None
    assert fabricmap("sm", "--site", site.parent / "absent").status == 2


def test_the_usual_file_need_not_exist_but_must_be_readable(saved, tmp_path):
    def sm():
        return fabricmap("sm", "--from", saved / "now.json", env=seen_at(tmp_path) | {"FABRICMAP_SITE": None})

    assert sm().status == 0
    usual = tmp_path / "etc/fabricmap/site.conf"
    usual.parent.mkdir(parents=True)
    usual.symlink_to("shared.conf")
    assert sm().status == 2
    usual.write_text("allow-sm = sm01\n")
    assert sm().out.endswith("Settings from /etc/fabricmap/site.conf: allow-sm.\n")
    usual.chmod(0)
    assert sm().status == 2


@pytest.mark.parametrize("text, typed, expected", [
    ("allow-sm = sm*,node07", "--allow-sm sm*", ["link-errors", "sm-unexpected"]),
    ("expect-master = sm02", "--expect-master sm01", ["link-errors"]),
    ("expect = node03=4xNDR", "--expect 4xHDR", ["link-errors"]),
    ("expect = node03=4xNDR", "--expect node03=4xHDR", ["link-errors"]),
    ("expect = node03=4xNDR", "--expect node04=4xHDR", ["link-degraded", "link-errors"]),
    ("ignore = link-errors\nallow-sm = sm*", "--ignore sm-unexpected", [])])
def test_the_command_line_wins(under, text, typed, expected):
    assert sorted(codes(under(text, "check", "--json", *typed.split()))) == expected


def test_the_baseline_yields_to_an_interval(site, saved):
    site.write_text("baseline = absent.json\nCa = ibsim0\n")
    with Sim(LEAF_SPINE) as sim:
        assert f"{site}:1: " in sim.fabricmap("check", "--site", site).err
        result = sim.fabricmap("check", "--site", site, "--interval", "0.01", "--json")
    assert (result.status, result.json["site"]["settings"]) == (0, ["Ca"])


def test_a_baseline_hides_old_errors(under, saved):
    assert codes(under(f"baseline = {saved}/now.json", "check", "--json")) == []
    assert codes(under(f"baseline = {saved}/good.json", "check", "--json")) == ["link-errors"]


def test_nodes_that_have_gone_do_not_stop_the_check(under):
    assert sorted(codes(under("expect = stor*=2xNDR", "check", "--json"))) == ["link-errors", "node-absent"]


@pytest.mark.parametrize("line", [
    "ignore=link-errors:leaf02", "--ignore 'link-errors:leaf02 port 21'  # known", '\tIgnore = "link-*"\r',
    "\ufeff# a comment\n\nignore link-errors # known", "ignore = link-errors:a#1,leaf02", "--ignore=link-errors",
    "ignore\xa0=\xa0link-errors"])
def test_ways_to_write_a_line(under, line):
    assert under(line, "check", "--json").json["silenced"] == 1


@pytest.mark.parametrize("line, cause", [
    ("expct = 4xHDR", "no setting 'expct'"), ("m_key = 0x1234", "no setting 'm_key'"), ("[check]", "'[check]'"),
    ("expect = fast", "cannot expect 'fast'"), ("expect-ports = all", "cannot expect 'all'"),
    ("ignore = link-eror", "'link-eror'"), ("plan =", "needs a value"), ("routes = maybe", "yes or no"),
    ("timeout = 1s", "not a number"), ("ignore = 'link-errors", "quotes"),
    ("expect-master = sm02", "already set at line 2")])
def test_a_mistake_is_an_error_with_its_line(under, site, line, cause):
    result = under(f"# ours\nexpect-master = sm01\n{line}\n", "sm")
    assert (result.status, result.out) == (2, "") and result.err.startswith(f"fabricmap sm: {site}:3: ")
    assert cause in result.err and "1234" not in result.err.replace(str(site), "")


def test_a_stray_sm_is_not_the_one_that_should_be_master(under):
    def roles(result):
        return [(sm["host"], sm["unexpected"], sm["preferred"], sm["successor"]) for sm in result.json["sms"]]

    result = under("expect-master = sm01\nallow-sm = sm02", "sm", "--json")
    assert (result.status, codes(result)) == (1, ["sm-unexpected"])
    assert message(result, "sm-unexpected").startswith("node07 mlx5_0 (priority 7) runs a subnet manager")
    assert roles(result) == [("sm01", False, True, False), ("node07", True, False, True), ("sm02", False, False, False)]

    result = under("allow-sm = sm02", "sm", "--json")
    assert codes(result) == ["sm-unexpected", "sm-unexpected"]
    assert roles(result) == [("sm01", True, False, False), ("node07", True, False, True), ("sm02", False, True, False)]
    assert under("allow-sm = sm02\nignore = sm-unexpected", "sm").status == 0


def test_diff_tells_of_a_standby_that_comes_or_goes(saved):
    def changes(before, after):
        result = fabricmap("diff", "--json", "--only", "sm-*", saved / before, saved / after)
        return [(finding["code"], finding["message"]) for finding in result.json["findings"]]

    assert changes("good.json", "now.json") == \
        [("sm-added", "node07 mlx5_0 now runs a subnet manager (standby, priority 7)")]
    assert changes("now.json", "good.json") == \
        [("sm-lost", "node07 mlx5_0 no longer runs a subnet manager (standby, priority 7)")]
    assert changes("now.json", "now.json") == []


def test_moving_the_master_as_the_man_page_says():
    with Sim(LEAF_SPINE, "--sm", "sm01:10", "--sm", "sm02:5") as sim:
        sim.control("stop-sm", "sm02")
        sim.control("start-sm", "sm02:15")
        assert sim.fabricmap("sm", "--expect-master", "sm02", "--allow-sm", "sm01").status == 0
