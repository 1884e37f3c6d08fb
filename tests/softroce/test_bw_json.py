"""JSON keys of bw that were released stay, with their types. New ones may be added."""

from test_interface import key_paths

from .bw import LIMITED, LOOPBACK, failed, passed


def keys(prefix, **names_by_type):
    """A key of type null is one that has no value on Soft-RoCE."""
    return {f"{prefix}.{name}" + ("" if kind == "null" else f": {kind}")
            for kind, names in names_by_type.items() for name in names.split()}


ALWAYS = (keys("", number="schema", bool="verified complete", list="results skipped findings")
          | keys(".test", str="operation", bool="latency bidirectional", number="queue_pairs"))
ENDS = set().union(*(
    keys(end, str="host device guid transport gid ip", number="port gid_index port_gbps",
         null="lid pcie_gbps numa_node") for end in (".client", ".server")))
CONNECTED = (keys("", number="largest_size_passed")
             | keys(".path", number="mtu service_level hop_limit traffic_class", bool="rdma_cm"))
ROW = keys(".results[]", number="size depth messages bytes seconds")
FINDING = keys(".findings[]", str="code severity message advice", list="ports")


def assert_has(result, promised):
    assert promised - key_paths(result.json) == set()


def test_bandwidth(guest):
    result = guest.run(f"{LOOPBACK} --json -n 2")
    passed(result)
    assert_has(result, ALWAYS | ENDS | CONNECTED | ROW | keys(".results[]", number="gbps percent"))
    assert all(isinstance(result.json[end]["counters"], dict) for end in ("client", "server"))


def test_latency(guest):
    result = guest.run(f"{LOOPBACK} --json -n 2 --latency")
    passed(result)
    times = keys(".results[]", number="min_us median_us p99_us max_us mean_us")
    assert_has(result, ALWAYS | ENDS | CONNECTED | ROW | times)


def test_a_failure_after_the_ends_were_chosen(guest):
    result = guest.run(f"{LIMITED} {LOOPBACK} --json -s 1M")
    failed(result, "memlock-limit")
    assert_has(result, ALWAYS | ENDS | FINDING | keys("", null="path largest_size_passed")
               | keys(".findings[].ports[]", str="node guid", number="port"))


def test_a_failure_before_they_were(guest):
    result = guest.run("fabricmap bw --json --loopback -d rxe0 -i 2")
    assert result.status == 3
    assert_has(result, ALWAYS | FINDING | keys("", null="client server path largest_size_passed"))
