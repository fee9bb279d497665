# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# The guest's half of devices.bench. $1 holds ibstat 44. It writes the files
# "calls" and "medians".
# shellcheck source=../vm/guest.sh
. "$TOP/tests/vm/guest.sh"

# calls COMMAND...: how many it makes from the moment that it opens the device.
calls() {
	strace -o /run/trace "$@" &>/dev/null
	sed -n '\|^openat(.*/dev/infiniband/uverbs|,$p' /run/trace | grep -vc '^brk('
}

efa_load patched send_userspace_version=1
{
	calls ibv_devinfo -d efa_0
	calls "$BUILD/stock/out/bin/ibv_devinfo" -d efa_0
	calls port-query efa_0 health
	calls port-query efa_0 port
} >"$WORK/calls"
rmmod efa

modprobe -a crc32_generic rdma_rxe dummy
for n in {1..256}; do echo "link add d$n up type dummy"; done | ip -batch -
for n in {1..256}; do echo "link add rxe$n type rxe netdev d$n"; done | rdma -b -

# Programs run from memory, or the guest's slow 9p root is what gets measured.
mkdir /run/programs
cp "$OUT"/bin/{ibv_health,ibstat} "$OUT/test-bin/read-files" /run/programs
cp "$1/usr/sbin/ibstat" /run/programs/ibstat-44
cd /run/programs
ldd ibv_health ibstat | awk '$3 ~ /^\// { print $3 }' | sort -u | xargs cp -t .
mkdir old && cp "$1"/lib/* old
export LD_LIBRARY_PATH=$PWD/old:$PWD

./ibv_health --timeout 60 >ours
./ibstat-44 | cmp - ours
assert_eq "$(grep -c '^CA ' ours)" 256
{
	race 21 ./ibv_health --timeout 60 --versus ./ibstat-44 --versus ./read-files --versus ./ibv_health --version
	LD_LIBRARY_PATH=$PWD race 1 ./ibstat
} >"$WORK/medians"
