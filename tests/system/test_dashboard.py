"""The Grafana dashboard and the alert rules, evaluated by a real Prometheus.

The exporter is scraped while a simulated fabric falls ill. Prometheus gets those scrapes as if they had
been a minute apart, so that each query has its true ranges and the test need not wait for them.
"""
import json
import re
import time

import pytest

from harness import ROOT, Sim, run
from physical import HDR, plant
from scraping import get, prometheus, serving

DASHBOARD = json.loads((ROOT / "monitoring/dashboard.json").read_text())
PANELS = {panel["title"]: panel for panel in DASHBOARD["panels"] if panel["type"] != "row"}
TARGET = 'instance="head:9315",job="ib"'
VARIABLES = {"$instance": "head:9315", "$__range": "6h", "$__rate_interval": "4m"}

# What happens before each scrape.
STORY = {
    "new": "",
    "well": "",
    "warm": "set-cable leaf02 21 temperature=78",
    "ill": """unplug leaf01 1
              set-rate leaf03 21 2xHDR
              set-counter leaf02 2 SymbolErrorCounter=600 LinkDownedCounter=9 PortXmitWait=1000000
              set-counter node09 PortRcvErrors=70
              set-counter leaf04 21 PortCountersExtended.PortXmitData=300000000000
              set-counter node10 PortCountersExtended.PortXmitData=300000000000
              set-light leaf01 21 lane=1 rx=-20
              set-ber leaf01 22 raw=3e-4 effective=1e-11 symbol=1e-11 since=now
              set-device leaf02 fan3=0
              pass-time 60""",
    "split": "start-sm sm02:3 ignore_other_sm=TRUE",
    "headless": "stop-sm sm02\n stop-sm sm01\n silent node11",
    "cut off": "unplug node12",
}


def stamped(text, seconds):
    samples = re.findall(r"^(\w+)(?:\{(.*)\})? (\S+)$", text, re.MULTILINE)
    return "".join(f"{name}{{{TARGET}{labels and ','}{labels}}} {value} {seconds}\n" for name, labels, value in samples)


@pytest.fixture(scope="module")
def scrapes():
    """A time and a text for each moment."""
    texts = {}
    with Sim(HDR, "--sm", "sm01:10", "--at", "node12") as sim:
        with serving(sim, "--phy", "--phy-interval", "0.001", "--rediscover", "0.001") as server:
            for moment, actions in STORY.items():
                plant(sim, actions)
                texts[moment] = get(server.url) + "up 1\n"
    start = int(time.time()) - 60 * len(texts)
    scrapes = {moment: (start + 60 * index, text) for index, (moment, text) in enumerate(texts.items())}
    # A textfile that is no longer written, and then an exporter that is gone.
    return {**scrapes, "stale": (start + 9000, texts["well"]), "gone": (start + 9060, "up 0\n")}


class History:
    def __init__(self, ask, scrapes):
        self.ask = ask
        self.times = {moment: seconds for moment, (seconds, _) in scrapes.items()}

    def query(self, expression, moment):
        for name, value in VARIABLES.items():
            expression = expression.replace(name, value)
        return self.ask("query", query=expression, time=self.times[moment])["result"]

    def shown(self, title, moment):
        """A table's rows in its order, or a single value."""
        panel = PANELS[title]
        rows = [{**found["metric"], "Value": float(found["value"][1])}
                for found in self.query(panel["targets"][0]["expr"], moment)]
        if panel["type"] != "table":
            return rows[0]["Value"] if rows else None
        names = panel["transformations"][0]["options"]["renameByName"]
        [order] = panel["options"]["sortBy"]
        assert set(names) <= set().union(*rows), title
        rows = [{name: row.get(label) for label, name in names.items()} for row in rows]
        return [tuple(row.values())
                for row in sorted(rows, key=lambda row: row[order["displayName"]], reverse=order["desc"])]


