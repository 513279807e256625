package engine

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"testing"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/todo"
)

func TestAFactIsGatheredOnceAndOutsideTheLock(t *testing.T) {
	as := newStore(t)
	p := as("asker")
	var notices []string
	p.Options.Notify = func(message string) { notices = append(notices, message) }

	attempts, gathered := 0, 0
	gather := func(ctx context.Context) (int, error) {
		gathered++
		// This write would time out if the asker still held the store's lock.
		write(t, as("other"), func(txn *Txn) error {
			txn.Save(&todo.Issue{ID: "td-000002", Points: gathered})
			return nil
		})
		return gathered, ctx.Err()
	}
	write(t, p, func(txn *Txn) error {
		attempts++
		txn.Warn("attempt %d", attempts)
		mine, _ := txn.Issues().Get("td-000001")
		txn.Save(&todo.Issue{ID: "td-000001", Points: mine.Points + 1})
		for _, key := range []string{"first", "second", "first"} {
			if _, err := Fact(txn, key, gather); err != nil {
				return err
			}
		}
		if theirs, _ := txn.Issues().Get("td-000002"); theirs.Points != 2 {
			t.Errorf("the last attempt saw write %d of 2", theirs.Points)
		}
		return nil
	})

	if attempts != 3 || gathered != 2 {
		t.Errorf("%d attempts gathered %d facts, want 3 and 2", attempts, gathered)
	}
	stored := read(t, p, func(txn *Txn) []todo.Issue { return txn.LoadIssues([]todo.ID{"td-000001"}) })
	if stored[0].Points != 1 || !slices.Equal(notices, []string{"attempt 3"}) {
		t.Errorf("%d attempts were stored, and the warnings were %q; want only the last", stored[0].Points, notices)
	}
}

func TestAFactThatCannotBeGatheredFailsTheUseCase(t *testing.T) {
	p := newStore(t)("asker")
	broken := errors.New("git is broken")
	_, err := Write(t.Context(), p, "test", func(txn *Txn) (string, error) {
		txn.Save(&todo.Issue{ID: "td-000001"})
		return Fact(txn, "key", func(context.Context) (string, error) { return "", broken })
	})
	stored := read(t, p, func(txn *Txn) int { return len(txn.Issues().Unsettled()) })
	if !errors.Is(err, broken) || stored != 0 {
		t.Errorf("got %v, with %d issues stored", err, stored)
	}
}

func TestAUseCaseCanGetPastAFactsErrorUnlessItWasInterrupted(t *testing.T) {
	p := newStore(t)("asker")
	broken := errors.New("git is broken")
	for _, interrupted := range []bool{false, true} {
		ctx, interrupt := context.WithCancel(t.Context())
		gather := func(context.Context) (string, error) {
			if interrupted {
				interrupt()
			}
			return "", broken
		}
		gotPast, err := Read(ctx, p, func(txn *Txn) (bool, error) {
			_, err := Fact(txn, "key", gather)
			if errors.Is(err, broken) {
				return true, nil
			}
			return false, err
		})
		interrupt()
		if gotPast == interrupted || errors.Is(err, broken) != interrupted {
			t.Errorf("interrupted: %v; got past it: %v, with %v", interrupted, gotPast, err)
		}
	}
}

func TestAUseCaseCannotAskForFactsForEver(t *testing.T) {
	attempts := 0
	known := newFacts()
	err := known.gatherFor(t.Context(), func() error {
		attempts++
		_, err := Fact(&Txn{facts: known}, strconv.Itoa(attempts), func(context.Context) (int, error) { return 0, nil })
		return err
	})
	if !fault.Is(err, fault.Failed) || attempts != maxFacts {
		t.Errorf("got %v after %d attempts", err, attempts)
	}
}
