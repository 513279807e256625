// Package mcp serves Tandem over the Model Context Protocol. A tool reads its
// arguments, makes one call to coord, and answers with a JSON object.
//
// The tools are in the tools_ files. A message reaches one by way of stdio.go (lines
// of JSON-RPC), queue.go (one call at a time), the SDK, the middleware in arguments.go
// and caller.go, and register.go (what all tools share).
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

// instructions are given to the agent when its client connects.
const instructions = "" +
	"Tandem coordinates the agents that work on this repository. A task is an issue; these tools and the td " +
	"command share one store and one session. Where task_id is optional, it defaults to your focus.\n\n" +
	"1. Call briefing first. Take work with task_claim, or file it with task_create and then claim it. Read " +
	"task_pack before you carry a task on.\n" +
	"2. Before you choose an approach, task_search with event_type \"rejection\" shows what was already ruled " +
	"out.\n" +
	"3. Call event_add at the moment you decide, find, prove or rule out something. Say why, and name the " +
	"files. To take back an entry, pass its id as corrects.\n" +
	"4. Call file_lock before you edit files that other agents may touch.\n" +
	"5. Call task_handoff before you stop. When the work is committed, call task_submit. You cannot approve " +
	"your own work: another agent reads task_diff and calls task_approve or task_reject.\n\n" +
	"The todo_ tools keep your private checklist of steps, outside the history; a sub-agent passes its name as " +
	"agent, for a list of its own. If you move to another " +
	"worktree, pass its path as cwd to every tool. A refusal has a code and a hint; a hint's td command has a " +
	"tool of like name. Read any \"notices\" in a result: they say what others did to your work."

type server struct {
	*sdk.Server
	opts coord.Options
	// checklistsInMemory stands in for the session's checklists in a directory that has no store.
	checklistsInMemory checklist.Lists
	heartbeats         heartbeats
}

// Serve answers one client, until its input or ctx ends. Nothing stays open
// between calls: each finds the project and the caller's session afresh.
func Serve(ctx context.Context, opts coord.Options, in io.Reader, out io.Writer) error {
	opts.Source = journal.FromMCP
	identity := &sdk.Implementation{Name: "tandem", Version: version.String()}
	options := &sdk.ServerOptions{
		Instructions: instructions,
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	}
	s := &server{Server: sdk.NewServer(identity, options), opts: opts}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s.heartbeats.ctx = ctx
	// An agent that works through its shell may never call a tool.
	if project, err := coord.Open(opts); err == nil {
		s.heartbeats.startFor(project)
	}
	calls := newQueue(newStdio(in, out))
	s.AddReceivingMiddleware(calls.cancellable, dropNullArguments, moveConversationToMetadata, refuseBadArguments)
	s.addJournalTools()
	s.addWorkTools()
	s.addQuestionTools()
	s.addLockTools()
	s.addReviewTools()
	s.addChecklistTools()

	err := s.Run(ctx, calls)
	if ctx.Err() != nil {
		return nil // a signal is how hosts stop a server
	}
	return err
}
