// Package netfs recognises network file systems, on which a file lock may not
// keep other machines out.
package netfs
