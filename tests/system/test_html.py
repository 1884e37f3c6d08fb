"""The --html page, opened from a file in headless Chromium."""
import re

import pytest
from browser import PHONE, Browser
from harness import TOPOLOGIES, Sim, eventually, fabricmap, fattree
from selenium.webdriver import Keys

LEAF_SPINE = TOPOLOGIES / "leaf-spine.topo"
HOSTILE = "</script><!--<img src=x onerror=document.title='owned'>&amp;"
AWKWARD = TOPOLOGIES / "awkward.topo"


@pytest.fixture(scope="module")
def browser():
    with Browser() as running:
        yield running


@pytest.fixture
def show(browser):
    yield browser.show
    assert browser.driver.get_log("browser") == []  # no script error, and nothing that the policy blocked


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    """The page and the findings for a slow uplink of a hostile leaf, and a failing host cable."""
    path = tmp_path_factory.mktemp("html") / "faulty.html"
    topology = re.sub(r'(?m)^(\[\d+\]\t"(spine01"\[1|leaf01"\[21)\].*)4xHDR', r"\g<1>1xHDR",
                      LEAF_SPINE.read_text())
    with Sim(topology.replace('# "leaf01"', f'# "{HOSTILE}"')) as sim:
        sim.control("set-counter", "leaf03", "2", "SymbolErrorCounter=5000")
        result = sim.fabricmap("check", "--json", "--html", path)
    assert result.status == 1
    return path, result.json["findings"]


def page_for(tmp_path, topology):
    fabricmap("check", "--from", "-", "--html", tmp_path / "page.html", input=topology)
    return tmp_path / "page.html"


def test_the_findings_are_listed_and_their_places_marked(show, faulty):
    path, findings = faulty
    page = show(path)
    assert page.texts("#findings .code") == [finding["code"] for finding in findings]
    assert page.all("header.error") and "error" in page.texts("h1")[0]
    marked = page.texts(".node:has(.box.error, .box.warning) > title")
    assert sorted(marked) == [HOSTILE, "leaf03", "spine01"]
    assert len(page.all(".fault")) == len(page.all(".hosts.error, .hosts.warning")) == 1


def test_a_hostile_name_stays_text(show, faulty):
    page = show(faulty[0])
    page.type("#search", "onerror")
    assert page.texts("#inspector h2") == [HOSTILE]
    assert f"{HOSTILE} port 21" in page.texts("#findings .link")
    assert not page.all("img") and "owned" not in page.driver.title


def test_the_policy_blocks_what_the_page_did_not_bring(show, faulty):
    page = show(faulty[0])
    blocked = page.driver.execute_async_script("""
        addEventListener("securitypolicyviolation", event => arguments[0](event.violatedDirective));
        new Image().src = "absent.png";""")
    assert blocked == "img-src" and page.driver.get_log("browser")


def test_findings_sort_both_ways_and_filter(show, faulty):
    path, findings = faulty
    page = show(path)
    codes = sorted(finding["code"] for finding in findings)
    page.click("#findings th", "Code")
    assert page.texts("#findings .code") == codes
    page.click("#findings th", "Code")
    assert page.texts("#findings .code") == codes[::-1] != codes
    page.type("#filter", "LEAF03")
    assert page.texts("#findings .code") == ["link-errors"]


@pytest.mark.parametrize("query, title", [
    ("NODE01", "node01 mlx5_0"), ("0x0002c90300100091", "node01 mlx5_0"), ("lid 9", "node01 mlx5_0"),
    ("spine", "2 matches"), ("nothing", "0 matches")])
def test_search_finds_nodes(show, faulty, query, title):
    page = show(faulty[0])
    page.type("#search", query)
    assert page.texts("#inspector h2") == [title]
    assert len(page.all("rect.chosen" if "matches" in title else "circle.chosen")) == (
        int(title[0]) if "matches" in title else 1)


def test_a_click_shows_the_ports_of_a_switch_and_follows_a_cable(show, faulty):
    page = show(faulty[0])
    page.click(".box", "leaf02")
    assert len(page.all(".front button")) == 40
    assert page.texts("#ports tbody tr:first-child td") == ["1", "node04 mlx5_0", "4xHDR", "Active"]
    page.click("#ports .link", "spine02 port 3")
    assert page.texts("#inspector h2") == ["spine02"]
    assert page.texts("#ports .current .link") == ["3", "leaf02 port 23"]


