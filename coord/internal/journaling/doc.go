// Package journaling writes an issue's timeline, and reads it back as packs and reasons.
package journaling
