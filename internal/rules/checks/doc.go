// Package checks holds the rules about land.check: what a result on record says of a tree, and which changes could
// make a check pass for the wrong reason. It is pure.
package checks
