// Package submissions finds out which commits belong to which issue, for the rules of
// review and landing to decide on.
package submissions
