#!/bin/sh
# Prints a log that carries on from format-1.jsonl in format 2. Once a release has the format, its log is not made again.
#
#	sh format-2.sh /absolute/path/to/td URL-OF-AN-EMPTY-POSTGRESQL-DATABASE > format-2.jsonl
set -eu
program=$1
database=$2
fixtures=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
alone() { env -i PATH="$(dirname "$program"):$PATH" HOME="$scratch" "$@" >&2; }
td() { who=$1; shift; alone TD_SESSION_ID="$who" "$program" "$@"; }

mkdir -p "$scratch/repo/.todos"
cd "$scratch/repo"
alone git config --global user.name test
alone git config --global user.email test@example.com
alone git init -q -b main
alone git commit -q --allow-empty -m Begin
cp "$fixtures/format-1.jsonl" .todos/log.jsonl
td planner init

long=$(printf '%33000s' '' | tr ' ' x)
for n in 1 2 3; do
	[ $n = 3 ] && long=Short
	printf '{"id":"td-f2000%s","title":"Imported %s","description":"%s","status":"open","priority":2,' $n $n "$long"
	printf '"created_at":"2026-01-01T00:00:00Z","comments":[{"id":%s,"text":"A comment"}]}\n' $n
done >"$scratch/issues.jsonl"
td planner import "$scratch/issues.jsonl"
td planner config set land.check true

td author workspace new second --issue td-f20003
cd "$(git worktree list --porcelain | sed -n 's/^worktree //p' | tail -n 1)"
td author start td-f20003
echo text >file.txt
alone git add file.txt
alone git commit -q -m 'Add a file'
td author log 'Added the file'
td author undo
td author log 'The password is correct-horse-battery'
td author redact "$(grep -o 'ev-f20003-[0-9]*' "$scratch/repo/.todos/log.jsonl" | tail -n 1)" --secret correct-horse-battery
td author handoff td-f20003 --done 'The file'
td planner comment td-f20003 'News that the author submits without'
td author review td-f20003
cd "$scratch/repo"
td reviewer check td-f20003
td reviewer approve td-f20003
td reviewer land td-f20003 --rm

alone git init -q --bare "$scratch/origin.git"
alone git remote add origin "$scratch/origin.git"
alone git push -q -u origin main
td planner config set land.mode pr
td planner config set land.pr_command 'echo https://example.com/pull/1'
td planner ask td-f20001 'Which zone?'
td owner answer td-f20001 UTC
td owner run --filter 'id = td-f20001' --agent-command 'echo more >more.txt' --reviewer-command 'td approve "$TD_ISSUE"'
td owner run --filter 'id = td-f20002' --attempts 1 --agent-command 'exit 1' --reviewer none || true

td owner config set land.mode push
td owner team init "$database"
alone git clone -q -b main "$scratch/origin.git" "$scratch/clone"
cd "$scratch/clone"
td member team join "$database"
td member unblock td-f20002
td member workspace new third --issue td-f20002
cd "$(git worktree list --porcelain | sed -n 's/^worktree //p' | tail -n 1)"
td member start td-f20002
td member lock shared.txt
echo text >shared.txt
alone git add shared.txt
alone git commit -q -m 'Add a shared file'
td member handoff td-f20002 --done 'The shared file'

cat "$scratch/clone/.todos/log.jsonl"
