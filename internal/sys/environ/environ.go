// Package environ reads an environment that was handed in, where os.Getenv would read this process's own.
package environ

import (
	"slices"
	"strings"
)

// Env is a process's environment, as NAME=value.
type Env []string

// Get returns a variable's value, or "" if it is not set. As for a new process, the last setting wins.
func (e Env) Get(name string) string {
	// Windows has entries with no name, such as "=C:=C:\work". They are not variables.
	if name == "" {
		return ""
	}
	prefix := name + "="
	for _, entry := range slices.Backward(e) {
		if value, found := strings.CutPrefix(entry, prefix); found {
			return value
		}
	}
	return ""
}

// Without returns a copy that lacks the named variables.
func (e Env) Without(names ...string) Env {
	return slices.DeleteFunc(slices.Clone(e), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(names, name)
	})
}
