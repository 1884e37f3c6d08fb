# shellcheck shell=bash
# Four hosts inside the guest, h1 to h4, at 10.9.0.N. Each has two adapters, which a switch joins:
#
#   host hN: rxNR on eNR: 10.64.NR.2 -- [sNR 10.64.NR.1  switch], for the rails R = 0 and 1
#
# Soft-RoCE receives only in the initial network namespace, so a host has only its own name and its
# own view of the RDMA devices. Nothing listens at "dead", and a login at "hung" never ends.

HOSTS=(1 2 3 4)
PORTS=(10 11 20 21 30 31 40 41)

for_ports() {
    local port
    for port in "${PORTS[@]}"; do echo "${1//@/$port}"; done
}

# Every port receives at a known rate, which is well below what the emulator can do.
make_adapters() {
    ip netns add switch
    ip -batch - < <(
        for_ports 'link add e@ mtu 9000 type veth peer name s@ mtu 9000 netns switch
            address add 10.64.@.2/24 dev e@
            link set e@ up
            route add default via 10.64.@.1 dev e@ table 1@
            rule add pref 5 iif e@ lookup local
            rule add pref 6 oif e@ lookup 1@'
        printf 'address add 10.9.0.%s/32 dev lo\n' "${HOSTS[@]}" 5 6
    )
    ip -n switch -batch - < <(for_ports $'address add 10.64.@.1/24 dev s@\nlink set s@ up')
    ip netns exec switch sh -c 'echo 1 >/proc/sys/net/ipv4/ip_forward'
    tc -n switch -batch - < <(for_ports 'qdisc add dev s@ root tbf rate 2mbit burst 9k limit 1m')
    rdma -b - < <(for_ports 'link add rx@ type rxe netdev e@')
}

# Takes a port, such as 31, and the rate at which it receives.
shape_port() {
    tc -n switch qdisc replace dev "s$1" root tbf rate "$2" burst 9k limit 1m
}

remove_cluster() {
    local file
    for file in /run/cluster/*.pid; do kill "$(<"$file")"; done
    rdma -b - < <(for_ports 'link del rx@')
    ip netns del switch
}

# Takes a host's number, and a command that starts a daemon there.
on_host() {
    # shellcheck disable=SC2016
    unshare --uts --mount bash -ec '
        echo "h$0" >/proc/sys/kernel/hostname
        mount --bind "/run/cluster/h$0" /sys/class/infiniband
        exec "$@"' "$@"
}

# The real /etc and root's real home belong to the machine that runs the tests.
make_hosts() {
    local host
    mkdir -p /run/cluster/{home,ssh,h{1..4}} /run/sshd
    cd /run/cluster || return
    for host in "${HOSTS[@]}"; do
        ln -s "/sys/devices/virtual/infiniband/rx$host"{0,1} "h$host"
        echo "10.9.0.$host h$host"
    done >hosts
    printf '%s\n' '10.9.0.5 dead' '10.9.0.6 hung' '127.0.0.1 localhost guest' >>hosts
    printf '%s\n' 'root:*:0:0::/run/cluster/home:/bin/sh' 'sshd:*:99:99::/run/sshd:/bin/false' >passwd
    mount --bind hosts /etc/hosts
    mount --bind passwd /etc/passwd
    mount --bind ssh /etc/ssh
}

start_sshd() {
    local host
    ssh-keygen -q -t ed25519 -N '' -f /etc/ssh/key
    echo "* $(</etc/ssh/key.pub)" >/etc/ssh/ssh_known_hosts
    printf '%s\n' 'IdentityFile /etc/ssh/key' 'KexAlgorithms curve25519-sha256' >/etc/ssh/ssh_config
    printf '%s\n' 'HostKey /etc/ssh/key' 'AuthorizedKeysFile /etc/ssh/key.pub' 'StrictModes no' \
        'Match LocalAddress 10.9.0.6' 'ForceCommand cat >/dev/null' >/etc/ssh/sshd_config
    for host in "${HOSTS[@]}"; do
        on_host "$host" /usr/sbin/sshd -o "PidFile /run/cluster/sshd$host.pid" \
            -o "ListenAddress 10.9.0.$host" -o "ListenAddress 10.9.0.$((host == 1 ? 6 : host))" &
    done
    wait
    until [[ $(echo /run/cluster/sshd?.pid) == *1*2*3*4* ]]; do nap; done
}

make_cluster() {
    make_adapters
    make_hosts
    start_sshd
}

export SLURM_CONF=/run/cluster/slurm.conf

# For h1 and h2.
start_slurm() {
    local host
    # slurmd asks for cgroups even if it uses none, and version 2 would need systemd.
    echo CgroupPlugin=cgroup/v1 >/run/cluster/cgroup.conf
    mkdir -p /run/munge /run/cluster/{state,spool-h1,spool-h2}
    (umask 077 && head -c 64 /dev/urandom >/run/cluster/munge.key)
    munged --force --key-file /run/cluster/munge.key --pid-file /run/cluster/munged.pid \
        --log-file /run/cluster/munged.log --seed-file /run/cluster/munged.seed
    cat >$SLURM_CONF <<'END'
ClusterName=guest
SlurmctldHost=guest(127.0.0.1)
SlurmctldPidFile=/run/cluster/slurmctld.pid
SlurmctldLogFile=/run/cluster/slurmctld.log
SlurmdPidFile=/run/cluster/slurmd-%n.pid
SlurmdLogFile=/run/cluster/slurmd-%n.log
SlurmdSpoolDir=/run/cluster/spool-%n
StateSaveLocation=/run/cluster/state
ProctrackType=proctrack/linuxproc
MessageTimeout=60
MailProg=/bin/true
TmpFS=/run
NodeName=h1 Port=7001
NodeName=h2 Port=7002
PartitionName=all Nodes=ALL Default=YES
END
    slurmctld
    for host in 1 2; do on_host "$host" slurmd -N "h$host"; done
}
