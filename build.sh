#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# The front door: each verb is the script buildlib/VERB.sh.
set -euo pipefail

usage() {
	cat <<-'EOF'
		Usage: ./build.sh [VERB [ARGUMENT...]]

		  (none)            fetch, patch and build rdma-core into build/
		  demo              run it all in a guest; needs no RDMA hardware
		  test [--all]      run the tests; --all adds the slow ones
		  driver [KERNEL]   build efa.ko with the version report, by default for the running kernel
		  install [PREFIX]  install beside the system's rdma-core
		  portable [arm64]  write one executable that needs only glibc 2.28
		  deb               write Debian packages to build/packages/
		  dist [DIR]        write the patched rdma-core as a tarball, for rpmbuild
		  export DIR        write the git am series
		  bench             run the benchmarks
		  lint [--fix]      run the linters

		Environment:
		  RDMA_CORE_BASE    the upstream release to download: 65.0 (default) or 56.1
		  RDMA_CORE_SOURCE  the tarball or directory of any release from 39 on, instead
	EOF
}

verb=${1:-build}
case $verb in
build | demo | test | driver | install | portable | deb | dist | export | bench | lint)
	exec "$(dirname "$(realpath "$0")")/buildlib/$verb.sh" "${@:2}"
	;;
-h | --help | help)
	usage
	;;
*)
	echo "build.sh: unknown verb '$verb'" >&2
	usage >&2
	exit 2
	;;
esac
