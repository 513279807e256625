// Package forge tests landing through pull requests. See the end-to-end tests' README.md.
package forge
