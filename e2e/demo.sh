#!/bin/sh
# Tandem's main job, in a scratch repository, with the td that is on PATH.
# It stops at the first surprise, and checks how everything ended.
set -eu

scratch=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$scratch"' EXIT

say() { printf '\n== %s\n' "$*"; }
fail() { echo "demo failed: $*" >&2 && exit 1; }
expect() { [ "$2" = "$3" ] || fail "$1: got $2, want $3"; }

# run WHO COMMAND... runs a command in that agent's worktree. An agent is what it
# is to td: the variables that Claude Code, Codex and the others set.
run() {
	case $1 in
	ada) tree=ada identity=CODEX_THREAD_ID=ada ;;
	bob) tree=bob identity=CURSOR_CONVERSATION_ID=bob ;;
	cy) tree=cy identity=COPILOT_AGENT_SESSION_ID=cy ;;
	dee) tree=cy identity=GEMINI_CLI=1 ;;
	lead) tree=shop identity=CLAUDE_CODE_SESSION_ID=lead ;;
	esac
	shift
	(cd "$scratch/$tree" && env -i PATH="$PATH" HOME="$scratch" GIT_CONFIG_NOSYSTEM=1 "$identity" "$@")
}

# show is run, in public. It keeps the output in $said.
show() {
	printf '%s$' "$1"
	(shift && for word; do case $word in *' '*) printf " '%s'" "$word" ;; *) printf ' %s' "$word" ;; esac; done)
	echo
	status=0
	said=$(run "$@" 2>&1) || status=$?
	printf '%s\n' "$said" | sed "s|$scratch/||g; s/^./    &/"
	return $status
}

# refused WORDS WHO COMMAND... is a command that must fail, saying those words.
refused() {
	words=$1 && shift
	if show "$@"; then fail "that should have been refused"; fi
	case $said in *"$words"*) ;; *) fail "the refusal does not say: $words" ;; esac
}

commit() { run "$1" sh -c 'echo "$2" >"$1" && git add "$1" && git commit -qm "Write $1"' sh "$2" "$3"; }
first_id() { sed -n 's/.*\(td-[0-9a-f]\{6\}\).*/\1/p' | sed 1q; }
count() { grep -o "$1" | wc -l | tr -d ' '; }

say "A repository, a backlog, and a worktree for each of three agents"
printf '[user]\nname = Demo\nemail = demo@example.com\n[init]\ndefaultBranch = main\n' >"$scratch/.gitconfig"
mkdir "$scratch/shop"
run lead git init -q
commit lead config.txt 'timeout = 10'
run lead td init >/dev/null
for title in 'Add a cart' 'Add a search box' 'Add order emails'; do show lead td create "$title"; done
for agent in ada bob cy; do run lead git worktree add -q -b $agent ../$agent; done

say "All three run 'td next --claim' at the same moment"
for agent in ada bob cy; do run $agent td next --claim >"$scratch/$agent.claim" & done
wait
a=$(first_id <"$scratch/ada.claim") b=$(first_id <"$scratch/bob.claim") c=$(first_id <"$scratch/cy.claim")
echo "ada got $a, bob got $b, cy got $c"
expect "different issues claimed" "$(printf '%s\n' "$a" "$b" "$c" | sort -u | count td-)" 3
run ada td workspace link "$a" >/dev/null
run bob td workspace link "$b" >/dev/null
run cy td workspace link "$c" >/dev/null

say "Ada locks a file, so Bob cannot"
show ada td lock config.txt
commit ada config.txt 'timeout = 30'
refused "$a" bob td lock config.txt

say "Bob edits it anyway, sees the conflict coming, and backs out"
run bob sh -c 'echo "timeout = 5" >config.txt'
show bob td conflicts
expect "conflicts forecast" "$(run bob td conflicts --json | count '"kind":"conflict"')" 1
run bob git checkout -q config.txt
commit bob bob.txt 'untested'
run bob td handoff "$b" --done 'All of it' >/dev/null
show bob td review "$b"

say "Cy runs out of context, and Dee carries on from the handoff"
commit cy cy.txt 'half'
show cy td log --decision 'Plain text, no templates'
show cy td handoff "$c" --done 'The happy path' --remaining 'Empty input'
run dee td usage --new-session >/dev/null
show dee td context "$c"
case $said in *'Empty input'*) ;; *) fail "the handoff did not reach Dee" ;; esac
commit dee cy.txt 'whole'
show dee td log 'Empty input is handled'
show dee td review "$c"

say "Ada submits, and may not approve her own work, even from a new session"
run ada td handoff "$a" --done 'A longer timeout' >/dev/null
show ada td review "$a"
run ada td usage --new-session >/dev/null
refused 'someone else must approve' ada td approve "$a"

say "A reviewer in the main worktree rejects one and approves the rest"
show lead td reviewable
show lead td reject "$b" --reason 'It has no test'
show lead td approve "$a" "$c"
commit bob bob.txt 'tested'
show bob td review "$b"
show lead td approve "$b"

say "The approved commits land on main"
show lead td land --all

verdicts=$(run lead td show "$a" "$b" "$c" --json | grep -o '"review_history":[^]]*')
expect "issues closed" "$(run lead td list --status closed --json | count '"id":"td-')" 3
expect "approvals" "$(echo "$verdicts" | count '"decision":"approved"')" 3
expect "rejections" "$(echo "$verdicts" | count '"decision":"changes_requested"')" 1
expect "independent verdicts" "$(echo "$verdicts" | count '"independence":"independent"')" 4
expect "main's files" "$(run lead cat config.txt bob.txt cy.txt | tr '\n' ,)" 'timeout = 30,tested,whole,'
expect "locks left" "$(run lead td locks --json)" '[]'
expect "git status" "$(run lead git status --porcelain)" ''
say "Checked: three issues closed by independent review, their code on main, no lock left"

say "Now all of that as one command, with two scripts standing in for the agents"
for title in 'Add a wish list' 'Add gift cards' 'Add returns'; do show lead td create "$title"; done
cat >"$scratch/work.sh" <<'SCRIPT'
# The prompt is on stdin. A first try has no test, and the rework adds one.
if grep -q 'It has no test'; then echo tested; else echo untested; fi >"$TD_ISSUE.txt"
SCRIPT
cat >"$scratch/review.sh" <<'SCRIPT'
if grep -qx tested "$TD_ISSUE.txt"; then td approve "$TD_ISSUE"; else td reject "$TD_ISSUE" --reason 'It has no test'; fi
SCRIPT
show lead td run -j 3 --agent-command 'sh ~/work.sh' --reviewer-command 'sh ~/review.sh'

expect "issues closed" "$(run lead td list --status closed --json | count '"id":"td-')" 6
expect "the run's files" "$(run lead sh -c 'cat td-*.txt' | tr '\n' ,)" 'tested,tested,tested,'
expect "worktrees left" "$(run lead git worktree list | count "$scratch")" 4
expect "git status" "$(run lead git status --porcelain)" ''
say "Checked: three more issues worked on, sent back, mended, approved and landed, and their workspaces gone"
