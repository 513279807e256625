package store

import (
	"github.com/tandem/tandem/internal/store/log"
	"github.com/tandem/tandem/internal/store/run"
)

// These names let a caller use the store without importing the packages under it.
type (
	// Record is one line of the log, which is nearly always a whole transaction.
	Record = log.Record
	// Change is what a transaction did to one value.
	Change = log.Change
	// Redaction asks for an entry's words to be removed.
	Redaction = log.Redaction
	// RedactionPlan is what a redaction changes and leaves.
	RedactionPlan = log.RedactionPlan
	// Place is a field of a value, or a file of the store.
	Place = log.Place
	// Salvaged says how a damaged log was mended.
	Salvaged = log.Salvaged
	// Joined says how a diverged copy was joined to the log.
	Joined = log.Joined
	// Loss is something that a salvage or a join could not keep.
	Loss = log.Loss
	// NotedConversation is a conversation that a hook has seen.
	NotedConversation = run.NotedConversation
	// LockWait is a command that waits for other sessions' locks to end.
	LockWait = run.LockWait
	// Refusal is what others' locks last kept a line of sessions from.
	Refusal = run.Refusal
	// Look is how far someone has read the digest.
	Look = run.Look
)

// The names by which the log knows the tables.
const (
	IssueTable       = log.IssueTable
	EntryTable       = log.EntryTable
	SessionTable     = log.SessionTable
	FocusTable       = log.FocusTable
	SettingTable     = log.SettingTable
	WorkspaceTable   = log.WorkspaceTable
	LinkTable        = log.LinkTable
	LockTable        = log.LockTable
	NoteTable        = log.NoteTable
	BoardTable       = log.BoardTable
	WorkSessionTable = log.WorkSessionTable
	CheckTable       = log.CheckTable
	PushedWorkTable  = log.PushedWorkTable
	PullRequestTable = log.PullRequestTable
	AttemptTable     = log.AttemptTable
)

const (
	// MinSecret is the length in bytes of the shortest secret that a redaction removes from everywhere.
	MinSecret = log.MinSecret
	// RedactionPrefix starts the entry that records a redaction.
	RedactionPrefix = log.RedactionPrefix
)
