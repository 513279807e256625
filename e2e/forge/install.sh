#!/bin/sh
# Links gh and gitea into the directory TDTEST_FORGE. One that is not on the PATH is installed there, from conda-forge.
set -eu
mkdir -p "$TDTEST_FORGE/bin"

for tool in bwrap curl; do
	if ! command -v $tool >/dev/null; then
		echo "$tool is missing. The forges' tests need Linux with bubblewrap and curl." >&2
		exit 1
	fi
done

for package in gh=2.102.0 gitea=1.25.5; do
	name=${package%=*}
	prefix=$TDTEST_FORGE/$name-${package#*=}
	program=$(command -v "$name") || program=$prefix/bin/$name
	# The mark is made last, so an installation that was interrupted is done again.
	if [ "$program" = "$prefix/bin/$name" ] && [ ! -e "$prefix/installed" ]; then
		if ! command -v micromamba >/dev/null; then
			echo "$name is missing. Put it on the PATH, or install micromamba so that this can fetch it." >&2
			exit 1
		fi
		rm -rf "$prefix"
		micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$package"
		touch "$prefix/installed"
	fi
	ln -sf "$program" "$TDTEST_FORGE/bin/$name"
done
