// Package landings puts approved commits on their base branch, and notices those that got
// there by other means.
package landings
