// Package checking runs land.check in temporary checkouts, before review and on landing, and keeps its results.
package checking
