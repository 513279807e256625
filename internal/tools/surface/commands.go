package main

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// commandFacts describes a command and those below it, hidden ones too. words are tried as spellings of flags.
func commandFacts(cmd *cobra.Command, words []string) []string {
	name := cmd.CommandPath()
	facts := []string{"command " + name}
	for _, alias := range cmd.Aliases {
		facts = append(facts, fmt.Sprintf("command %s %s means %s", cmd.Parent().CommandPath(), alias, name))
	}

	// Many commands take --depends_on for --depends-on.
	spellings := slices.Clone(words)
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		facts = append(facts, flagFacts(name, flag)...)
		spellings = append(spellings, strings.ReplaceAll(flag.Name, "-", "_"))
	})
	for _, spelling := range spellings {
		if flag := cmd.Flags().Lookup(spelling); flag != nil && flag.Name != spelling {
			facts = append(facts, fmt.Sprintf("flag %s --%s means --%s", name, spelling, flag.Name))
		}
	}

	for _, sub := range cmd.Commands() {
		facts = append(facts, commandFacts(sub, words)...)
	}
	return facts
}

func flagFacts(command string, flag *pflag.Flag) []string {
	value := "<" + flag.Value.Type() + ">"
	if flag.NoOptDefVal != "" {
		value = "[=" + value + "]"
	}
	facts := []string{fmt.Sprintf("flag %s --%s %s", command, flag.Name, value)}
	if flag.Shorthand != "" {
		facts = append(facts, fmt.Sprintf("flag %s -%s means --%s", command, flag.Shorthand, flag.Name))
	}
	if _, required := flag.Annotations[cobra.BashCompOneRequiredFlag]; required {
		facts = append(facts, "command "+command+demands+"--"+flag.Name)
	}
	return facts
}

// wordsInSource lists the string literals in the repository that could be the name of a flag. A flag's other
// spellings live inside a function, which can be asked about a word but cannot list them.
func wordsInSource(root string) ([]string, error) {
	literal := regexp.MustCompile(`"([a-z][a-z0-9-]*)"`)
	files := os.DirFS(root)
	var words []string
	err := fs.WalkDir(files, "internal", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" {
			return err
		}
		source, err := fs.ReadFile(files, name)
		for _, match := range literal.FindAllSubmatch(source, -1) {
			words = append(words, string(match[1]))
		}
		return err
	})
	slices.Sort(words)
	return slices.Compact(words), err
}
