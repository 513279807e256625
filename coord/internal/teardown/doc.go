// Package teardown removes one workspace, unless that might lose work.
package teardown
