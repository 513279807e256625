package mcp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// These five tools keep the names, parameters and results of Task Journal's.
func (s *server) addJournalTools() {
	add(s, tool{name: "task_create", description: "Create a task and focus on it. Lists related earlier tasks."}, create)
	add(s, tool{name: "event_add", description: "Record a piece of reasoning in a task's journal, as it happens."}, addEvent)
	add(s, tool{name: "task_pack", readOnly: true,
		description: "Brief yourself on a task: goal, last handoff, decisions, rejections, constraints, findings."}, pack)
	add(s, tool{name: "task_search", readOnly: true,
		description: "Find tasks, open or closed, whose text or journal has all the words. Best first."}, search)
	add(s, tool{name: "task_close",
		description: "Finish a task. Work that you implemented is submitted for review instead (closed: false)."}, conclude)
}

type createArgs struct {
	Title          string `json:"title"`
	Goal           string `json:"goal,omitempty" jsonschema:"what it is for"`
	InitialContext string `json:"initial_context,omitempty" jsonschema:"the description"`
	Parent         string `json:"parent,omitempty" jsonschema:"id of the task it is part of"`
	Priority       string `json:"priority,omitempty" jsonschema:"P0 (most urgent) to P4"`
	place
}

type created struct {
	Task    todo.ID            `json:"task_id"`
	Title   string             `json:"title"`
	Related []journal.Relative `json:"related,omitempty"`
}

func create(ctx context.Context, p *coord.Project, in createArgs) (created, error) {
	priority, err := todo.ParsePriority(cmp.Or(in.Priority, string(todo.P2)))
	if err != nil {
		return created{}, err
	}
	result, err := p.Journal().Begin(ctx, coord.Fields{
		Title: &in.Title, Goal: &in.Goal, Description: &in.InitialContext, Parent: &in.Parent, Priority: &priority,
	})
	return created{result.ID, result.Issue.Title, result.Related}, err
}

// taskArgs name the issue that a tool acts on.
type taskArgs struct {
	Task string `json:"task_id,omitempty" jsonschema:"default: your focus"`
	place
}

func (a taskArgs) issues() []string {
	if a.Task == "" {
		return nil
	}
	return []string{a.Task}
}

type eventArgs struct {
	taskArgs
	Type         string              `json:"event_type" jsonschema:"decision, rejection, finding, evidence, hypothesis, constraint, correction, supersede, redirect, progress, blocker, tried, result, comment, close or reopen"`
	Text         string              `json:"text"`
	Corrects     string              `json:"corrects,omitempty" jsonschema:"id of an entry that was wrong"`
	Supersedes   string              `json:"supersedes,omitempty" jsonschema:"id of an entry that no longer holds"`
	To           string              `json:"to,omitempty" jsonschema:"the task that a redirect leads to"`
	Alternatives []coord.Alternative `json:"alternatives,omitempty" jsonschema:"what a decision chose among"`
}

type added struct {
	Event journal.EntryID `json:"event_id"`
	Task  todo.ID         `json:"task_id"`
	Type  journal.Type    `json:"event_type"`
}

func addEvent(ctx context.Context, p *coord.Project, in eventArgs) (added, error) {
	kind, err := journal.ParseType(in.Type)
	if err != nil {
		return added{}, err
	}
	entry, err := p.Journal().Record(ctx, coord.Event{
		Statement: coord.Statement{Issue: in.Task, Type: kind, Text: in.Text},
		Corrects:  in.Corrects, Supersedes: in.Supersedes, To: in.To, Alternatives: in.Alternatives,
	})
	return added{entry.ID, entry.Issue, entry.Type}, err
}

type packArgs struct {
	taskArgs
	Mode   string `json:"mode,omitempty" jsonschema:"compact (2 KB, the default) or full (32 KB)"`
	Budget int    `json:"budget,omitempty" jsonschema:"another size, in bytes"`
}

type packed struct {
	Task          todo.ID      `json:"task_id"`
	Mode          journal.Mode `json:"mode"`
	SchemaVersion string       `json:"schema_version"`
	Text          string       `json:"text"`
	Metadata      packMetadata `json:"metadata"`
}

