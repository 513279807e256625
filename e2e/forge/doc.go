// Package forge tests landing on a remote, by a push or through a pull request. See the end-to-end tests' README.md.
package forge
