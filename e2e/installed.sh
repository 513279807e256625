#!/bin/sh
# Runs the main job with td as users get it: from an archive of make dist, and
# from go install. Run it at the root of a checkout, after make dist.
set -eu
root=$(pwd)
module=$(go list -m)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# check DIRECTORY VERSION runs the td in DIRECTORY, away from the checkout.
check() (
	cd "$scratch"
	PATH=$1:$PATH
	case $(td version --short) in
	*"$2") ;;
	*) echo "$1/td reports $(td version --short), not $2" >&2 && exit 1 ;;
	esac
	sh "$root/e2e/demo.sh" >"$scratch/demo.log" 2>&1 || { cat "$scratch/demo.log" >&2 && exit 1; }
	echo "ok: $1/td $(td version --short)"
)

(cd dist && if command -v sha256sum >/dev/null; then sha256sum -c checksums.txt; else shasum -a 256 -c checksums.txt; fi)
platform=$(go env GOHOSTOS)_$(go env GOHOSTARCH)
name=$(basename dist/tandem_*_"$platform".tar.gz .tar.gz)
tar -xzf "dist/$name.tar.gz" -C "$scratch"
version=${name#tandem_}
check "$scratch/$name" "${version%_"$platform"}"

# go asks git for the module, and git finds it in a local repository of HEAD.
git init -q "$scratch/origin"
git archive HEAD | tar -x -C "$scratch/origin"
git -C "$scratch/origin" add -A
git -C "$scratch/origin" -c user.name=ci -c user.email=ci@example.com -c commit.gpgsign=false commit -qm "Install this"
commit=$(git -C "$scratch/origin" rev-parse --short=12 HEAD)
(
	cd "$scratch"
	export GIT_ALLOW_PROTOCOL=file GIT_CONFIG_COUNT=1
	export GIT_CONFIG_KEY_0="url.file://$scratch/origin.insteadOf" GIT_CONFIG_VALUE_0="https://$module"
	GOPRIVATE=${module%/*} GOBIN=$scratch/gobin go install "$module/cmd/td@$commit"
)
check "$scratch/gobin" "$commit"
