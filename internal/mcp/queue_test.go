package mcp_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/tdtest"
)

const initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":` +
	`{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{"name":"raw","version":"1"}}}`

func toolCall(id int, tool, arguments string) string {
	const call = `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`
	return fmt.Sprintf(call, id, tool, arguments)
}

func cancellation(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id)
}

func ping(id int) string { return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"ping"}`, id) }

// holdLock takes the store's lock, as a long import would.
func holdLock(t *testing.T, repo tdtest.Shell) (release func()) {
	t.Helper()
	lock := flock.New(repo.Path(".todos/lock"))
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	release = func() { _ = lock.Unlock() }
	t.Cleanup(release)
	return release
}

func titles(repo tdtest.Shell) string {
	return repo.TD("list", "--sort", "created", "--json").Get("#.title").Raw
}

func TestPingsAndCancellationsAreHeardWhileACallWaits(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	release := holdLock(t, repo)
	server := repo.Command("td", "mcp")
	in, errIn := server.StdinPipe()
	out, errOut := server.StdoutPipe()
	if err := errors.Join(errIn, errOut, server.Start()); err != nil {
		t.Fatal(err)
	}
	answers := bufio.NewScanner(out)
	exchange := func(wantID int64, messages ...string) {
		t.Helper()
		_, _ = io.WriteString(in, strings.Join(messages, "\n")+"\n")
		if !answers.Scan() || gjson.Get(answers.Text(), "id").Int() != wantID {
			t.Fatalf("got %q, want the answer to %d", answers.Text(), wantID)
		}
	}
	create := func(id int, title string) string { return toolCall(id, "task_create", `{"title":"`+title+`"}`) }

	exchange(0, initialize, create(1, "Waiting"), create(2, "First"), create(3, "Queued"), create(4, "Second"), ping(5))
	exchange(5)
	exchange(6, cancellation(3), cancellation(1), cancellation(99), ping(6))
	release()
	exchange(2)
	exchange(4)

	_ = in.Close()
	if answers.Scan() {
		t.Errorf("a cancelled call was answered: %s", answers.Text())
	}
	if err := server.Wait(); err != nil {
		t.Error(err)
	}
	if got := titles(repo); got != `["First","Second"]` {
		t.Errorf("the issues are %s", got)
	}
}

func TestAClientThatTimesOutAndTriesAgainMakesNoDuplicate(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	c := connectAs(t, newClient("test"), &sdk.ClientSessionOptions{ProtocolVersion: "2025-06-18"}, repo)
	release := holdLock(t, repo)

	for range 3 {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		_, err := c.CallTool(ctx, &sdk.CallToolParams{Name: "task_create", Arguments: args{"title": "Given up"}})
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("with the lock held, the call gave %v", err)
		}
	}
	// A read needs no lock, but waits its turn. So its answer shows that the calls before it are over.
	c.call("todo_get", nil)
	release()

	c.call("task_create", args{"title": "Tried again"})
	if got := titles(repo); got != `["Tried again"]` {
		t.Errorf("the issues are %s", got)
	}
}