def test_a_click_on_a_finding_shows_both_ends(show, faulty):
    page = show(faulty[0])
    page.click("#findings .code", "link-errors")
    assert sorted(page.texts("#inspector .link")) == ["leaf03 port 2", "node08 mlx5_0"]
    assert len(page.all(".chosen")) == 2
    assert page.texts("#findings [aria-current] .code") == ["link-errors"]


def test_a_large_fabric_is_drawn_in_pods_and_zooms_to_names(show, tmp_path):
    page = show(page_for(tmp_path, fattree(32, 12)))
    assert page.all("header.pass")
    assert [len(page.texts(f".box.tier{tier}")) for tier in (1, 2, 3)] == [192, 192, 128]
    assert len(page.all(".panel")) == 1 + 12
    assert "leaf11-15" not in page.texts(".box")
    while page.all("#larger:enabled"):
        page.all("#larger")[0].click()
    assert "leaf11-15" in page.texts(".box")


@pytest.mark.parametrize("name, boxes", [("ring", 5), ("back-to-back", 2)])
def test_fabrics_that_are_no_trees_are_drawn(show, tmp_path, name, boxes):
    page = show(page_for(tmp_path, (TOPOLOGIES / f"{name}.topo").read_text()))
    assert len(page.all(".box")) == boxes
    assert page.all(".links path")


def test_diff_shows_a_lost_host_and_an_incomplete_result(show, tmp_path):
    with Sim(LEAF_SPINE) as sim:
        sim.control("unplug", "node01")
        sim.control("unplug", "leaf04", 21)
        sim.control("silent", "node12")
        sim.fabricmap("diff", LEAF_SPINE, "--html", tmp_path / "diff.html")
    page = show(tmp_path / "diff.html")
    assert "node01 mlx5_0" in page.texts(".box.absent")
    assert "incomplete" in page.texts("h1")[0]
    assert "no answer" in page.texts("#limits .warning")[0]
    assert page.facts("#about")["Baseline"] == str(LEAF_SPINE)
    assert page.facts("#about")["Source"] == "the live fabric"
    assert page.lines(".missing") == 2 and len(page.all("path.hollow.error")) == 3
    page.type("#search", "leaf04")
    assert "3 | a node that does not answer | 4xHDR | Active" in page.rows("#ports")
    assert "21 | no link; should lead to spine01 port 7 |  | Polling" in page.rows("#ports")


def test_check_draws_the_cables_that_are_gone(show, tmp_path):
    with Sim(fattree(8, 2)) as sim:
        sim.fabricmap("snapshot", tmp_path / "baseline")
        (tmp_path / "plan").write_text(sim.fabricmap("export", "plan").out)
        sim.control("unplug", "leaf01-02", 6)
        sim.control("unplug", "leaf00-03", 3)
        for name, options in [("alone", []), ("baseline", ["--baseline", "baseline"]),
                              ("plan", ["--plan", "plan", "--only", "cable-missing"])]:
            sim.fabricmap("check", *options, "--html", f"{name}.html", cwd=tmp_path)
    for name in "alone", "baseline", "plan":
        page = show(tmp_path / f"{name}.html")
        assert page.lines(".missing") == 2 and page.texts(".box.absent") == ["node0001 mlx5_6"], name
        page.search("spine01-01")
        assert "3 | no link; should lead to leaf01-02 port 6 |  | Polling" in page.rows("#ports")
        page.search("node0001")
        assert page.texts("#inspector hgroup p") == ["host with 7 of 8 adapters"]
        assert page.texts("#ports .error td:nth-child(2)") == ["no link; should lead to leaf00-03 port 3"]


def test_down_ports_are_joined_only_if_they_are_the_ends_of_one_cable(show, tmp_path):
    with Sim(LEAF_SPINE) as sim:
        sim.control("unplug", "node01")
        sim.control("unplug", "node05")
        sim.fabricmap("check", "--html", tmp_path / "hosts.html")
        sim.control("cut", "leaf04", 21)
        sim.fabricmap("check", "--phy", "--html", tmp_path / "cable.html")
    page = show(tmp_path / "hosts.html")
    assert len(page.all("path.hollow")) == 2 and page.lines(".missing") == 0
    assert show(tmp_path / "cable.html").lines(".missing") == 1


