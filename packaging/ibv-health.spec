# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# The tool alone, on the distribution's libibverbs. packaging/dist.sh sets the
# version and makes the tarball.

# The man pages need pandoc: rpmbuild --without man
%bcond_without man
%{!?_unitdir:%global _unitdir %{_prefix}/lib/systemd/system}
%{!?_sysusersdir:%global _sysusersdir %{_prefix}/lib/sysusers.d}

Name: ibv-health
Version: 0
Release: 1%{?dist}
Summary: List, judge, record, diagnose and test the RDMA ports of a node
License: GPL-2.0-only OR Linux-OpenIB
Source0: %{name}-%{version}.tar.gz

BuildRequires: cmake >= 3.18.1
BuildRequires: gcc
BuildRequires: make
BuildRequires: pkgconfig(json-c)
BuildRequires: pkgconfig(libibverbs)
BuildRequires: pkgconfig(libnl-3.0)
BuildRequires: pkgconfig(libzstd)
BuildRequires: systemd-rpm-macros
%if %{with man}
BuildRequires: pandoc
%endif
# It is loaded at run time, so rpm does not find it.
Requires: libibverbs
Requires(pre): /usr/sbin/useradd
Requires(post): findutils

%description
ibv_health prints ibstat's text for every RDMA device, tells a scheduler
whether a job may run on the node, keeps a history of the ports' counters,
names faults in the host's set-up and tests that the ports move data.

%prep
%setup -q

%build
export CFLAGS="${CFLAGS:-%{optflags}}" LDFLAGS="${LDFLAGS:-%{?build_ldflags}}"
cmake -S ibv_health -B build -DCMAKE_INSTALL_PREFIX=%{_prefix} \
	-DCMAKE_INSTALL_LIBEXECDIR=%{_libexecdir} \
	-DCMAKE_INSTALL_SYSTEMD_SERVICEDIR=%{_unitdir} -DSYSUSERS_DIR=%{_sysusersdir} \
	%{!?with_man:-DNO_MAN_PAGES=1}
cmake --build build %{?_smp_mflags}

%install
DESTDIR=%{buildroot} cmake --install build

%pre
getent passwd ibv_health >/dev/null ||
	useradd --system --user-group --no-create-home --home-dir /var/lib/ibv_health \
		--shell /sbin/nologin --comment "RDMA port recorder" ibv_health

# A recorder that is not running cannot close the segments in which older releases name users.
%post
if [ -d /var/lib/ibv_health ] && [ ! -e /var/lib/ibv_health/holders ]; then
	# As its owner, so that a link in it leads to nobody else's file.
	runuser -u "$(stat -Lc %%U /var/lib/ibv_health)" -- chmod -f o= /var/lib/ibv_health/ibv_health-*.tsv* || true
fi

# There is no preset step after installation: the recorder stays disabled.
%preun
%{?systemd_preun:%systemd_preun ibv_health-record.service}

%postun
%{?systemd_postun_with_restart:%systemd_postun_with_restart ibv_health-record.service}

%files
%license COPYING.md
%doc CHANGELOG.md Documentation/*.md
%{_bindir}/ibv_health
%{_libexecdir}/ibv_health/
%{_datadir}/ibv_health/
%{_datadir}/bash-completion/completions/ibv_health
%{_unitdir}/ibv_health-record.service
%{_sysusersdir}/ibv_health.conf
%if %{with man}
%{_mandir}/man*/ibv_health*
%endif
