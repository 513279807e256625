// Package capturing turns what agents say into suggested journal entries, as they talk or
// from past transcripts.
package capturing
