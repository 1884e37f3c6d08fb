"""Running `fabricmap counters --listen`, and reading its metrics."""
import contextlib
import re
import urllib.request

from harness import FABRICMAP, assert_no_sanitizer_report

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def get(url):
    with DIRECT.open(url, timeout=60) as response:
        return response.read().decode()


def values(text, name, *labels):
    samples = re.findall(rf"^{name}(\{{.*\}})? (\S+)$", text, re.MULTILINE)
    return [float(value) for found, value in samples if all(label in found for label in labels)]


@contextlib.contextmanager
def serving(sim, *options, **settings):
    with sim.popen([FABRICMAP, "counters", "--listen", "0", *options], **settings) as server:
        try:
            server.url = re.search(r"http://127\.0\.0\.1:\d+/metrics", server.stderr.readline())[0]
            yield server
        finally:
            server.terminate()
            assert_no_sanitizer_report(server.communicate()[1])
    assert server.returncode == 0
