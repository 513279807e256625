package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// reference is every command's help as one Markdown page.
func reference(root *cobra.Command) string {
	var page strings.Builder
	fmt.Fprint(&page, "# Commands\n\n<!-- Written by `make docs` from the commands' own help. -->\n\n")
	fmt.Fprint(&page, "| | commands |\n|---|---|\n")
	for _, group := range root.Groups() {
		var links []string
		for _, cmd := range inGroup(root, group.ID) {
			links = append(links, fmt.Sprintf("[%s](#td-%[1]s)", cmd.Name()))
		}
		fmt.Fprintf(&page, "| %s | %s |\n", group.ID, strings.Join(links, ", "))
	}
	fmt.Fprint(&page, "\nExit status is 0 when done, 1 when failed or refused, and 2 for wrong usage. "+
		"Every command takes these flags:\n")
	writeFlags(&page, root.PersistentFlags())
	for _, group := range root.Groups() {
		fmt.Fprintf(&page, "\n## %s\n", group.ID)
		for _, cmd := range inGroup(root, group.ID) {
			writeCommand(&page, cmd)
		}
	}
	return page.String()
}

func inGroup(parent *cobra.Command, group string) []*cobra.Command {
	var commands []*cobra.Command
	for _, cmd := range parent.Commands() {
		if cmd.GroupID == group && cmd.IsAvailableCommand() {
			commands = append(commands, cmd)
		}
	}
	return commands
}

func writeCommand(page *strings.Builder, cmd *cobra.Command) {
	fmt.Fprintf(page, "\n### %s\n\n`%s %s`", cmd.CommandPath(), cmd.Parent().CommandPath(), cmd.Use)
	if len(cmd.Aliases) > 0 {
		fmt.Fprintf(page, " (also `%s`)", strings.Join(cmd.Aliases, "`, `"))
	}
	fmt.Fprintf(page, "\n\n%s\n", escape(cmp.Or(cmd.Long, cmd.Short+".")))
	writeFlags(page, cmd.LocalFlags())
	if cmd.Example != "" {
		fmt.Fprintf(page, "\n```sh%s\n```\n", strings.ReplaceAll("\n"+strings.TrimRight(cmd.Example, "\n"), "\n  ", "\n"))
	}
	for _, sub := range inGroup(cmd, "") {
		writeCommand(page, sub)
	}
}

func writeFlags(page *strings.Builder, flags *pflag.FlagSet) {
	header := "\n| flag | |\n|---|---|\n"
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		value, usage := pflag.UnquoteUsage(flag)
		name := strings.TrimSpace("--" + flag.Name + " " + value)
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		if !slices.Contains([]string{"", "false", "0", "0s", "[]"}, flag.DefValue) {
			usage += " (default " + flag.DefValue + ")"
		}
		inCell := strings.NewReplacer("|", `\|`, "\n", " ")
		fmt.Fprintf(page, "%s| `%s` | %s |\n", header, inCell.Replace(name), inCell.Replace(escape(usage)))
		header = ""
	})
}

// escape keeps help text from being read as markup, but for its code spans.
func escape(help string) string {
	parts := strings.Split(help, "`")
	for n := 0; n < len(parts); n += 2 {
		parts[n] = strings.NewReplacer("*", `\*`, "<", `\<`).Replace(parts[n])
	}
	return strings.Join(parts, "`")
}
