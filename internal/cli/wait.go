package cli

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// defaultWait is the limit of a wait that was given none, so that no agent hangs for good.
const defaultWait = 10 * time.Minute

func parseLimit(s string) (time.Duration, error) {
	if s == "forever" {
		return coord.Forever, nil
	}
	limit, err := text.ParseDuration(s)
	// Even the shortest wait ends in a timeout, and not in what it waited out.
	return max(limit, time.Nanosecond), err
}

// waitFlag declares --wait[=DURATION].
func waitFlag(cmd *cobra.Command, limit *time.Duration, usage string) {
	cmd.Flags().VarPF(parsed(limit, "duration", parseLimit), "wait", "", usage+", this long or forever").NoOptDefVal = text.Age(defaultWait)
}

// strayDuration catches --wait 30s, which would otherwise lock a file named 30s.
func strayDuration(wait time.Duration, args []string) error {
	for _, arg := range args {
		if _, err := time.ParseDuration(arg); err == nil && wait == defaultWait {
			return fault.New(fault.Usage, "is %s how long to wait, or a file?", arg).WithHint("write --wait=%s, or ./%[1]s", arg)
		}
	}
	return nil
}

// whileParentLives ends a wait whose caller has gone. Nobody would hear of the
// result, and a lock or a claim would be taken for nobody.
func whileParentLives(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	parent := os.Getppid()
	go func() {
		for os.Getppid() == parent {
			select {
			case <-ctx.Done():
				return
			case <-time.After(time.Second):
			}
		}
		cancel(errors.New("the process that started td has ended"))
	}()
	return ctx, func() { cancel(nil) }
}

// awaited is what td wait was asked to wait for.
type awaited struct {
	status            string
	ready, reviewable bool
	limit             time.Duration
}

func (a *app) waitCommand() *cobra.Command {
	w := awaited{limit: defaultWait}
	cmd := &cobra.Command{
		Use: "wait [ID]", Short: "Wait for an issue's verdict or status, or for work", Args: cobra.MaximumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, args []string) error {
			ctx, stop := whileParentLives(ctx)
			defer stop()
			return a.wait(ctx, p.Waits(), w, strings.Join(args, ""))
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&w.status, "for", "", "wait for this `status`, or for landed, and not for the verdict")
	flags.BoolVar(&w.ready, "ready", false, "wait until an issue is ready to take")
	flags.BoolVar(&w.reviewable, "reviewable", false, "wait until there is an issue that you may review")
	flags.Var(parsed(&w.limit, "duration", parseLimit), "timeout", "give up after this long, or forever (default "+text.Age(defaultWait)+")")
	spellings(cmd, map[string][]string{"for": {"status", "until"}})
	return cmd
}

func (a *app) wait(ctx context.Context, waits coord.Waits, w awaited, ref string) error {
	switch {
	case w.ready && w.reviewable, (w.ready || w.reviewable) && ref+w.status != "":
		return fault.New(fault.Usage, "wait for one thing: an issue, --ready or --reviewable")
	case w.ready:
		return a.emitNext(waits.Ready(ctx, coord.Pick{}, w.limit))
	case w.reviewable:
		issues, err := waits.Reviewable(ctx, w.limit)
		if err != nil {
			return err
		}
		return emit(a, issues, func(p *page) { p.issues("", issues) })
	case w.status == "":
		return a.emitNews(waits.Verdict(ctx, ref, w.limit))
	case strings.EqualFold(w.status, string(todo.Landed)):
		return a.emitNews(waits.Landing(ctx, ref, w.limit))
	}
	status, err := todo.ParseStatus(w.status)
	if err != nil {
		return err
	}
	return a.emitNews(waits.Status(ctx, ref, status, w.limit))
}

func (a *app) emitNews(news coord.WaitResult, err error) error {
	if err != nil {
		return err
	}
	return emit(a, news, func(p *page) {
		line := strings.ToUpper(strings.ReplaceAll(news.Event, "_", " ")) + " " + string(news.ID)
		if news.Reason == "" {
			p.line("%s", line)
		} else {
			p.indented(line+": ", news.Reason)
		}
	})
}

// awaitNext is td next --wait.
func (a *app) awaitNext(ctx context.Context, waits coord.Waits, pick coord.Pick, claim bool, limit time.Duration) error {
	ctx, stop := whileParentLives(ctx)
	defer stop()
	if claim {
		return a.emitClaimed(waits.Claim(ctx, pick, limit))
	}
	return a.emitNext(waits.Ready(ctx, pick, limit))
}
