// Package palette gives the command line and the monitor the same colours. They
// are the terminal's own, so they suit a light or a dark background.
package palette

import "github.com/tandem/tandem/todo"

// The styles, as parameters of an SGR escape sequence.
const (
	Bold    = "1"
	Faint   = "2"
	Reverse = "7"
	Red     = "31"
	Green   = "32"
	Yellow  = "33"
	Blue    = "34"
	Magenta = "35"
	Cyan    = "36"
)

// Status is the colour of a status.
func Status(s todo.Status) string {
	return map[todo.Status]string{
		todo.Open:       Cyan,
		todo.InProgress: Yellow,
		todo.InReview:   Magenta,
		todo.Blocked:    Red,
		todo.Closed:     Green,
	}[s]
}

// Priority is the colour of a priority. The default priority, P2, has none.
func Priority(p todo.Priority) string {
	return map[todo.Priority]string{todo.P0: Red, todo.P1: Yellow, todo.P3: Faint, todo.P4: Faint}[p]
}
