#!/bin/sh
# Usage: isolate.sh PROGRAM [ARGUMENT...]
#
# Runs a program where an agent can reach nothing: with loopback as the only network, an empty environment, a read-only
# system, none of the user's files, and processes of its own, which all end when the program does.
#
# TDTEST_AGENTS is the directory that install.sh filled, and TDTEST_TD is the td under test.
set -eu
program=$(realpath "$1")
shift

# While installing, the packages' scripts have to write beside themselves.
mount_agents=--ro-bind
if [ -n "${TDTEST_INSTALLING:-}" ]; then
	mount_agents=--bind
fi

# A machine's own agents would be in /usr/local or among npm's global packages.
hide_global_packages=
if [ -d /usr/lib/node_modules ]; then
	hide_global_packages='--tmpfs /usr/lib/node_modules'
fi

# unshare, not bwrap, makes the process namespace. Started by root, bwrap would cover parts of /proc, and the kernel
# would then refuse the agents' own sandboxes a /proc of theirs. The shell is process 1, and reaps the orphans.
#
# Homes and repositories go under /scratch, because those sandboxes let a command write anywhere under /tmp.
exec unshare --map-user=1000 --map-group=1000 --pid --fork --kill-child --mount-proc sh -c '"$@"; exit' sh \
	bwrap --unshare-user --unshare-net --unshare-ipc --new-session \
	--ro-bind /usr /usr --tmpfs /usr/local $hide_global_packages \
	--symlink usr/bin /bin --symlink usr/lib /lib --ro-bind-try /lib64 /lib64 \
	--ro-bind-try /etc/alternatives /etc/alternatives --ro-bind-try /etc/ld.so.cache /etc/ld.so.cache \
	--ro-bind-try /etc/ssl/certs /etc/ssl/certs --ro-bind-data 3 /etc/passwd --ro-bind-data 4 /etc/hosts \
	--bind /proc /proc --dev /dev --perms 1777 --tmpfs /tmp --tmpfs /scratch --chdir /scratch \
	"$mount_agents" "$TDTEST_AGENTS" /opt/agents \
	--ro-bind "$(node -p process.execPath)" /opt/bin/node --ro-bind-try "${TDTEST_TD:-}" /opt/bin/td \
	--ro-bind "$program" /opt/program \
	--clearenv --setenv PATH /opt/bin:/usr/bin:/bin --setenv HOME /scratch --setenv TMPDIR /scratch \
	--setenv TDTEST_ISOLATED 1 \
	/opt/program "$@" 3<<-EOF 4<<-EOF
		tester:x:1000:1000::/scratch:/bin/bash
	EOF
		127.0.0.1 localhost
	EOF
