"""`fabricmap bw --hosts` on four hosts of two adapters each, through a real sshd and a real srun."""

import shlex

import pytest

from verdicts import finding, found, message

from .bw import PATIENT
from .guest import HERE

# A busy machine can hold up the guest in any test, so only a gross difference counts.
BW = f"fabricmap bw --json -s 4K -n 8 -t 4 --tolerance 75 --min 0.1Mb/s {PATIENT}"
LEFT_OVER = "pgrep -f '^[^ ]*fabricmap bw --agen[t]'"


@pytest.fixture(scope="module")
def cluster(guest):
    guest.check(f"source '{HERE}/cluster.sh'; make_cluster", 180)
    yield lambda script: guest.run(f"source '{HERE}/cluster.sh'\n{script}", 240)
    guest.check(f"source '{HERE}/cluster.sh'; remove_cluster")


@pytest.fixture(scope="module")
def allocation(cluster):
    """Like cluster, but inside a Slurm job on h1 and h2."""
    started = cluster("set -e; start_slurm")
    assert started.status == 0, started.err
    return lambda script: cluster(
        f"export -f nap; salloc --quiet --immediate=60 -N2 bash -c {shlex.quote(script)}")


def passed_adapters(result):
    return [each["device"] for each in result.json["adapters"] if each["passed"]]


def test_a_healthy_set_passes(cluster):
    result = cluster(f"{BW} --hosts 'h[1-4]' --all-rails")
    assert (result.status, found(result)) == (0, [])
    assert passed_adapters(result) == [f"rx{host}{rail}" for host in "1234" for rail in "01"]
    assert all(test["client"]["device"][-1] == test["server"]["device"][-1] and test["gbps"] < 0.003
               for test in result.json["tests"])
    assert result.json["checked"] == 8 * len(result.json["tests"])


def test_a_shaped_adapter_a_dead_host_and_a_hung_one_are_named(cluster):
    result = cluster(f"""
        shape_port 31 300kbit
        {BW} --hosts 'h[1-4],dead,hung' --host-timeout 20; status=$?
        shape_port 31 2mbit; exit $status""")
    assert found(result) == [finding("adapter-slow", ("h3 rx31", 1)), finding("host-hung", "hung"),
                             finding("host-unreachable", "dead")]
    assert message(result, "adapter-slow").startswith("h3 rx31 receives at most")
    assert "Connection refused" in message(result, "host-unreachable")
    assert len(passed_adapters(result)) == 7


def test_a_server_turns_away_a_client_without_the_secret(cluster):
    result = cluster(f"""
        echo 'sed -u "/ run /s/secret...[0-9a-f]/&x/" | ssh "$@" 2>&1 | cat' >/run/forgetful
        {BW} --hosts h1,h2 -d 'rx?0' --launcher 'sh /run/forgetful'""")
    assert found(result) == [finding("rail-failed")]
    assert {test["fault"] for test in result.json["tests"]} == {"test-refused"}
    assert "secret" in message(result, "rail-failed")


@pytest.mark.parametrize("place", ["cluster", "allocation"], ids=["ssh", "srun"])
def test_ctrl_c_leaves_no_process(request, place):
    # Without job control, bash has its background commands ignore Ctrl-C.
    result = request.getfixturevalue(place)(f"""
        set -m
        fabricmap bw --json --hosts h1,h2 --all-rails -D 100 -s 4K -p 5000 {PATIENT} & steering=$!
        counter=/sys/class/infiniband/rx21/ports/1/hw_counters/rcvd_pkts
        target=$(($(<$counter) + 50))
        until (($(<$counter) >= target)); do nap; done
        {LEFT_OVER} -a >&2
        kill -INT $steering; wait $steering; status=$?
        echo "left over: $({LEFT_OVER})." >&2; exit $status""")
    assert result.status == 1 and "the run was stopped" in result.json["unread"][0]
    *processes, left_over = [line for line in result.err.splitlines() if not line.startswith("[")]
    assert len(processes) == 6 and all(line.endswith("fabricmap bw --agent") for line in processes)
    assert left_over == "left over: ."


def test_srun_starts_the_ends_inside_an_allocation(allocation):
    result = allocation(f"""
        {BW} --all-rails --hosts "$SLURM_JOB_NODELIST" || exit
        grep -c "launch task StepId=$SLURM_JOB_ID[.]" /run/cluster/slurmd-h?.log >&2""")
    assert (result.status, found(result)) == (0, []), result.err
    assert passed_adapters(result) == ["rx10", "rx11", "rx20", "rx21"]
    assert "h1.log:1" in result.err and "h2.log:1" in result.err
