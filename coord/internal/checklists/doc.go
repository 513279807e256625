// Package checklists keeps a session's checklist, which is no part of the history.
package checklists
