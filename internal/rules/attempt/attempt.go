// Package attempt holds what td run records of each step that it takes on an issue, and the rules that read those
// records: what counts against an issue, what a worker's ending leads to, and which verdicts an agent may give.
//
// The package is pure: it is handed facts.
package attempt

import (
	"fmt"
	"time"

	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Attempt is one step of a run on one issue, such as one start of a worker. An issue has at most one that is open,
// which is how two runs keep out of each other's way. Its fields are part of the log's format.
type Attempt struct {
	Issue todo.ID `json:"issue_id"`
	// Number is its place among the issue's attempts of every role, from 1.
	Number int   `json:"number"`
	Role   Role  `json:"role"`
	Stage  Stage `json:"stage,omitempty"`
	Agent  Agent `json:"agent,omitzero"`
	// Name is the TD_SESSION_ID that it runs under.
	Name string `json:"name,omitempty"`
	Run  Run    `json:"run"`

	// Entries is the length of the issue's timeline when it began. What comes after happened during the attempt.
	Entries int `json:"entries,omitempty"`
	// Commit is the submission that is checked or reviewed.
	Commit string `json:"commit,omitempty"`
	// Base is the commit that the base was at when a worker began.
	Base string `json:"base,omitempty"`
	// BaseTips are where the base and its upstream were then, to tell what they gained while it worked.
	BaseTips []string `json:"base_tips,omitempty"`
	// Worktree is a worker's workspace.
	Worktree session.Worktree `json:"worktree,omitempty"`

	StartedAt time.Time `json:"started_at"`
	EndedAt   time.Time `json:"ended_at,omitzero"`
	Outcome   Outcome   `json:"outcome,omitempty"`
	Reason    string    `json:"reason,omitempty"`
	Usage     Usage     `json:"usage,omitzero"`
	// Warnings are what a check found that a reviewer should know, such as a deleted test.
	Warnings []string `json:"warnings,omitempty"`
	// SetAside says that the issue was blocked after this attempt, for having reached a limit.
	SetAside bool `json:"set_aside,omitempty"`
}

// Key names the attempt in the store. The keys of an issue's attempts sort in their order.
func (a Attempt) Key() string { return fmt.Sprintf("%s/%06d", a.Issue, a.Number) }

// Open reports whether the attempt has begun and not ended.
func (a Attempt) Open() bool { return a.Number > 0 && a.Outcome == "" }

// Run is one td run.
type Run struct {
	ID string `json:"id"`
	// Process is the runner. Another machine cannot see it, and goes by the lease of the attempt's session.
	Process session.Process `json:"process,omitempty"`
	// Host is the machine's name, for people to read.
	Host string `json:"host,omitempty"`
	// StartedBy is the person or agent who typed td run.
	StartedBy review.Party `json:"started_by,omitzero"`
}

// Agent is a worker or a reviewer, as far as the log knows it.
type Agent struct {
	// Kind is [session.Script] for a shell command.
	Kind  session.Kind `json:"kind"`
	Model string       `json:"model,omitempty"`
	// Digest tells one shell command from another. The command itself may hold a key, so it is not stored.
	Digest string `json:"digest,omitempty"`
}

// String names the agent for people, as in "codex:gpt-5" or "command".
func (a Agent) String() string {
	switch {
	case a.Kind == session.Script:
		return "command"
	case a.Model != "":
		return string(a.Kind) + ":" + a.Model
	default:
		return string(a.Kind)
	}
}

// Role is what an attempt is for.
type Role string

// The roles.
const (
	Work   Role = "work"
	Check  Role = "check"
	Review Role = "review"
	Land   Role = "land"
)

// Stage is how far an open attempt has come. An abandoned one keeps the stage that it was left in.
type Stage string

// The stages.
const (
	Preparing Stage = "preparing"
	Working   Stage = "working"
	// Submitting says that the worker ended normally. If the run dies now, the next one submits and starts no worker.
	Submitting Stage = "submitting"
	Checking   Stage = "checking"
	Reviewing  Stage = "reviewing"
	Landing    Stage = "landing"
)

// Outcome is how an attempt ended.
type Outcome string

// The outcomes that move an issue on.
const (
	Submitted Outcome = "submitted"
	Passed    Outcome = "passed"
	Approved  Outcome = "approved"
	Landed    Outcome = "landed"
)

// The outcomes that count against an issue. See [Tally].
const (
	Failed    Outcome = "failed"
	TimedOut  Outcome = "timed_out"
	NoChange  Outcome = "no_change"
	HandedOff Outcome = "handed_off"
	// Unreviewed says that the base has gained commits of the issue's workspace that nobody approved.
	Unreviewed Outcome = "unreviewed"
	Rejected   Outcome = "rejected"
	NoVerdict  Outcome = "no_verdict"
)

// The outcomes that are not the issue's fault, and cost it nothing.
const (
	Asked   Outcome = "asked"
	Blocked Outcome = "blocked"
	// Overtaken is a conflict with work that landed after the worker began, or a submission that has gone stale.
	Overtaken   Outcome = "overtaken"
	RedBase     Outcome = "red_base"
	UsageLimit  Outcome = "usage_limit"
	Unavailable Outcome = "unavailable"
	// Withdrawn says that someone closed, took or resubmitted the issue meanwhile.
	Withdrawn Outcome = "withdrawn"
	// CutOff is an interrupt, the end of the budget, or the death of the run.
	CutOff Outcome = "cut_off"
	// Trouble is a failure of the run's own, such as a workspace that could not be made.
	Trouble Outcome = "trouble"
)

// RunDied is the reason of an attempt that was cut off by the death of its run.
const RunDied = "its run died"

// Ending is how an agent's process ended. With no Outcome it ended normally, which says nothing of what it did.
type Ending struct {
	Outcome Outcome
	Reason  string
	Usage   Usage
}

// Usage is what an agent says that it used.
type Usage struct {
	InputTokens  int64 `json:"input_tokens,omitempty"`
	OutputTokens int64 `json:"output_tokens,omitempty"`
	// Cost is in dollars. It is known only if Metered is set.
	Cost    float64 `json:"cost_usd,omitempty"`
	Metered bool    `json:"metered,omitempty"`
}

// Plus adds two usages. The sum is metered if either is.
func (u Usage) Plus(other Usage) Usage {
	return Usage{
		InputTokens:  u.InputTokens + other.InputTokens,
		OutputTokens: u.OutputTokens + other.OutputTokens,
		Cost:         u.Cost + other.Cost,
		Metered:      u.Metered || other.Metered,
	}
}

// Price shows the cost, as in "$0.42" or "unmetered".
func (u Usage) Price() string {
	if !u.Metered {
		return "unmetered"
	}
	return fmt.Sprintf("$%.2f", u.Cost)
}

// Progress is what is known of a running agent on its own machine. It stays out of the log.
type Progress struct {
	Action string `json:"action,omitempty"`
	Usage  Usage  `json:"usage,omitzero"`
}

// Slot is one row of a run's table: an open attempt, and what its agent is doing.
type Slot struct {
	Attempt
	Title string `json:"title"`
	// Action is empty for a run on another machine.
	Action string `json:"action,omitempty"`
	// Abandoned says that its run has died. The next td run takes it up.
	Abandoned bool `json:"abandoned,omitempty"`
}

// Kept is an attempt, with the files that this machine has of it. A path is empty if there is no such file.
type Kept struct {
	Attempt
	PromptFile string `json:"prompt_file,omitempty"`
	OutputFile string `json:"output_file,omitempty"`
}
