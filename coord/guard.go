package coord

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// Obstacle is another session's lock on something that the caller wants.
type Obstacle struct {
	// Path is the file or pattern that is wanted, from the worktree's root.
	Path string   `json:"path"`
	Lock LockInfo `json:"lock"`
	// Message says who holds it, where, and for what.
	Message string `json:"message"`
	// TypedPath is Path as the caller would have to type it in its own directory.
	TypedPath string `json:"-"`
}

func (t *txn) obstacle(wanted string, held workspace.Lock) Obstacle {
	info := t.lockInfos([]workspace.Lock{held})[0]
	message := wanted + " is locked"
	if string(held.Pattern) != wanted {
		message = fmt.Sprintf("%s overlaps %s, locked", wanted, held.Pattern)
	}
	if held.Shared {
		message += " (shared)"
	}
	message += " by " + t.describe(held.Session)
	if held.Issue != "" {
		message += " for " + string(held.Issue)
	}
	issue, _ := t.Issues().Get(held.Issue)
	typed := wanted
	if root := t.p.Root(); root != t.p.dir {
		typed = filepath.ToSlash(root) + "/" + wanted
	}
	return Obstacle{wanted, info, message + waitsFor(&issue), typed}
}

// waitsFor finishes a sentence about an issue whose code is pending; else it is empty.
func waitsFor(issue *todo.Issue) string {
	switch {
	case !workspace.Pending(issue):
		return ""
	case issue.Status == todo.InReview:
		return ", which waits for review"
	default:
		return ", which is approved and waits to land"
	}
}

// Refusal is the error, with the code locked, that obstacles amount to. It is nil
// if there are none.
func Refusal(obstacles []Obstacle) error {
	if len(obstacles) == 0 {
		return nil
	}
	messages := make([]string, len(obstacles))
	for i, o := range obstacles {
		messages[i] = o.Message
	}
	failure := fault.New(fault.Locked, "%s", joinFirst(5, messages, "\n"))
	first := obstacles[0]
	wait := "work on other files, or wait with: td lock --wait " + text.ShellPath(first.TypedPath)
	switch first.Lock.State {
	case LockAwaitsReview:
		return failure.WithHint("the lock ends once %s is reviewed and landed (td reviewable); %s", first.Lock.Issue, wait)
	case LockAwaitsLanding:
		return failure.WithHint("the lock ends with: td land %s; %s", first.Lock.Issue, wait)
	default:
		return failure.WithHint("%s", wait)
	}
}

// inTheWay keeps, of the locks on something, those that keep the caller from
// changing it. Shared ones do not if the caller has a share.
func (t *txn) inTheWay(path string, locks []workspace.Lock) []Obstacle {
	sharing := slices.ContainsFunc(locks, t.mayUse)
	var obstacles []Obstacle
	for _, held := range locks {
		if (!held.Shared || !sharing) && !t.mayUse(held) && t.binds(held) {
			obstacles = append(obstacles, t.obstacle(path, held))
		}
	}
	return obstacles
}

// guard checks files that are named from the worktree's root.
func (t *txn) guard(files ...string) []Obstacle {
	obstacles := []Obstacle{}
	for _, file := range files {
		obstacles = append(obstacles, t.inTheWay(file, t.Locks().Covering(file, t.p.letters()))...)
	}
	return obstacles
}

// Guard returns the other sessions' locks on these files and directories. Paths
// outside the project have none.
func (l Locks) Guard(ctx context.Context, paths []string) ([]Obstacle, error) {
	places := slices.DeleteFunc(l.p.places(paths), func(pl place) bool { return pl.root == "" })
	return read(ctx, l.p, func(t *txn) ([]Obstacle, error) {
		obstacles := []Obstacle{}
		for _, pl := range places {
			if pattern, err := pl.pattern(); err == nil && (pl.directory || strings.Contains(pl.rest, "*")) {
				locks := t.Locks().Overlapping(workspace.Lock{Pattern: pattern}, l.p.letters())
				obstacles = append(obstacles, t.inTheWay(string(pattern), locks)...)
			} else {
				obstacles = append(obstacles, t.guard(pl.file())...)
			}
		}
		return obstacles, nil
	})
}

// GuardStaged is Guard for the files that the next commit would change.
func (l Locks) GuardStaged(ctx context.Context) ([]Obstacle, error) {
	here, ok := l.p.checkout(l.p.here())
	if !ok {
		return nil, fault.New(fault.Git, "nothing is staged outside a git worktree")
	}
	files, err := l.p.repo.StagedFiles(ctx, here, l.p.getenv("GIT_INDEX_FILE"))
	if err != nil {
		return nil, err
	}
	return read(ctx, l.p, func(t *txn) ([]Obstacle, error) { return t.guard(files...), nil })
}
