package mcp

import (
	"cmp"
	"context"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/query/search"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// addJournalTools adds the tools that, with task_create, have the same names, arguments and results as Task Journal's.
func (s *server) addJournalTools() {
	addProjectTool(s, tool{
		name:        "event_add",
		description: "Record a piece of reasoning in a task's journal, as it happens.",
	}, addEvent)
	addProjectTool(s, tool{
		name:        "task_pack",
		description: "Brief yourself on a task: goal, handoff, reasoning, parents and dependencies.",
		readOnly:    true,
	}, packTask)
	addProjectTool(s, tool{
		name:        "task_search",
		description: "Find tasks, open or closed, whose text or journal has all the words. Best first.",
		readOnly:    true,
	}, searchTasks)
	addProjectTool(s, tool{
		name:        "task_close",
		description: "Finish a task. Work that you implemented is submitted for review instead (closed: false).",
	}, closeTask)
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

type eventResult struct {
	Event journal.EntryID `json:"event_id"`
	Task  todo.ID         `json:"task_id"`
	Type  journal.Type    `json:"event_type"`
}

func addEvent(ctx context.Context, p *coord.Project, in eventArgs) (eventResult, error) {
	kind, err := journal.ParseType(in.Type)
	if err != nil {
		return eventResult{}, err
	}
	entry, err := p.Journal().Record(ctx, coord.Event{
		Statement: coord.Statement{Issue: in.Task, Type: kind, Text: in.Text},
		Corrects:  in.Corrects, Supersedes: in.Supersedes, To: in.To, Alternatives: in.Alternatives,
	})
	return eventResult{Event: entry.ID, Task: entry.Issue, Type: entry.Type}, err
}

type packArgs struct {
	taskArgs
	Mode   string `json:"mode,omitempty" jsonschema:"compact (2 KB, the default) or full (32 KB)"`
	Budget int    `json:"budget,omitempty" jsonschema:"another size, in bytes"`
}

type packResult struct {
	Task          todo.ID      `json:"task_id"`
	Mode          journal.Mode `json:"mode"`
	SchemaVersion string       `json:"schema_version"`
	Text          string       `json:"text"`
	Metadata      packMetadata `json:"metadata"`
}

type packMetadata struct {
	Entries int `json:"source_event_count"`
	// CacheHit is here because Task Journal's result has it. It is never true, since a pack is made for each call.
	CacheHit bool `json:"cache_hit"`
}

func packTask(ctx context.Context, p *coord.Project, in packArgs) (packResult, error) {
	mode, err := journal.ParseMode(in.Mode)
	if err != nil {
		return packResult{}, err
	}
	pack, err := p.Journal().Pack(ctx, coord.PackRequest{Issue: in.Task, Mode: mode, Budget: in.Budget})
	return packResult{
		Task:          pack.Issue,
		Mode:          pack.Mode,
		SchemaVersion: "1.0",
		Text:          pack.Text,
		Metadata:      packMetadata{Entries: pack.Entries},
	}, err
}

// maxListed is the most issues that a search or a query returns.
const maxListed = 50

type searchArgs struct {
	Query     string `json:"query"`
	Status    string `json:"status,omitempty" jsonschema:"open (any but closed), in_progress, in_review, blocked or closed"`
	EntryType string `json:"event_type,omitempty" jsonschema:"look only in entries of this type"`
	Project   string `json:"project,omitempty" jsonschema:"another project's directory"`
	cwdArg
}

func (a searchArgs) dir() string { return cmp.Or(a.Project, a.Cwd) }

type searchResult struct {
	Query   string        `json:"query"`
	Results []todo.ID     `json:"results"`
	Matches []searchMatch `json:"matches"`
	More    bool          `json:"more,omitempty"`
}

type searchMatch struct {
	Task    todo.ID         `json:"task_id"`
	Title   string          `json:"title"`
	Status  todo.Status     `json:"status"`
	Snippet string          `json:"snippet"`
	Event   journal.EntryID `json:"event_id,omitempty"`
	Type    journal.Type    `json:"event_type,omitempty"`
}

func searchTasks(ctx context.Context, p *coord.Project, in searchArgs) (searchResult, error) {
	statuses, err := search.ParseStatuses(in.Status)
	if err != nil {
		return searchResult{}, err
	}
	req := coord.Search{Text: in.Query, Statuses: statuses, Limit: maxListed}
	if in.EntryType != "" {
		kind, err := journal.ParseType(in.EntryType)
		if err != nil {
			return searchResult{}, err
		}
		req.EntryTypes = []journal.Type{kind}
	}
	hits, err := p.Issues().Search(ctx, req)
	out := searchResult{Query: in.Query, Results: []todo.ID{}, Matches: []searchMatch{}, More: hits.More}
	for _, hit := range hits.Best {
		out.Results = append(out.Results, hit.Issue.ID)
		out.Matches = append(out.Matches, searchMatch{
			Task:    hit.Issue.ID,
			Title:   hit.Issue.Title,
			Status:  hit.Issue.Status,
			Snippet: hit.Snippet,
			Event:   hit.EntryID,
			Type:    hit.EntryType,
		})
	}
	return out, err
}

type closeArgs struct {
	taskArgs
	Reason  string `json:"reason,omitempty"`
	Outcome string `json:"outcome,omitempty" jsonschema:"how it turned out"`
	Tag     string `json:"outcome_tag,omitempty" jsonschema:"done (the default), abandoned or superseded"`
}

type closeResult struct {
	Task   todo.ID     `json:"task_id"`
	Closed bool        `json:"closed"`
	Status todo.Status `json:"status"`
	Note   string      `json:"note,omitempty"`
}

func closeTask(ctx context.Context, p *coord.Project, in closeArgs) (closeResult, error) {
	result, err := onlyResult(p.Journal().Conclude(ctx, coord.Close{
		Move: coord.Move{Issues: in.issues(), Reason: in.Reason}, Outcome: in.Outcome, Tag: todo.OutcomeTag(in.Tag),
	}))
	if err != nil {
		return closeResult{}, err
	}
	out := closeResult{Task: result.ID, Closed: result.Status == todo.Closed, Status: result.Status}
	if !out.Closed {
		out.Note = "You implemented this task, so it was submitted for review. It closes when someone else approves it."
	}
	return out, nil
}
