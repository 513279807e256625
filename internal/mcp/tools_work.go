package mcp

import (
	"context"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

func (s *server) addWorkTools() {
	s.addPlanTools()
	addProjectTool(s, tool{
		name: "briefing",
		description: "Call first: who you are, your tasks and their handoffs, rework, what you may " +
			"review, what is ready.",
	}, brief)
	addProjectTool(s, tool{
		name:        "task_claim",
		description: "Take a task, which nobody else then can. With no task_id, the best that is ready.",
	}, claim)
	addProjectTool(s, tool{
		name:        "task_handoff",
		description: "Record where the work stands, for whoever carries on. Call before you stop.",
	}, handOff)
	addProjectTool(s, tool{
		name: "task_query",
		description: `List tasks by a TDQ condition, such as: status = open AND priority <= P1 AND ` +
			`labels ~ "auth" sort:-updated`,
		readOnly: true,
	}, queryTasks)
}

type briefingArgs struct {
	NewSession bool `json:"new_session,omitempty" jsonschema:"true at the start of a conversation"`
	cwdArg
}

type briefingResult struct {
	Session session.ID `json:"session"`
	Text    string     `json:"text"`
}

func brief(ctx context.Context, p *coord.Project, in briefingArgs) (briefingResult, error) {
	briefing, err := p.Sessions().Brief(ctx, in.NewSession)
	return briefingResult{Session: briefing.Me.ID, Text: briefing.Text(false)}, err
}

type claimArgs struct {
	Task   string `json:"task_id,omitempty"`
	Take   bool   `json:"take,omitempty" jsonschema:"overrule a live holder; needs a reason"`
	Reason string `json:"reason,omitempty"`
	cwdArg
}

type claimResult struct {
	moveResult
	Title       string             `json:"title"`
	Goal        string             `json:"goal,omitempty"`
	Description string             `json:"description,omitempty"`
	Acceptance  string             `json:"acceptance,omitempty"`
	Related     []journal.Relative `json:"related,omitempty"`
}

func claim(ctx context.Context, p *coord.Project, in claimArgs) (claimResult, error) {
	var result coord.Result
	var err error
	if in.Task == "" {
		result, err = p.Claims().ClaimNext(ctx, coord.Pick{})
	} else {
		move := coord.Move{Issues: []string{in.Task}, Take: in.Take, Reason: in.Reason}
		result, err = onlyResult(p.Claims().Start(ctx, coord.Start{Move: move}))
	}
	return claimResult{
		moveResult:  newMoveResult(result),
		Title:       result.Issue.Title,
		Goal:        result.Issue.Goal,
		Description: result.Issue.Description,
		Acceptance:  result.Issue.Acceptance,
		Related:     result.Related,
	}, err
}

type handoffArgs struct {
	taskArgs
	journal.Handoff
	FromTodo bool   `json:"from_todo,omitempty" jsonschema:"add your checklist to done and remaining"`
	Agent    string `json:"agent,omitempty" jsonschema:"whose checklist"`
	Release  bool   `json:"release,omitempty" jsonschema:"give up the claim too"`
}

type handoffResult struct {
	Task  todo.ID         `json:"task_id"`
	Event journal.EntryID `json:"event_id"`
}

func handOff(ctx context.Context, p *coord.Project, in handoffArgs) (handoffResult, error) {
	entry, err := p.Journal().Handoff(ctx, coord.Handoff{
		Issue: in.Task, Handoff: in.Handoff, FromChecklist: in.FromTodo, Agent: in.Agent, Release: in.Release,
	})
	return handoffResult{Task: entry.Issue, Event: entry.ID}, err
}

type queryArgs struct {
	Query string `json:"query"`
	cwdArg
}

type queryResult struct {
	Tasks []queryRow `json:"tasks"`
	Total int        `json:"total"`
}

type queryRow struct {
	Task     todo.ID       `json:"task_id"`
	Title    string        `json:"title"`
	Status   todo.Status   `json:"status"`
	Type     todo.Type     `json:"type"`
	Priority todo.Priority `json:"priority"`
}

func newQueryRow(issue *todo.Issue) queryRow {
	return queryRow{Task: issue.ID, Title: issue.Title, Status: issue.Status, Type: issue.Type, Priority: issue.Priority}
}

func queryTasks(ctx context.Context, p *coord.Project, in queryArgs) (queryResult, error) {
	condition, err := query.Parse(in.Query)
	if err != nil {
		return queryResult{}, err
	}
	found, err := p.Issues().List(ctx, coord.Filter{Query: condition, All: true, Limit: maxListed})
	out := queryResult{Tasks: []queryRow{}, Total: found.Total}
	for _, issue := range found.Issues {
		out.Tasks = append(out.Tasks, newQueryRow(&issue))
	}
	return out, err
}
