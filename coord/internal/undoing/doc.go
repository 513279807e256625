// Package undoing lists the caller's past commands, and takes the last one back.
package undoing
