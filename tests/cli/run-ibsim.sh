#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Simulates the fabric in ./net, and saves ibnetdiscover's listings. fabrics.py gives it namespaces.
set -eu
export PATH=$PATH:/usr/sbin OSM_CACHE_DIR=$PWD OSM_TMP_DIR=$PWD

mkfifo console
ibsim -s net 0<>console >ibsim.log 2>&1 &
until grep -q '@sim:ctl' /proc/net/unix; do
	kill -0 $!
	sleep 0.05
done
LD_PRELOAD=$(find /usr/lib -maxdepth 3 -name libumad2sim.so)
export LD_PRELOAD
opensm -o -f opensm.log >/dev/null
ibnetdiscover >fabric.txt
ibnetdiscover --ports >ports.txt
ibnetdiscover --grouping >grouped.txt
