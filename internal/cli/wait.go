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
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// defaultWait is how long a wait lasts if the user gives no limit, so that an agent never hangs for ever.
const defaultWait = 10 * time.Minute

// parseWaitLimit reads how long to wait: a duration, or "forever".
func parseWaitLimit(s string) (time.Duration, error) {
	if s == "forever" {
		return coord.Forever, nil
	}
	limit, err := text.ParseDuration(s)
	// A limit of zero would mean that --wait was not given. --wait=0s must still end in a timeout.
	return max(limit, time.Nanosecond), err
}

// waitFlag declares --wait[=DURATION].
func waitFlag(cmd *cobra.Command, limit *time.Duration, usage string) {
	flag := cmd.Flags().VarPF(parsed(limit, "duration", parseWaitLimit), "wait", "", usage+", this long or forever")
	flag.NoOptDefVal = text.Age(defaultWait)
}

// checkStrayDuration catches --wait 30s, which would otherwise lock a file named 30s.
func checkStrayDuration(wait time.Duration, args []string) error {
	for _, arg := range args {
		if _, err := time.ParseDuration(arg); err == nil && wait == defaultWait {
			return fault.New(fault.Usage, "is %s how long to wait, or a file?", arg).
				WithHint("write --wait=%s, or ./%[1]s", arg)
		}
	}
	return nil
}

// whileParentLives returns a context that ends when the process that started td does. If an agent dies while td
// waits, td would otherwise go on to take a lock or an issue that nobody will use.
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
	status                    string
	answer, ready, reviewable bool
	limit                     time.Duration
}

func (a *app) waitCommand() *cobra.Command {
	w := awaited{limit: defaultWait}
	cmd := &cobra.Command{
		Use:   "wait [ID]",
		Short: "Wait for an issue's verdict, answer or status, or for work",
		Args:  cobra.MaximumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			ctx, stop := whileParentLives(ctx)
			defer stop()
			return a.wait(ctx, project.Waits(), w, firstArg(args))
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&w.status, "for", "", "wait for this `status`, or for landed or answer, and not for the verdict")
	flags.BoolVar(&w.answer, "answer", false, "wait for the answer to what was asked with td ask")
	flags.BoolVar(&w.ready, "ready", false, "wait until an issue is ready to take")
	flags.BoolVar(&w.reviewable, "reviewable", false, "wait until there is an issue that you may review")
	flags.Var(parsed(&w.limit, "duration", parseWaitLimit), "timeout",
		"give up after this long, or forever (default "+text.Age(defaultWait)+")")
	aliasFlags(cmd, map[string][]string{"for": {"status", "until"}})
	return cmd
}

// wait waits for the one thing that the flags or the issue name, and prints it.
func (a *app) wait(ctx context.Context, waits coord.Waits, w awaited, issue string) error {
	forIssue := issue != "" || w.status != "" || w.answer
	forAnswer := strings.EqualFold(w.status, "answer") || strings.EqualFold(w.status, "answered")
	switch {
	case w.answer && w.status != "" && !forAnswer:
		return fault.New(fault.Usage, "wait for one thing: --answer or --for %s", w.status)
	case countTrue(forIssue, w.ready, w.reviewable) > 1:
		return fault.New(fault.Usage, "wait for one thing: an issue, --ready or --reviewable")
	case w.ready:
		return a.emitNext(waits.Ready(ctx, coord.Pick{}, w.limit))
	case w.reviewable:
		issues, err := waits.Reviewable(ctx, w.limit)
		if err != nil {
			return err
		}
		return emit(a, issues, func(p *page) { p.issues("", issues) })
	case w.answer || forAnswer:
		return a.emitWaitResult(waits.Answer(ctx, issue, w.limit))
	case w.status == "":
		return a.emitWaitResult(waits.Verdict(ctx, issue, w.limit))
	case strings.EqualFold(w.status, string(todo.Landed)):
		return a.emitWaitResult(waits.Landing(ctx, issue, w.limit))
	}
	status, err := todo.ParseStatus(w.status)
	if err != nil {
		return err
	}
	return a.emitWaitResult(waits.Status(ctx, issue, status, w.limit))
}

func (a *app) emitWaitResult(news coord.WaitResult, err error) error {
	if err != nil {
		return err
	}
	return emit(a, news, func(p *page) {
		line := strings.ToUpper(spaced(news.Event)) + " " + string(news.ID)
		if news.Answer != nil {
			line += " by " + news.Answer.Author
		}
		if news.Reason == "" {
			p.line("%s", line)
		} else {
			p.indented(line+": ", review.Round{Reason: news.Reason, Points: news.Points}.String())
		}
	})
}
