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
	add(s, tool{name: "briefing",
		description: "Call first: who you are, your tasks and their handoffs, rework, what you may review, what is ready."}, brief)
	add(s, tool{name: "task_claim", description: "Take a task, which nobody else then can. With no task_id, the best that is ready."}, claim)
	add(s, tool{name: "task_handoff", description: "Record where the work stands, for whoever carries on. Call before you stop."}, handOff)
	add(s, tool{name: "task_query", readOnly: true,
		description: `List tasks by a TDQ condition, such as: status = open AND priority <= P1 AND labels ~ "auth" sort:-updated`}, list)
}

type briefingArgs struct {
	NewSession bool `json:"new_session,omitempty" jsonschema:"true at the start of a conversation; your claims carry over"`
	place
}

type briefing struct {
	Session session.ID `json:"session"`
	Text    string     `json:"text"`
}

func brief(ctx context.Context, p *coord.Project, in briefingArgs) (briefing, error) {
	b, err := p.Sessions().Brief(ctx, in.NewSession)
	return briefing{b.Me.ID, b.Text(false)}, err
}

type claimArgs struct {
	Task   string `json:"task_id,omitempty"`
	Take   bool   `json:"take,omitempty" jsonschema:"overrule a live holder; needs a reason"`
	Reason string `json:"reason,omitempty"`
	place
}

type claimed struct {
	moved
	Title       string             `json:"title"`
	Goal        string             `json:"goal,omitempty"`
	Description string             `json:"description,omitempty"`
	Acceptance  string             `json:"acceptance,omitempty"`
	Related     []journal.Relative `json:"related,omitempty"`
}

func claim(ctx context.Context, p *coord.Project, in claimArgs) (claimed, error) {
	var r coord.Result
	var err error
	if in.Task == "" {
		r, err = p.Claims().ClaimNext(ctx, coord.Pick{})
	} else {
		r, err = only(p.Claims().Start(ctx, coord.Start{Move: coord.Move{Issues: []string{in.Task}, Take: in.Take, Reason: in.Reason}}))
	}
	return claimed{movedOf(r), r.Issue.Title, r.Issue.Goal, r.Issue.Description, r.Issue.Acceptance, r.Related}, err
}

type handoffArgs struct {
	taskArgs
	journal.Handoff
	FromTodo bool   `json:"from_todo,omitempty" jsonschema:"add your checklist to done and remaining"`
	Agent    string `json:"agent,omitempty" jsonschema:"whose checklist"`
	Release  bool   `json:"release,omitempty" jsonschema:"give up the claim too"`
}

type handedOff struct {
	Task  todo.ID         `json:"task_id"`
	Event journal.EntryID `json:"event_id"`
}

func handOff(ctx context.Context, p *coord.Project, in handoffArgs) (handedOff, error) {
	entry, err := p.Journal().Handoff(ctx, coord.Handoff{
		Issue: in.Task, Handoff: in.Handoff, FromChecklist: in.FromTodo, Agent: in.Agent, Release: in.Release,
	})
	return handedOff{entry.Issue, entry.ID}, err
}

type queryArgs struct {
	Query string `json:"query"`
	place
}

type listing struct {
	Tasks []row `json:"tasks"`
	Total int   `json:"total"`
}

type row struct {
	Task     todo.ID       `json:"task_id"`
	Title    string        `json:"title"`
	Status   todo.Status   `json:"status"`
	Type     todo.Type     `json:"type"`
	Priority todo.Priority `json:"priority"`
}

func list(ctx context.Context, p *coord.Project, in queryArgs) (listing, error) {
	condition, err := query.Parse(in.Query)
	if err != nil {
		return listing{}, err
	}
	got, err := p.Issues().List(ctx, coord.Filter{Query: condition, All: true, Limit: listed})
	out := listing{Tasks: []row{}, Total: got.Total}
	for _, i := range got.Issues {
		out.Tasks = append(out.Tasks, row{i.ID, i.Title, i.Status, i.Type, i.Priority})
	}
	return out, err
}
