// Package worksessions groups work on several issues under one name.
package worksessions
