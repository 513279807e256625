// Package issues creates and changes issues, and moves them between statuses outside
// review.
package issues
