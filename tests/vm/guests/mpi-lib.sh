# shellcheck shell=bash source=job-lib.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Open MPI over UCX on rxe, in one guest. Node nN is rxeN, with its own host name and recorder.
. "$TOP/tests/vm/guests/job-lib.sh"

# mpi_cluster NODES PROGRAM: the devices that are missing, on one switch.
mpi_cluster() {
	local n

	nodes=$1
	modprobe -a nf_tables nft_numgen
	mkdir /run/mpi
	cp "$2" "$OUT/bin/ibv_health" /run/mpi
	export HOME=/run PATH=/run/mpi:$PATH
	hostname head
	for ((n = 0; n < nodes; n++)); do [[ -e /sys/class/infiniband/rxe$n ]] || rxe_add $n; done
	mapfile -t all < <(seq 0 $((nodes - 1)))
	join_by_switch "${all[@]}"
	nft 'add table inet t; add chain inet t faults { type filter hook input priority 0; }'
}

# mpi_record DIR: starts the recorders, into DIR/nN.
mpi_record() {
	local n

	for n in "${all[@]}"; do
		unshare --uts sh -c "hostname n$n; exec ibv_health record --dir '$1/n$n' --timeout 1m rxe$n" &
		pid[n$n]=$!
	done
	for n in "${all[@]}"; do wait_until grep -qsr '^sample' "$1/n$n"; done
}

# mpi_start ID PATTERN LOG: returns once data moves.
mpi_start() {
	# rxe retries for ever at a count of 7, and fails UCX's check of a datagram's GID.
	# shellcheck disable=SC2016
	UCX_TLS=rc_verbs,ud_verbs,self UCX_IB_GID_INDEX=1 UCX_RC_TIMEOUT=500ms UCX_RC_RETRY_COUNT=6 \
		UCX_UD_ETH_DGID_CHECK=n in_job "$1" mpirun --allow-run-as-root --oversubscribe -np "$nodes" \
		--mca pml ucx --mca pml_ucx_tls any --mca pml_ucx_devices any --mca btl self --mca osc ^ucx \
		unshare --uts sh -c 'n=$OMPI_COMM_WORLD_RANK; hostname n$n; UCX_NET_DEVICES=rxe$n:1 exec mpi-job $0' \
		"$2" &>"$3" &
	pid[job]=$! log=$3
	until grep -q '^step 20' "$log"; do
		kill -0 "${pid[job]}" || fail "the job did not start: $(<"$log")"
		sleep 0.5
	done
}

pid_of_rank() { awk -v rank="$1" '$1 == "rank" && $2 == rank { print $4 }' "$log"; }

# lose saddr|daddr NODE PERCENT: of the packets that it sends, or is sent.
lose() { nft add rule inet t faults ip "$1" "10.0.$2.1" udp dport 4791 numgen random mod 1000 le $(($3 * 10 - 1)) drop; }

# mpi_plant FAULT NODE: FAULT is none, cable, stop, kill, or outN or inN to lose N per cent.
mpi_plant() {
	case $1 in
	none) ;;
	cable) rxe_set "$2" no-carrier ;;
	stop) kill -STOP "$(pid_of_rank "$2")" ;;
	kill) kill -KILL "$(pid_of_rank "$2")" ;;
	out*) lose saddr "$2" "${1#out}" ;;
	in*) lose daddr "$2" "${1#in}" ;;
	*) fail "mpi_plant: unknown fault '$1'" ;;
	esac
}

# mpi_end SECONDS: gives the job that long to die, ends it and the recorders, and mends the network.
mpi_end() {
	local deadline=$((SECONDS + $1)) n

	while ((SECONDS < deadline)) && kill -0 "${pid[job]}" 2>/dev/null; do sleep 0.5; done
	kill "${pid[job]}" 2>/dev/null || true
	wait "${pid[job]}" || true
	sleep 5
	for n in "${all[@]}"; do release "n$n"; done
	nft flush chain inet t faults
	for n in "${all[@]}"; do rxe_set "$n" up; done
}