def test_cabling_shows_a_planned_host_that_is_absent(show, tmp_path):
    plan = tmp_path / "plan.csv"
    plan.write_text("A-Node,A-Port,Z-Node,Z-Port\nleaf01,1,node01,1\nleaf01,9,node99,1\n")
    fabricmap("cabling", "--plan", plan, "--from", LEAF_SPINE, "--html", tmp_path / "plan.html")
    page = show(tmp_path / "plan.html")
    page.type("#search", "node99")
    assert page.texts("#inspector .note .code") == ["1. cable-missing"]
    assert len(page.all(".box.absent")) == page.lines(".missing") == 1


def test_a_verdict_without_a_fabric_has_no_map(show, tmp_path):
    plan = tmp_path / "plan.csv"
    plan.write_text("A-Node,A-Port,Z-Node,Z-Port\nleaf01,1,node01,1\n")
    fabricmap("cabling", "--plan", plan, "--lint", "--html", tmp_path / "plan.html")
    page = show(tmp_path / "plan.html")
    assert page.all("header.pass") and not page.all("#map")[0].is_displayed()


@pytest.fixture(scope="module")
def unplanned(tmp_path_factory):
    """A cabling report on 128 hosts, with a finding for all but one of the cables."""
    folder = tmp_path_factory.mktemp("unplanned")
    (folder / "tree.topo").write_text(fattree(8, 8))
    plan = fabricmap("export", "plan", "--from", folder / "tree.topo").out
    (folder / "row7.csv").write_text("".join(plan.splitlines(True)[:2]))
    command = ["cabling", "--plan", "row7.csv", "--from", "tree.topo"]
    findings = fabricmap(*command, "--json", "--html", "page.html", cwd=folder).json["findings"]
    assert len(findings) > 300
    return folder / "page.html", findings, fabricmap(*command, cwd=folder).out.splitlines()[0]


def squeezed(text):
    return "".join(text.split())


def test_every_finding_is_printed_with_what_the_report_is_about(show, unplanned):
    path, findings, summary = unplanned
    printed = squeezed(show(path).printed())
    assert [finding for finding in findings if squeezed(finding["message"] + finding["advice"]) not in printed] == []
    assert "Plan:row7.csv" in printed.partition("Sign-off")[2]
    for part in [summary, "Source: tree.topo", "Plan: row7.csv", f"Findings: {len(findings)}", "Done by", "Signature"]:
        assert squeezed(part) in printed
    assert re.search(r"Reportmade:[-\d:]{18}UTC", printed)


def test_a_filtered_list_is_printed_as_such_with_all_its_places(show, tmp_path):
    fabricmap("check", "--from", LEAF_SPINE, "--expect", "NDR", "--html", tmp_path / "page.html")
    printed = show(tmp_path / "page.html", "#filter=degraded").printed()
    assert 'Findings: 1 of 1, filtered by "degraded"' in printed and "Not checked" in printed
    assert "Expected rate: NDR" in printed
    places = printed.partition("Where:")[2].partition("Not checked")[0]
    assert places.count(" to ") == len(fabricmap("links", "--json", "--from", LEAF_SPINE).json["links"])


def test_a_phone_shows_whole_findings_and_results_without_scrolling(show, unplanned):
    page = show(unplanned[0], size=PHONE)
    assert page.value("document.documentElement.scrollWidth") == PHONE[0]
    assert page.value("[...document.querySelectorAll('#findings .scroll, #findings td')]"
                      ".every(part => part.scrollWidth <= part.clientWidth)")
    assert page.can_see("#findings .what") and page.can_see("#findings .where a")
    page.type("#search", "leaf")
    assert page.can_see("#inspector li")
    page.all("#inspector li a")[-1].click()
    assert page.can_see("#inspector h2") and page.can_see("rect.chosen") and page.can_see("#larger")
    page.all("#close")[0].click()
    page.all("#close")[0].click()
    assert not page.can_see("#inspector h2")


