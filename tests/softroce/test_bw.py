"""Tests that run to their end."""

import json
import re

import pytest

from .bw import LIMITED, LOOPBACK, PATIENT, across, passed


def test_perftest_fails_across_the_router(guest):
    # It starts to send when it prints the table's head, and five messages take milliseconds.
    result = guest.run("""
        ib_write_bw -d rxb -n 5 >&2 & await_listener
        : >/run/perftest
        stdbuf -oL ib_write_bw -d rxa -n 5 10.2.0.2 >>/run/perftest &
        until [[ $(</run/perftest) == *'#bytes'* ]]; do nap; done
        sleep 1; cat /run/perftest""")
    assert "GID: 00:00:00:00:00:00:00:00:00:00:255:255:172:16:01:02" in result.out
    assert "#bytes" in result.out and "\n 65536 " not in result.out


def test_finds_the_routable_gid_across_the_router(guest):
    ours = guest.run("fabricmap bw >/run/served & fabricmap bw -d rxa 10.2.0.2 && wait $!")
    assert ours.status == 0, ours.out + ours.err
    assert "rxa port 1, GID 2 (10.1.0.2, RoCE v2)" in ours.out
    assert "rxb port 1, GID 1 (10.2.0.2, RoCE v2)" in ours.out
    assert "MTU 4096, SL 0, hop limit 64" in ours.out
    assert re.search(r"^Checked \d+ messages, byte for byte", ours.out, re.M)
    assert guest.run("cat /run/served").out == ours.out


@pytest.mark.parametrize("operation", ["write", "read", "send"])
def test_verifies_from_one_byte_to_8_mib(guest, operation):
    command = f"{LOOPBACK} --json --op {operation} -n 2"
    rows = passed(guest.run(f"{command} -a"))
    assert [row["size"] for row in rows] == [2**power for power in range(1, 24)]
    for size in 1, 65537:
        rows += passed(guest.run(f"{command} -s {size}"))
        assert rows[-1]["size"] == size
    for row in rows:
        assert (row["bytes"], row["checked"]) == (2 * row["size"], 2)
        assert row["gbps"] == pytest.approx(row["bytes"] * 8 / row["seconds"] / 1e9, rel=1e-3)


@pytest.mark.parametrize("operation", ["write", "read", "send"])
def test_both_ways_on_several_queue_pairs(guest, operation):
    options = f"--op {operation} -b -q 3 -n 301 -s 100 -t 16 -R -m 1024 -S 3 {PATIENT}"
    result = across(guest, options)
    [row] = passed(result)
    assert row["messages"] == row["checked"] == 2 * 3 * 301
    assert row["percent"] == pytest.approx(100 * row["gbps"] / 20, rel=1e-3)
    assert result.json["path"] == {
        "mtu": 1024, "service_level": 3, "hop_limit": 64, "traffic_class": 0, "rdma_cm": True,
        "pkey": None}


@pytest.mark.parametrize("operation", ["write", "read", "send"])
def test_latency(guest, operation):
    [row] = passed(guest.run(f"{LOOPBACK} --json --latency --op {operation} -n 20"))
    assert row["messages"] == row["checked"] == 20
    assert 0 < row["min_us"] <= row["median_us"] <= row["p99_us"] <= row["max_us"]


def test_the_checked_pass_has_the_depth_that_memory_allows(guest):
    options = "--json -s 4K -n 1100"
    [row] = passed(guest.run(f"{LOOPBACK} {options}"))
    assert (row["checked"], row["checked_depth"]) == (1024, row["depth"])
    [row] = passed(guest.run(f"{LIMITED} {LOOPBACK} {options}"))
    assert row["checked"] == 1024 and 1 < row["checked_depth"] < 16


def test_the_server_joins_the_clients_partition(guest):
    result = across(guest, "-n 1 --pkey_index 0")
    passed(result)
    assert (result.json["path"]["pkey"], result.json["path"]["rdma_cm"]) == (0xffff, False)


def test_loopback_between_two_devices(guest):
    result = guest.run("fabricmap bw --loopback -d rxa --peer-device rxb -n 5 --json")
    passed(result)
    assert (result.json["client"]["ip"], result.json["server"]["ip"]) == ("10.1.0.2", "10.2.0.2")


def test_many_queue_pairs_over_ipv6(guest):
    result = guest.run("fabricmap bw -d rxe0 >&2 & await_listener\n"
                       f"fabricmap bw -d rxe0 fd00::1 --json -q 24 -s 64 -n 2 {PATIENT}")
    assert passed(result)[0]["messages"] == 48
    assert result.json["client"]["ip"] == result.json["server"]["ip"] == "fd00::1"


def test_a_path_shaped_to_20_mbit(router):
    # A busy host can only slow the path, so a low figure gets another try.
    for _ in range(4):
        [row] = passed(across(router, before="shape tbf rate 20mbit burst 32k limit 4m"))
        if row["gbps"] >= 0.019:
            break
    assert 0.019 <= row["gbps"] <= 0.021


def test_minimum(guest):
    passed(guest.run(f"{LOOPBACK} --json -n 5 --min 0.1Mb/s"))
    result = across(guest, "-n 5 --min 99%", meanwhile="wait $server; echo served $? >&2")
    assert result.status == 1 and "served 1" in result.err
    assert [finding["code"] for finding in result.json["findings"]] == ["bandwidth-low"]
    assert len(result.json["results"]) == 1


def test_perftest_table(guest):
    # perftest calibrates the processor's clock, which under emulation fails now and then.
    theirs = guest.check("""
        for _ in {1..10}; do
            ib_write_bw -d rxe0 -n 5 --report_gbits >&2 & await_listener
            ib_write_bw -d rxe0 -n 5 --report_gbits 10.0.0.1 && exit
            wait
        done; false""").out.splitlines()[-4:]
    ours = guest.check(f"{LOOPBACK} -n 5 -F --perftest --report_gbits").out.splitlines()
    assert ours[:2] + ours[3:] == theirs[:2] + theirs[3:]
    assert ours[2].split()[:2] == theirs[2].split()[:2]
    row = guest.check(f"{LOOPBACK} -n 50 --perftest").out.splitlines()[2]
    size, _, _, mib_a_second, mpps = map(float, row.split())
    assert mib_a_second == pytest.approx(size * mpps * 1e6 / 2**20, rel=0.05)


def test_a_server_that_stays_outlives_garbage_silence_and_greed(guest):
    result = guest.run("""
        fabricmap bw -d rxb --stay --bind 10.2.0.2 -p 4000 --max-memory 1M >&2 &
        await_listener 4000
        ss -Hltn 'sport = 4000' >&2
        exec 3<>/dev/tcp/10.2.0.2/4000
        echo 'GET / HTTP/1.0' >/dev/tcp/10.2.0.2/4000
        for size in 2M 1K 1K; do
            fabricmap bw -d rxa 10.2.0.2 -p 4000 -s $size -n 5 --json; printf '\\0'
        done""")
    greedy, *modest = map(json.loads, result.out.split("\0")[:3])
    assert greedy["findings"][0]["code"] == "test-refused"
    assert [report["verified"] for report in modest] == [True, True]
    assert "10.2.0.2:4000" in result.err and "not fabricmap's control protocol" in result.err
