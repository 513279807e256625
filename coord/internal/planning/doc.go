// Package planning keeps dependencies, and hands out the next issue.
package planning
