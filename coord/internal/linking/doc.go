// Package linking ties files to issues, and says what has become of them.
package linking
