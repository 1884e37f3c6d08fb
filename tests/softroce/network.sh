# shellcheck shell=bash
# Functions for scripts that run in the guest.
#
#   rxe0 on d0: 10.0.0.1 and fd00::1
#   rxa on a0: 10.1.0.2 -- [ra 10.1.0.1  router  10.2.0.1 rb] -- rxb on b0: 10.2.0.2
#
# The first address of a0, and so the first IPv4 GID of rxa, is one that the router cannot reach.
# Soft-RoCE receives only in the initial namespace, so it is the router that gets its own.

make_network() {
    echo guest >/proc/sys/kernel/hostname
    mkfifo /run/silence
    ip netns add router
    ip -batch - <<'END'
link set lo up
link add d0 mtu 9000 up type dummy
address add 10.0.0.1/24 dev d0
address add fd00::1/64 dev d0 nodad
link add a0 mtu 9000 type veth peer name ra mtu 9000 netns router
link add b0 mtu 9000 type veth peer name rb mtu 9000 netns router
address add 172.16.1.2/24 dev a0
address add 10.1.0.2/24 dev a0
address add 10.2.0.2/24 dev b0
link set a0 up
link set b0 up
END
    ip -n router -batch - <<'END'
address add 10.1.0.1/24 dev ra
address add 10.2.0.1/24 dev rb
link set ra up
link set rb up
END
    ip netns exec router sh -c 'echo 1 >/proc/sys/net/ipv4/ip_forward'
    route_through_router
    rdma -b - <<'END'
link add rxe0 type rxe netdev d0
link add rxa type rxe netdev a0
link add rxb type rxe netdev b0
END
}

# Both ends are local, so the kernel must be talked out of its short cut.
route_through_router() {
    echo 1 >/proc/sys/net/ipv4/conf/all/accept_local
    ip -batch - <<'END'
route add 10.2.0.2 via 10.1.0.1 dev a0 src 10.1.0.2 table 100
route add 10.1.0.2 via 10.2.0.1 dev b0 src 10.2.0.2 table 100
route add 172.16.1.2 via 10.2.0.1 dev b0 table 100
rule add pref 5 iif a0 lookup local
rule add pref 5 iif b0 lookup local
rule add pref 10 lookup 100
rule add pref 20 lookup local
rule del pref 0
END
}

# Takes a queueing discipline for what the router sends towards rxb.
shape() {
    tc -n router qdisc replace dev rb root "$@"
}

set_router_mtu() {
    ip -n router -batch - <<<"link set ra mtu $1"$'\n'"link set rb mtu $1"
}

# Drops RoCE v2, and lets TCP pass.
block_rdma() {
    ip -n router rule add pref 1 ipproto 17 dport 4791 blackhole # UDP; /etc/protocols may be missing
}

block_everything() {
    ip -n router rule add pref 1 blackhole
}

# Undoes the four above.
mend_router() {
    ip -n router -force -batch - <<<$'rule del pref 1\nlink set ra mtu 9000\nlink set rb mtu 9000'
    tc -n router qdisc del dev rb root
} 2>/dev/null

# Starting sleep would take as long as it sleeps.
nap() {
    read -rt 0.1 <>/run/silence || true
}

# Without ss, which takes half a second under emulation. State 0A is LISTEN.
await_listener() {
    local listening
    printf -v listening ':%04X 0+:0000 0A' "${1:-18515}"
    until [[ $(</proc/net/tcp)$(</proc/net/tcp6) =~ $listening ]]; do nap; done
}

# Returns once rxb has received this many more packets.
await_packets() {
    local counter=/sys/class/infiniband/rxb/ports/1/hw_counters/rcvd_pkts
    local target=$(($(<$counter) + $1))
    until (($(<$counter) >= target)); do nap; done
}
