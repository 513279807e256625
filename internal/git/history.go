package git

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Parents maps each commit that the tips reach, and that none of the excluded
// commits reaches, to its parents. Empty tips and exclusions are ignored.
func (r *Repo) Parents(ctx context.Context, tips []string, excluded ...string) (map[string][]string, error) {
	revisions := append(nonEmpty(tips), excluding(excluded)...)
	args := slices.Concat([]string{"rev-list", "--parents", "--end-of-options"}, revisions, []string{"--"})
	out, err := r.shared().output(ctx, args...)
	parents := map[string][]string{}
	for line := range strings.Lines(out) {
		commits := strings.Fields(line)
		parents[commits[0]] = commits[1:]
	}
	return parents, err
}

// CopiesIn lists the commits of tip that have the same patch as a commit which only originals has, as after a rebase.
func (r *Repo) CopiesIn(ctx context.Context, tip, originals string) ([]string, error) {
	out, err := r.shared().output(ctx, "rev-list", "--cherry-mark", "--right-only",
		"--end-of-options", originals+"..."+tip, "--")
	var copies []string
	for marked := range strings.FieldsSeq(out) {
		if commit, isCopy := strings.CutPrefix(marked, "="); isCopy {
			copies = append(copies, commit)
		}
	}
	return copies, err
}

// BranchesWith lists the local branches that have a commit in their history.
func (r *Repo) BranchesWith(ctx context.Context, commit string) ([]string, error) {
	out, err := r.shared().output(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", "--contains="+commit, branchPrefix)
	return strings.Fields(out), err
}

// HasCommit reports whether the repository has a commit, which git gc may have deleted.
func (r *Repo) HasCommit(ctx context.Context, commit string) (bool, error) {
	found, err := r.revParse(ctx, Worktree{}, commit)
	return found != "", err
}

// Join returns one commit that stands for several: it has all of their histories,
// and their files merged, with any conflict left marked. If one of them has the
// others in its history, that one is returned, and with none the result is "".
func (r *Repo) Join(ctx context.Context, commits []string) (string, error) {
	if len(commits) > 1 {
		out, err := r.shared().output(ctx, append([]string{"merge-base", "--independent", "--end-of-options"}, commits...)...)
		if err != nil {
			return "", err
		}
		commits = strings.Fields(out)
	}
	if len(commits) == 0 {
		return "", nil
	}
	joined := commits[0]
	for _, next := range commits[1:] {
		merge, err := r.Merge(ctx, Base{Tip: joined}, next)
		if err != nil {
			return "", err
		}
		joined, err = r.shared().throwawayCommit(ctx, merge.Tree, joined, next)
		if err != nil {
			return "", err
		}
	}
	return joined, nil
}

// makesCommit matches the messages that git puts in a reflog when it makes a
// commit, as opposed to moving to one that exists.
func makesCommit() *regexp.Regexp {
	return regexp.MustCompile(`^(commit( \(\w+\))?|am|revert|cherry-pick): ` +
		`|^[^:]*\((pick|reword|edit|squash|fixup|continue|merge)\): ` + // the steps of a rebase
		`|^[^:]*: Merge made by `)
}

// MadeIn lists the commits that were made in a worktree, as far as its reflog
// remembers. Without a reflog file, as with reftable, it lists none.
func (r *Repo) MadeIn(w Worktree) []string {
	reflog, _ := os.ReadFile(filepath.Join(w.GitDir, "logs", "HEAD"))
	var made []string
	making := makesCommit()
	for line := range strings.Lines(string(reflog)) {
		header, message, _ := strings.Cut(strings.TrimSpace(line), "\t")
		fields := strings.Fields(header) // the old commit, the new one, who and when
		if len(fields) > 1 && making.MatchString(message) && message != "cherry-pick: fast-forward" {
			made = append(made, fields[1])
		}
	}
	return made
}

// Commit is one line of history.
type Commit struct {
	Hash    string `json:"hash"`
	Subject string `json:"subject"`
}

// Commits lists, newest first, the history of tip that none of the excluded
// commits holds. Empty exclusions are ignored.
func (r *Repo) Commits(ctx context.Context, tip string, excluded ...string) ([]Commit, error) {
	return r.shared().commits(ctx, append([]string{"--end-of-options", tip}, excluding(excluded)...)...)
}

// commits lists what rev-list finds with these arguments.
func (c command) commits(ctx context.Context, args ...string) ([]Commit, error) {
	args = slices.Concat([]string{"rev-list", "--no-commit-header", "--format=%H %s"}, args, []string{"--"})
	out, err := c.output(ctx, args...)
	var commits []Commit
	for line := range strings.Lines(out) {
		hash, subject, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		commits = append(commits, Commit{Hash: hash, Subject: subject})
	}
	return commits, err
}

// excluding turns commits into the arguments by which rev-list leaves out their history.
func excluding(commits []string) []string {
	var args []string
	for _, commit := range nonEmpty(commits) {
		args = append(args, "^"+commit)
	}
	return args
}
