package coord_test

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/journal"
)

// One worker takes an issue and submits it, and only another may approve it.
func Example() {
	if err := takeThroughReview(context.Background()); err != nil {
		fmt.Println(err)
	}
	// Output:
	// took: Parse dates
	// refused: cannot_self_approve
	// now closed
}

func takeThroughReview(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "project")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()

	// Workers in one process tell themselves apart by name.
	as := func(name string) coord.Options {
		return coord.Options{Dir: dir, Env: []string{"HOME=" + dir, "TD_SESSION_ID=" + name}}
	}
	builder, _, err := coord.Init(ctx, as("builder"))
	if err != nil {
		return err
	}
	if _, err := builder.Issues().Create(ctx, coord.Fields{Title: new("Parse dates")}); err != nil {
		return err
	}
	taken, err := builder.Claims().ClaimNext(ctx, coord.Pick{})
	if err != nil {
		return err
	}
	fmt.Println("took:", taken.Issue.Title)

	// A request that names no issue is about the one in focus.
	if _, err := builder.Journal().Log(ctx, coord.Statement{Type: journal.Decision, Text: "ISO 8601 only"}); err != nil {
		return err
	}
	if _, err := builder.Reviews().Submit(ctx, coord.Submit{}); err != nil {
		return err
	}

	verdict := coord.Verdict{Issues: []string{string(taken.ID)}}
	_, err = builder.Reviews().Approve(ctx, verdict)
	if refusal, ok := errors.AsType[*coord.Error](err); ok {
		fmt.Println("refused:", refusal.Code)
	}

	reviewer, err := coord.Open(as("reviewer"))
	if err != nil {
		return err
	}
	approved, err := reviewer.Reviews().Approve(ctx, verdict)
	if err != nil {
		return err
	}
	fmt.Println("now", approved[0].Status)
	return nil
}