def test_back_forward_and_reload_keep_the_view(show, faulty):
    page = show(faulty[0])

    def view():
        return (page.value("document.getElementById('filter').value"), page.texts("#findings .code"),
                page.texts("#findings [aria-current] .code"), page.texts("#inspector :is(h2, h3)"))

    views = [view()]
    for step in [lambda: page.type("#filter", "leaf03 errors"), lambda: page.click("#findings .code", "link-errors"),
                 lambda: page.click("#inspector .link", "leaf03 port 2"), lambda: page.type("#search", "spine")]:
        step()
        views.append(view())
    assert [each[3] for each in views[2:]] == [["link-errors"], ["leaf03", "Port 2"], ["2 matches"]]
    for earlier in reversed(views[:-1]):
        page.driver.back()
        eventually(lambda: view() == earlier)
    for later in views[1:]:
        page.driver.forward()
        eventually(lambda: view() == later)
        page.driver.refresh()
        eventually(lambda: view() == later)


def test_a_link_opens_its_port_or_its_row(show, faulty, unplanned):
    page = show(faulty[0])
    addresses = dict(page.each("#findings .where a", "link => [link.textContent, link.hash]"))
    page = show(faulty[0], addresses["leaf03 port 2"])
    assert page.can_see("#inspector h2") and page.can_see("#link h3")
    assert page.texts("#inspector :is(h2, h3), .tag") == ["leaf03", "Port 2", "leaf03 port 2"]
    page = show(unplanned[0], "#finding=333")
    assert page.texts("[aria-current] .number") == ["333"] and page.can_see("[aria-current]")
    assert show(faulty[0], "#finding=99&node=nobody&port=x").texts("#inspector h2")[0].endswith("to look at")


def test_the_keyboard_reaches_search_and_moves_through_results(show, unplanned):
    page = show(unplanned[0])
    page.press(Keys.TAB, "core", Keys.DOWN, Keys.DOWN, Keys.DOWN, Keys.UP)
    second = page.texts("#inspector li a")[1]
    page.press(Keys.ENTER)
    assert page.texts("#inspector h2") == [second]
    page.press(Keys.TAB * 2, Keys.DOWN, Keys.ENTER)  # past its findings, to its ports
    assert page.texts("#link h3") == ["Port 2"]
    page.press("/", "spine", Keys.ENTER)
    assert page.texts("#inspector h2")[0].startswith("spine")


def test_the_keyboard_moves_through_all_rows(show, unplanned):
    path, findings, _ = unplanned
    page = show(path)
    page.press(Keys.TAB * 3)
    assert page.value("document.activeElement.id") == "filter"
    page.press(Keys.DOWN * 3)
    assert page.texts("[aria-current] .number") == ["3"]
    page.press(Keys.END)
    assert page.texts("[aria-current] .number") == [str(len(findings))] and page.can_see("[aria-current]")
    page.press(Keys.ENTER)
    assert page.can_see(".chosen")
    page.press(Keys.ESCAPE, Keys.UP)
    assert page.texts("[aria-current] .number") == [str(len(findings) - 1)]


def test_a_list_grows_as_it_is_scrolled(show, unplanned):
    page = show(unplanned[0])
    count = int(page.texts("#inspector h2")[0].split()[0])
    assert len(page.all("#inspector li")) < count
    page.value("document.querySelector('#inspector li:last-child').scrollIntoView()")
    eventually(lambda: len(page.texts("#inspector li")) == count)


def test_the_filter_takes_several_words_of_any_visible_text(show, faulty):
    page = show(faulty[0])
    for text, codes in [("note", ["sm-no-standby"]), ("PRIORITY second", ["sm-no-standby"]), ("leaf03 spine01", []),
                        ('"spine01 port 1"', ["link-degraded"]), ('"port spine01"', [])]:
        page.type("#filter", text)
        assert page.texts("#findings .code") == codes, text


