// Package lists has the small helpers on slices that the standard library lacks.
package lists
