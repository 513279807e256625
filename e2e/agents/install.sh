#!/bin/sh
# Installs the agents that package.json pins into the directory TDTEST_AGENTS, unless they are there already.
set -eu
here=$(cd "$(dirname "$0")" && pwd)

for tool in node npm bwrap socat unshare; do
	if ! command -v $tool >/dev/null; then
		echo "$tool is missing. The agents' tests need Linux with Node.js 20 or later, npm, bubblewrap and socat." >&2
		exit 1
	fi
done

# This copy of the list is made last, so an installation that was interrupted is done again.
installed=$TDTEST_AGENTS/installed.json
if cmp -s "$here/package.json" "$installed"; then
	exit 0
fi

mkdir -p "$TDTEST_AGENTS"
rm -rf "$installed" "$TDTEST_AGENTS/node_modules"
cp "$here/package.json" "$TDTEST_AGENTS"
npm install --prefix "$TDTEST_AGENTS" --ignore-scripts --no-package-lock --no-audit --no-fund

# Two packages put their program in place with an install script. OpenCode's also starts the agent, so they run isolated.
# Each program comes in an optional package, which npm leaves out without a word if it fails to arrive, so try them all.
TDTEST_INSTALLING=1 "$here/isolate.sh" /bin/sh -ec '
	export DISABLE_TELEMETRY=1 DISABLE_AUTOUPDATER=1 OPENCODE_DISABLE_AUTOUPDATE=1
	export COPILOT_OFFLINE=true COPILOT_AUTO_UPDATE=false DO_NOT_TRACK=1 TMPDIR=/tmp
	cd /opt/agents/node_modules
	node @anthropic-ai/claude-code/install.cjs
	node opencode-ai/postinstall.mjs
	for agent in claude codex copilot gemini opencode; do
		/opt/agents/node_modules/.bin/$agent --version
	done'

cp "$here/package.json" "$installed"
