# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Runs the test again in namespaces of its own, with only loopback, in which Slurm
# appears installed: this machine's release of it, or that of $SUITE. So do the
# packages in the array also_installed.

if [[ $# -eq 0 ]]; then
	[[ $EUID -eq 0 ]] || skip "slurmd needs root"
	slurm=$("$TOP/tests/package/unpack" slurmctld slurmd slurm-client ${also_installed:+"${also_installed[@]}"})
	exec unshare --mount --net --uts --pid --fork --kill-child --mount-proc "$0" "$slurm"
fi

mount -t tmpfs run /run
mount -t tmpfs lib /var/lib
for dir in usr etc; do
	mkdir -p /run/overlay/$dir/{upper,work}
	mount -t overlay overlay /$dir -o "lowerdir=$1/$dir:/$dir" \
		-o upperdir=/run/overlay/$dir/upper,workdir=/run/overlay/$dir/work
done
for daemon in slurmctld slurmd slurmstepd; do ln -sf $daemon-wlm /usr/sbin/$daemon; done
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # or getaddrinfo finds no configured address

version=$(slurmd -V | grep -Eo '[0-9]+\.[0-9]+\.[0-9]+')
say "Slurm $version"
slurm_is_at_least() { dpkg --compare-versions "$version" ge "$1"; }

# shellcheck disable=SC2034
contrib=$OUT/ibv_health/contrib
mkdir -p /etc/slurm
! slurm_is_at_least 24.05 || echo CgroupPlugin=disabled >/etc/slurm/cgroup.conf
