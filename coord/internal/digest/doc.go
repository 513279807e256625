// Package digest says what happened in a period. It reads the log backwards to the period's start and no further,
// so its cost does not depend on the history before that.
package digest