type packMetadata struct {
	Entries int `json:"source_event_count"`
	// CacheHit is never true: a pack is rendered for each call.
	CacheHit bool `json:"cache_hit"`
}

func pack(ctx context.Context, p *coord.Project, in packArgs) (packed, error) {
	mode, err := journal.ParseMode(in.Mode)
	if err != nil {
		return packed{}, err
	}
	got, err := p.Journal().Pack(ctx, coord.PackRequest{Issue: in.Task, Mode: mode, Budget: in.Budget})
	return packed{got.Issue, got.Mode, "1.0", got.Text, packMetadata{Entries: got.Entries}}, err
}

// listed is how many issues a tool returns.
const listed = 50

type searchArgs struct {
	Query     string `json:"query"`
	Status    string `json:"status,omitempty" jsonschema:"open (any but closed), in_progress, in_review, blocked or closed"`
	EntryType string `json:"event_type,omitempty" jsonschema:"look only in entries of this type"`
	Project   string `json:"project,omitempty" jsonschema:"another project's directory"`
	place
}

func (a searchArgs) dir() string { return cmp.Or(a.Project, a.Cwd) }

func (a searchArgs) statuses() ([]todo.Status, error) {
	if a.Status == "" || strings.EqualFold(a.Status, "all") || strings.EqualFold(a.Status, "any") {
		return nil, nil
	}
	status, err := todo.ParseStatus(a.Status)
	if status == todo.Open {
		return slices.DeleteFunc(todo.Statuses(), func(s todo.Status) bool { return s == todo.Closed }), nil
	}
	return []todo.Status{status}, err
}

type found struct {
	Query   string    `json:"query"`
	Results []todo.ID `json:"results"`
	Matches []match   `json:"matches"`
	More    bool      `json:"more,omitempty"`
}

type match struct {
	Task    todo.ID         `json:"task_id"`
	Title   string          `json:"title"`
	Status  todo.Status     `json:"status"`
	Snippet string          `json:"snippet"`
	Event   journal.EntryID `json:"event_id,omitempty"`
	Type    journal.Type    `json:"event_type,omitempty"`
}

func search(ctx context.Context, p *coord.Project, in searchArgs) (found, error) {
	statuses, errStatus := in.statuses()
	kind, errType := optional(in.EntryType, journal.ParseType)
	if err := cmp.Or(errStatus, errType); err != nil {
		return found{}, err
	}
	req := coord.Search{Text: in.Query, Statuses: statuses, Limit: listed}
	if kind != "" {
		req.EntryTypes = []journal.Type{kind}
	}
	hits, err := p.Issues().Search(ctx, req)
	out := found{Query: in.Query, Results: []todo.ID{}, Matches: []match{}, More: hits.More}
	for _, hit := range hits.Best {
		out.Results = append(out.Results, hit.Issue.ID)
		out.Matches = append(out.Matches, match{hit.Issue.ID, hit.Issue.Title, hit.Issue.Status, hit.Snippet, hit.EntryID, hit.EntryType})
	}
	return out, err
}

type closeArgs struct {
	taskArgs
	Reason  string `json:"reason,omitempty"`
	Outcome string `json:"outcome,omitempty" jsonschema:"how it turned out"`
	Tag     string `json:"outcome_tag,omitempty" jsonschema:"done (the default), abandoned or superseded"`
}

type concluded struct {
	Task   todo.ID     `json:"task_id"`
	Closed bool        `json:"closed"`
	Status todo.Status `json:"status"`
	Note   string      `json:"note,omitempty"`
}

func conclude(ctx context.Context, p *coord.Project, in closeArgs) (concluded, error) {
	results, err := p.Journal().Conclude(ctx, coord.Close{
		Move: coord.Move{Issues: in.issues(), Reason: in.Reason}, Outcome: in.Outcome, Tag: todo.OutcomeTag(in.Tag),
	})
	if err != nil {
		return concluded{}, err
	}
	out := concluded{Task: results[0].ID, Closed: results[0].Status == todo.Closed, Status: results[0].Status}
	if !out.Closed {
		out.Note = "You implemented this task, so it was submitted for review. It closes when someone else approves it."
	}
	return out, nil
}
