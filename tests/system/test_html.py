"""The --html page, opened from a file in headless Chromium."""
import os
import re
import shutil

import pytest
from harness import TOPOLOGIES, Sim, eventually, fabricmap, fattree
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

LEAF_SPINE = TOPOLOGIES / "leaf-spine.topo"
HOSTILE = "</script><!--<img src=x onerror=document.title='owned'>&amp;"
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--window-size=1400,1000"]


class Page:
    def __init__(self, driver):
        self.driver = driver

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector)

    def click(self, selector, text):
        self.all(selector)[self.texts(selector).index(text)].click()

    def type(self, selector, text):
        [field] = self.all(selector)
        field.clear()
        field.send_keys(text)


@pytest.fixture(scope="module")
def driver():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as chrome:
        yield chrome


@pytest.fixture
def show(driver):
    def is_loaded(uri):
        """On a busy machine, get() can return before the page has loaded, or on another page."""
        if driver.current_url != uri:
            driver.get(uri)
        return driver.execute_script(
            "return location.href == arguments[0] && document.readyState == 'complete'", uri)

    def open_page(path):
        driver.get(path.as_uri())
        eventually(lambda: is_loaded(path.as_uri()))
        return Page(driver)
    yield open_page
    assert driver.get_log("browser") == []  # no script error, and nothing that the policy blocked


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
    ("NODE01", "node01 mlx5_0"), ("0x0002c90300100091", "node01 mlx5_0"), ("9\n", "node01 mlx5_0"),
    ("spine", "2 matches"), ("nothing", "0 matches")])
def test_search_finds_nodes(show, faulty, query, title):
    page = show(faulty[0])
    page.type("#search", query)
    assert page.texts("#inspector h2") == [title]
    assert len(page.all(".chosen")) == (int(title[0]) if "matches" in title else 1)


def test_a_click_shows_the_ports_of_a_switch_and_follows_a_cable(show, faulty):
    page = show(faulty[0])
    page.click(".box", "leaf02")
    assert len(page.all(".front button")) == 40
    assert page.texts("#ports tbody tr:first-child td") == ["1", "node04 mlx5_0", "4xHDR", "Active"]
    page.click("#ports .link", "spine02 port 3")
    assert page.texts("#inspector h2") == ["spine02"]
    assert page.texts("#ports .current .link") == ["leaf02 port 23"]


def test_a_click_on_a_finding_shows_both_ends(show, faulty):
    page = show(faulty[0])
    page.click("#findings .code", "link-errors")
    assert sorted(page.texts("#inspector .link")) == ["leaf03 port 2", "node08 mlx5_0"]
    assert len(page.all(".chosen")) == 2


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
        sim.control("silent", "node12")
        sim.fabricmap("diff", LEAF_SPINE, "--html", tmp_path / "diff.html")
    page = show(tmp_path / "diff.html")
    assert "node01 mlx5_0" in page.texts(".box.absent")
    assert "incomplete" in page.texts("h1")[0]
    assert "no answer" in page.texts("#limits .warning")[0]


def test_cabling_shows_a_planned_host_that_is_absent(show, tmp_path):
    plan = tmp_path / "plan.csv"
    plan.write_text("A-Node,A-Port,Z-Node,Z-Port\nleaf01,1,node01,1\nleaf01,9,node99,1\n")
    fabricmap("cabling", "--plan", plan, "--from", LEAF_SPINE, "--html", tmp_path / "plan.html")
    page = show(tmp_path / "plan.html")
    page.type("#search", "node99")
    assert page.texts("#inspector .code") == ["cable-missing"]
    assert len(page.all(".box.absent")) == 1


def test_a_verdict_without_a_fabric_has_no_map(show, tmp_path):
    plan = tmp_path / "plan.csv"
    plan.write_text("A-Node,A-Port,Z-Node,Z-Port\nleaf01,1,node01,1\n")
    fabricmap("cabling", "--plan", plan, "--lint", "--html", tmp_path / "plan.html")
    page = show(tmp_path / "plan.html")
    assert page.all("header.pass") and not page.all("#map")[0].is_displayed()
