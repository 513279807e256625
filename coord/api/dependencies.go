package api

import (
	"github.com/tandem/tandem/todo"
)

// Outlook is what the dependencies say about the unfinished work.
type Outlook struct {
	// CriticalPath is the heaviest chain, first step first, and Weight its sum of
	// [todo.Issue.Weight].
	CriticalPath []todo.ID `json:"critical_path"`
	Weight       int       `json:"weight"`
	// ReadyToStart and Bottlenecks each begin with what unblocks the most.
	ReadyToStart []todo.ID    `json:"ready_to_start"`
	Bottlenecks  []Bottleneck `json:"bottleneck_ranking"`
	// Unfinished is every issue that is not settled, most urgent first.
	Unfinished []*todo.Issue `json:"-"`
}

// Bottleneck is an issue that others wait for.
type Bottleneck struct {
	ID todo.ID `json:"id"`
	// Unblocks counts the issues that wait for it, directly or through others.
	Unblocks int `json:"unblocks"`
}

// The actions on dependencies.
const (
	DependencyAdded   Action = "dependency_added"
	DependencyRemoved Action = "dependency_removed"
)

// DependencyResult is what a write did to an issue's dependencies.
type DependencyResult struct {
	Result
	// DependsOn are the issues that were named.
	DependsOn []todo.ID `json:"depends_on"`
}

// Prerequisites are the issues that one waits for directly.
type Prerequisites struct {
	Issue        todo.Issue `json:"issue"`
	Dependencies []todo.ID  `json:"dependencies"`
	// Unmet are those that are not closed, or have yet to land.
	Unmet []todo.ID `json:"unmet"`
	// Issues has the issues that Dependencies names.
	Issues []todo.Issue `json:"-"`
}

// Dependents are the unfinished issues that wait for one.
type Dependents struct {
	Issue       todo.Issue `json:"issue"`
	Direct      []todo.ID  `json:"direct"`
	DirectCount int        `json:"direct_count"`
	// All has the direct ones, and then those that wait through others, nearest first.
	// TransitiveCount counts only the latter.
	All             []todo.ID `json:"all"`
	TransitiveCount int       `json:"transitive_count"`
	// Issues has the issues that All names. WaitsFor is the next issue on the way to this one.
	Issues []StalledIssue `json:"-"`
}

// StalledIssue is an issue that cannot go on, and why.
type StalledIssue struct {
	todo.Issue
	// WaitsFor are its unmet dependencies.
	WaitsFor []todo.ID `json:"waits_for"`
	// Reason is what was said when its status was set to blocked.
	Reason string `json:"reason,omitempty"`
	// HeldBackBy are the ancestors that are blocked, deferred or waiting, nearest first.
	HeldBackBy []todo.Holdback `json:"held_back_by,omitempty"`
}