@pytest.fixture(scope="module")
def history(scrapes, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prometheus")
    (folder / "samples").write_text("".join(stamped(text, seconds) for seconds, text in scrapes.values()) + "# EOF\n")
    result = run(["promtool", "tsdb", "create-blocks-from", "openmetrics", "samples", "data"], cwd=folder)
    assert result.status == 0, result.err
    # A series that has left a scrape must not linger.
    with prometheus(folder, {"rule_files": [str(ROOT / "monitoring/alerts.yml")]}, "--query.lookback-delta=30s") as ask:
        yield History(ask, scrapes)


def test_every_query_of_the_dashboard_gets_data_with_the_labels_that_it_shows(history):
    for title, panel in PANELS.items():
        for target in panel["targets"]:
            found = history.query(target["expr"], "ill")
            assert found, title
            assert set(re.findall(r"\{\{(\w+)", target.get("legendFormat", ""))) <= set(found[0]["metric"]), title
            # Whatever the fabric's state, no query may fail, or show another subnet's metrics.
            for moment in history.times:
                history.query(target["expr"], moment)
                assert history.query(target["expr"].replace("$instance", "other"), moment) == [], title
        assert history.shown(title, "ill") is not None
    metric, label = re.fullmatch(r"label_values\((\w+), (\w+)\)", DASHBOARD["templating"]["list"][1]["query"]).groups()
    assert [found["metric"][label] for found in history.query(metric, "cut off")] == [VARIABLES["$instance"]]


def test_the_verdict_is_green_only_while_the_fabric_is_known_to_be_well(history):
    words = PANELS["Verdict"]["fieldConfig"]["defaults"]["mappings"][0]["options"]
    for moment, text in {"well": "No problems found", "warm": "Warnings", "ill": "Errors",
                         "cut off": "Cannot read the fabric", "stale": "Metrics are stale"}.items():
        assert words[f"{history.shown('Verdict', moment):.0f}"]["text"] == text
    assert history.shown("Verdict", "gone") is None
    assert [history.shown("Masters", moment) for moment in ("well", "split", "headless", "cut off")] == [1, 2, 0, None]


def test_the_tables_begin_with_what_was_planted(history):
    for title, first in {
        "Down": ("leaf01", "1", "node01 mlx5_0", "1"),
        "Slow": ("leaf03", "21", "spine01", "5"),
        "Went down most often": ("leaf02", "2", "node05 mlx5_0"),
        "Most errors at switch ports": ("leaf02", "2", "node05 mlx5_0"),
        "Most errors at adapters": ("node09 mlx5_0", "1", "leaf03"),
        "Busiest switch ports": ("leaf04", "21", "spine01"),
        "Busiest adapters": ("node10 mlx5_0", "1", "leaf04"),
        "Most congested switch ports": ("leaf02", "2"),
        "Highest bit error rates before FEC": ("leaf01", "22"),
        "Errors that FEC could not mend": ("leaf01", "22"),
        "Least light": ("leaf01", "21", "1", pytest.approx(-20 + 10.4, abs=0.01)),
        "Hottest modules": ("leaf02", "21", 78),
    }.items():
        assert history.shown(title, "ill")[0][:len(first)] == first, title
    assert [history.shown(title, "ill") for title in ("Links up", "Links down", "Slow links")] == [29, 1, 1]


def test_every_alert_finds_its_fault_and_none_finds_one_in_a_healthy_fabric(history):
    rules = {rule["name"].removeprefix("InfiniBand"): rule
             for group in history.ask("rules")["groups"] for rule in group["rules"]}
    first_seen = {}
    for moment in history.times:
        for name, rule in rules.items():
            for found in history.query(rule["query"], moment):
                first_seen.setdefault(name, moment)
                assert set(re.findall(r"\$labels\.(\w+)", rule["annotations"]["summary"])) <= set(found["metric"]), name
    assert first_seen == {
        **dict.fromkeys(rules, "ill"), "Hot": "warm", "SeveralMasterSMs": "split", "NoMasterSM": "headless",
        "SweepIncomplete": "headless", "SweepFailing": "cut off", "SweepStale": "stale", "PhysicalLayerStale": "stale",
        "ExporterDown": "gone"}
