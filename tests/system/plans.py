"""Cabling plans in the forms that people save them in, and checks of them against saved fabrics."""
import csv
import io
import re

import openpyxl

from harness import fabricmap

HEADINGS = ["A-Node", "A-Port", "Z-Node", "Z-Port"]


def table(rows, headings=HEADINGS, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([headings, *rows])
    return text.getvalue()


def plan(*cables, headings=HEADINGS):
    """Each cable is a row of CSV."""
    return "".join(f"{row}\n" for row in [",".join(headings), *cables])


def workbook(sheets, change=lambda book: None):
    """The bytes of an xlsx file with these sheets, by name."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(book)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def with_model(text, switch, device_id, ports):
    """Makes one switch of topologies.topology() a certain model."""
    return text.replace(f'Switch 40 "{switch}"', f'devid={device_id:#x}\nSwitch {ports} "{switch}"')


def cables_of(text):
    """The cables of topology text, each once, as (name, port, name, port)."""
    names = dict(re.findall(r'^\w+\s+\d+ "([^"]+)"\s+# "([^"]*)"', text, re.MULTILINE))
    cables = []
    for record in text.split("\n\n"):
        for node in re.findall(r'^\w+\s+\d+ "([^"]+)"', record, re.MULTILINE):
            for port, far, far_port in re.findall(r'^\[(\d+)\]\S*\s+"([^"]+)"\[(\d+)\]', record,
                                                  re.MULTILINE):
                if (node, int(port)) > (far, int(far_port)):
                    cables.append((names[node], int(port), names[far], int(far_port)))
    return cables


class Bench:
    """Checks plans against a fabric, with both in a scratch folder."""

    def __init__(self, folder):
        self.folder = folder

    def save(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run(self, fabric, plan, *options):
        """With no fabric, it lints the plan."""
        source = ["--from", self.save("fabric", fabric).name] if fabric else ["--lint"]
        return fabricmap("cabling", "--plan", self.save("plan", plan).name, *source, *options,
                         cwd=self.folder)

    def check(self, fabric, plan, *options):
        result = self.run(fabric, plan, "--json", *options)
        assert result.status in (0, 1), result.err
        report = result.json
        assert result.status == bool(faults(report) or not report["complete"])
        return report


def faults(report):
    return [finding for finding in report["findings"] if finding["severity"] != "info"]


def codes(report):
    return sorted(finding["code"] for finding in faults(report))


def pairs(finding):
    """The cables that a finding lists, each as a set of its two ends."""
    ends = [(port["node"], port["port"]) for port in finding["ports"]]
    assert len(ends) % 2 == 0
    return [frozenset(pair) for pair in zip(ends[::2], ends[1::2])]


def cable(text):
    """"sw1 1 h1 1" in the form of pairs()."""
    a, a_port, z, z_port = text.split()
    return frozenset({(a, int(a_port)), (z, int(z_port))})
