// Package finding reads issues: lists, queries, text search, one issue in full, and
// statistics.
package finding
