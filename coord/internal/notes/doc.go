// Package notes keeps texts that belong to the project and to no issue.
package notes
