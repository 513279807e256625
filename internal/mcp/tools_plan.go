package mcp

import (
	"cmp"
	"context"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// addPlanTools adds the tools with which an agent writes a backlog.
func (s *server) addPlanTools() {
	addProjectTool(s, tool{
		name:        "task_create",
		description: "Create a task and focus on it. Lists related earlier tasks.",
	}, createTask)
	addProjectTool(s, tool{
		name:        "task_update",
		description: "Change the fields given, as in task_create. A list replaces the old one.",
	}, updateTask)
}

// fieldArgs are the fields of an issue that both tools set. One that is left out is nil.
type fieldArgs struct {
	Description *string   `json:"description,omitempty"`
	Acceptance  *string   `json:"acceptance,omitempty"`
	Goal        *string   `json:"goal,omitempty"`
	Type        string    `json:"type,omitempty"`
	Priority    string    `json:"priority,omitempty" jsonschema:"P0 (top) to P4"`
	Parent      *string   `json:"parent,omitempty"`
	DependsOn   *[]string `json:"depends_on,omitempty"`
	// Dependencies is the same as DependsOn. An issue's JSON has both names, and agents guess either.
	Dependencies *[]string `json:"dependencies,omitempty"`
	Touches      *[]string `json:"touches,omitempty" jsonschema:"files it will change"`
}

func (a fieldArgs) fields() (coord.Fields, error) {
	fields := coord.Fields{
		Description: a.Description, Acceptance: a.Acceptance, Goal: a.Goal,
		Parent: a.Parent, DependsOn: cmp.Or(a.DependsOn, a.Dependencies), Touches: a.Touches,
	}
	if a.DependsOn != nil && a.Dependencies != nil {
		fields.DependsOn = new(append(*a.DependsOn, *a.Dependencies...))
	}
	if a.Type != "" {
		kind, err := todo.ParseType(a.Type)
		if err != nil {
			return fields, err
		}
		fields.Type = &kind
	}
	if a.Priority != "" {
		priority, err := todo.ParsePriority(a.Priority)
		if err != nil {
			return fields, err
		}
		fields.Priority = &priority
	}
	return fields, nil
}

// createArgs include those of Task Journal's tool of the same name, which calls the description initial_context.
type createArgs struct {
	Title string `json:"title"`
	fieldArgs
	InitialContext string `json:"initial_context,omitempty"`
	cwdArg
}

type createResult struct {
	Task    todo.ID            `json:"task_id"`
	Title   string             `json:"title"`
	Related []journal.Relative `json:"related,omitempty"`
}

func createTask(ctx context.Context, p *coord.Project, in createArgs) (createResult, error) {
	fields, err := in.fields()
	if err != nil {
		return createResult{}, err
	}
	fields.Title = &in.Title
	if in.Description == nil || *in.Description == "" {
		fields.Description = &in.InitialContext
	} else if in.InitialContext != "" {
		fields.Description = new(*in.Description + "\n\n" + in.InitialContext)
	}
	result, err := p.Journal().Begin(ctx, fields)
	return createResult{Task: result.ID, Title: result.Issue.Title, Related: result.Related}, err
}

type updateArgs struct {
	taskArgs
	Title *string `json:"title,omitempty"`
	fieldArgs
}

type updateResult struct {
	queryRow
	Parent    todo.ID   `json:"parent,omitempty"`
	DependsOn []todo.ID `json:"depends_on,omitempty"`
	Touches   []string  `json:"touches,omitempty"`
}

func updateTask(ctx context.Context, p *coord.Project, in updateArgs) (updateResult, error) {
	fields, err := in.fields()
	if err != nil {
		return updateResult{}, err
	}
	fields.Title = in.Title

	update := coord.Update{Move: coord.Move{Issues: in.issues()}, Fields: fields}
	result, err := onlyResult(p.Issues().Update(ctx, update))
	issue := result.Issue
	return updateResult{
		queryRow: newQueryRow(&issue), Parent: issue.Parent, DependsOn: issue.DependsOn, Touches: issue.Touches,
	}, err
}
