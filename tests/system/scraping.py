"""Running `fabricmap counters --listen`, and reading its metrics directly or through Prometheus."""
import contextlib
import json
import re
import socket
import subprocess
import urllib.parse
import urllib.request

from harness import FABRICMAP, assert_no_sanitizer_report, eventually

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


@contextlib.contextmanager
def prometheus(folder, configuration, *options):
    """Runs it on folder/data, and gives a function that asks its API."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{free.getsockname()[1]}"

    def ask(path, **parameters):
        return json.loads(get(f"http://{address}/api/v1/{path}?{urllib.parse.urlencode(parameters)}"))["data"]

    def is_ready():
        assert process.poll() is None
        with contextlib.suppress(OSError):
            return get(f"http://{address}/-/ready")

    (folder / "prometheus.yml").write_text(json.dumps(configuration))
    with subprocess.Popen(["prometheus", "--config.file=prometheus.yml", "--log.level=error", *options,
                           "--storage.tsdb.path=data", f"--web.listen-address={address}"], cwd=folder) as process:
        try:
            eventually(is_ready)
            yield ask
        finally:
            process.terminate()