def test_search_takes_addresses_as_tools_print_them(show, tmp_path):
    page = show(page_for(tmp_path, AWKWARD.read_text().replace("lid 12 lmc 0", "lid 128 lmc 2")
                         .replace("narrow mlx5_0", "gpu011 mlx5_0").replace("lid 11 lmc", "lid 99 lmc")
                         .replace("lid 10 lmc", "lid 11 lmc")))
    for query in ["0x2c90300f000b1", "0002:c903:00f0:00b1", "00:02:c9:03:00:f0:00:b1", "R-0002C90300F000B0",
                  "fe80::2:c903:f0:b1", "fe80:0000:0000:0000:0002:c903:00f0:00b1", "0xfe800000000000000002c90300f000b1",
                  "00:00:10:49:fe:80:00:00:00:00:00:00:00:02:c9:03:00:f0:00:b1", "f000b1", "128", "131", "0x82"]:
        assert page.search(query) == "gateway", query
    assert page.search("132") == "0 matches"
    page.search("11")
    assert page.texts("#inspector li a")[0] == "gpu011 mlx5_0" and page.texts("#inspector .aside")[1] == "LID 11"
    page.search("connectx6")
    assert [text[-4:] for text in page.texts("#inspector li a")] == ["070]", "080]"]


def test_a_host_shows_all_its_adapters(show, unplanned):
    page = show(unplanned[0])
    ends = [sorted(link["ports"], key=lambda end: end["node"], reverse=True) for link in
            fabricmap("links", "--json", "--from", unplanned[0].parent / "tree.topo", "node0001").json["links"]]
    rows = sorted(f"{host['node'].split()[1]} | {leaf['node']} port {leaf['port']} | 4xHDR | " for host, leaf in ends)
    assert page.search("node0001") == "node0001" and page.rows("#ports") == rows
    assert len(page.all("circle.chosen")) == len(rows) == 8
    page.click("#ports .link", "mlx5_3")
    assert page.rows("#ports") == rows and page.texts("#ports .current .link")[0] == "mlx5_3"


def test_an_adapters_healthy_link_is_not_marked_for_its_other_port(show, tmp_path):
    text = re.sub(r"(?m)^(\[2\].*storage.*|\[2\].*Old switch.*)4xQDR", r"\g<1>1xSDR",
                  AWKWARD.read_text().replace("4xFDR10", "4xFDR"))
    fabricmap("check", "--from", "-", "--only", "*:storage", "--html", tmp_path / "page.html", input=text)
    page = show(tmp_path / "page.html")
    assert page.texts(".node:has(.hosts.error) > title") == ["Old switch # 3"]
    page.search("storage")
    assert page.texts("#ports .error td:first-child") == ["2"]


def test_zoom_keeps_the_selection_in_view(show, unplanned):
    page = show(unplanned[0], size=(1000, 500))
    page.type("#search", "leaf07-03\n")
    while page.all("#larger:enabled"):
        page.all("#larger")[0].click()
        assert page.can_see("rect.chosen")


def test_a_fault_that_is_everywhere_leaves_the_map_readable(show, tmp_path):
    fabricmap("check", "--from", "-", "--expect", "NDR", "--html", tmp_path / "page.html", input=fattree(16, 6))
    page = show(tmp_path / "page.html")
    assert page.all(".box.error.faint") and page.can_see("#legend-faint")
    assert page.all("#map .error:not(.faint), .fault.far") == []


def test_a_link_shows_the_physical_layer_of_both_ends(show, tmp_path):
    with Sim(LEAF_SPINE) as sim:
        sim.control("set-cable", "leaf01", 21, "type=optical")
        sim.control("set-light", "leaf01", 21, "lane=1", "rx=-20")
        sim.fabricmap("snapshot", "--phy", tmp_path / "phy.json")
    fabricmap("check", "--from", tmp_path / "phy.json", "--html", tmp_path / "page.html")
    serials = [port["module"]["serial"] for port in
               fabricmap("phy", "--json", "--from", tmp_path / "phy.json", "leaf01", 21).json["ports"]]
    page = show(tmp_path / "page.html")
    page.search("leaf01")
    page.click(".front button", "21")
    assert page.texts("#physical thead th") == ["", "leaf01 port 21", "spine01 port 1"]
    assert " | ".join(["Serial", *serials]) in page.rows("#physical")
    [weak] = page.texts("#physical .error")
    assert "-20.0!" in weak
