// Package analytics counts which commands are used and which fail, in a file on this
// machine.
package analytics
