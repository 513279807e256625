package query

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// BoardID names a board: "bd-" and some hex digits.
type BoardID string

// NewBoardID draws an id.
func NewBoardID() BoardID { return BoardID(fmt.Sprintf("bd-%08x", rand.Uint32())) }

// ViewMode is how a board is laid out.
type ViewMode string

// Swimlanes groups a board's issues by status; Backlog is one list.
const (
	Swimlanes ViewMode = "swimlanes"
	Backlog   ViewMode = "backlog"
)

// ParseViewMode reads a view mode in any letter case.
func ParseViewMode(word string) (ViewMode, error) {
	mode := ViewMode(strings.ToLower(strings.TrimSpace(word)))
	if mode != Swimlanes && mode != Backlog {
		return "", fault.New(fault.InvalidInput, "unknown view mode %q", text.Clip(word, 40)).
			WithHint("use %s or %s", Swimlanes, Backlog)
	}
	return mode, nil
}

// Board is a saved query, evaluated each time it is shown.
type Board struct {
	ID       BoardID  `json:"id"`
	Name     string   `json:"name"`
	Query    string   `json:"query"`
	Builtin  bool     `json:"is_builtin"`
	ViewMode ViewMode `json:"view_mode"`
	// Order holds the issues placed by hand, which come before all others.
	Order     []todo.ID `json:"order,omitempty"`
	CreatedAt time.Time `json:"created_at,omitzero"`
	UpdatedAt time.Time `json:"updated_at,omitzero"`
}

// AllIssues is the board that every project has.
func AllIssues() Board {
	return Board{ID: "bd-all-issues", Name: "All Issues", Builtin: true, ViewMode: Swimlanes}
}

// Slug is the name as a shell word: "Sprint 3" is sprint-3. No two boards share one.
func (b Board) Slug() string { return slug(b.Name) }

func slug(name string) string {
	return strings.Join(strings.FieldsFunc(text.Fold(name), func(r rune) bool {
		// The sign stays, so that boards named "C" and "C#" differ.
		return unicode.IsSpace(r) || (unicode.IsPunct(r) && r != '#')
	}), "-")
}

func (b Board) answersTo(name string) bool {
	return strings.EqualFold(string(b.ID), strings.TrimSpace(name)) || b.Slug() == slug(name)
}

// FindBoard picks a board by its id, its name or its slug.
func FindBoard(boards []Board, name string) (Board, error) {
	var slugs []string
	for _, board := range boards {
		if board.answersTo(name) {
			return board, nil
		}
		slugs = append(slugs, board.Slug())
	}
	err := fault.New(fault.NotFound, "board %q not found", text.Clip(name, 60))
	if near, ok := text.Nearest(slug(name), slugs); ok {
		return Board{}, err.WithHint("did you mean %s?", near)
	}
	return Board{}, err.WithHint("td board list")
}

const maxBoardName = 100 // characters

// Validate checks the board's name against the project's boards. Its query is
// checked by [Parse].
func (b Board) Validate(boards []Board) error {
	if err := text.Check("the board's name", b.Name); err != nil {
		return err
	}
	if n := utf8.RuneCountInString(b.Name); n > maxBoardName {
		return fault.New(fault.InvalidInput, "the board's name has %d characters; the limit is %d", n, maxBoardName)
	}
	if _, err := ParseViewMode(string(b.ViewMode)); err != nil {
		return err
	}
	if b.Slug() == "" {
		return fault.New(fault.InvalidInput, "a board needs a name with a letter or a digit in it")
	}
	for _, other := range boards {
		if other.ID != b.ID && other.answersTo(b.Name) {
			return fault.New(fault.Conflict, "board %q already answers to %s", other.Name, b.Slug()).
				WithHint("choose another name, or change that one: td board edit %s --query QUERY", other.ID)
		}
	}
	return nil
}

// Comparison puts the issues placed by hand first, and the others in the order given.
func (b Board) Comparison(others Order) func(x, y *todo.Issue) int {
	compare := others.Comparison()
	// Placed issues have negative ranks, so they come before the rest, which have 0.
	rank := make(map[todo.ID]int, len(b.Order))
	for n, id := range b.Order {
		rank[id] = n - len(b.Order)
	}
	return func(x, y *todo.Issue) int { return cmp.Or(rank[x.ID]-rank[y.ID], compare(x, y)) }
}

// Place puts an issue at a position, from 1, among the ones shown with it. Those
// above it count as placed from then on, or they would not stay above it.
func (b *Board) Place(id todo.ID, position int, shown []todo.ID) {
	others := slices.DeleteFunc(slices.Clone(shown), func(other todo.ID) bool { return other == id })
	above := others[:min(position-1, len(others))]
	b.Unplace(id)
	at := 0
	for _, other := range above {
		if !slices.Contains(b.Order, other) {
			b.Order = append(b.Order, other)
		}
		at = slices.Index(b.Order, other) + 1
	}
	b.Order = slices.Insert(b.Order, at, id)
}

// Unplace returns an issue to where the query's order puts it.
func (b *Board) Unplace(id todo.ID) {
	b.Order = slices.DeleteFunc(slices.Clone(b.Order), func(other todo.ID) bool { return other == id })
}
