# shellcheck shell=bash disable=SC2034
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# What the scripts that install and package share: the version, and Debian's
# names for what the libraries and the tool need to build.

# The provider defines the tag, and ibv_health/CMakeLists.txt reads it there too.
TAG=$(grep -oE -m1 '\+hostinfo\.[0-9]+' "$TOP/providers/efa/host_info/CMakeLists.txt")
# The tool and the driver are the same whatever the base.
VERSION=${BASES[0]}$TAG

CORE_PACKAGES=(build-essential cmake ninja-build pkg-config patch rsync python3 pandoc
	python3-docutils debian-archive-keyring libnl-3-dev libnl-route-3-dev libudev-dev
	libsystemd-dev)
TOOL_PACKAGES=(build-essential cmake ninja-build pkg-config pandoc libnl-3-dev libjson-c-dev
	libsmartcols-dev libinih-dev libzstd-dev)
