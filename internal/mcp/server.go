// Package mcp serves Tandem over the Model Context Protocol. A tool reads its
// arguments, makes one call to coord, and answers with a JSON object.
package mcp

import (
	"context"
	"io"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/version"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo/checklist"
)

const instructions = `Tandem coordinates the agents that work on this repository. A task is an issue; these tools and the td command share one store and one session.

1. Call briefing first. Take work with task_claim, or file it with task_create and then claim it. Read task_pack before you carry a task on.
2. Before you choose an approach, task_search with event_type "rejection" shows what was already ruled out.
3. Call event_add at the moment you decide, find, prove or rule out something. Say why, and name the files. To take back an entry, pass its id as corrects.
4. Call file_lock before you edit files that other agents may touch.
5. Call task_handoff before you stop. When the work is committed, call task_submit. You cannot approve your own work: another agent reads task_diff and calls task_approve or task_reject.

The todo_ tools keep your private checklist of steps, outside the history. If you move to another worktree, pass its path as cwd to every tool. A refusal has a code and a hint; a hint's td command has a tool of like name. Read any "notices" in a result: they say what others did to your work.`

type server struct {
	*sdk.Server
	opts coord.Options
	// memory holds the checklists where there is no store.
	memory checklist.Lists
}

// Serve answers one client, until its input or ctx ends. Nothing stays open
// between calls: each finds the project and the caller's session afresh.
func Serve(ctx context.Context, opts coord.Options, in io.Reader, out io.Writer) error {
	opts.Source = journal.FromMCP
	s := &server{opts: opts, Server: sdk.NewServer(
		&sdk.Implementation{Name: "tandem", Version: version.String()},
		&sdk.ServerOptions{Instructions: instructions, Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}}},
	)}
	calls := newQueue(newStdio(in, out))
	s.AddReceivingMiddleware(calls.cancellable, nullMeansAbsent, conversationIsMetadata, codeBadArguments)
	s.addJournalTools()
	s.addWorkTools()
	s.addLockTools()
	s.addReviewTools()
	s.addChecklistTools()

	err := s.Run(ctx, calls)
	if ctx.Err() != nil {
		return nil //nolint:nilerr // a signal is how hosts stop a server
	}
	return err
}
