package cli

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
)

// usageError reports wrong usage with the command's usage line. It leaves out the full help, which an agent
// would pay for in tokens.
func usageError(cmd *cobra.Command, format string, args ...any) *fault.Error {
	return fault.New(fault.Usage, format, args...).
		WithHint("usage: %s (more: %s --help)", cmd.UseLine(), cmd.CommandPath())
}

// unknownCommand reports a word that is no command, and suggests what the user may have meant.
func unknownCommand(parent *cobra.Command, word string) error {
	err := fault.New(fault.Usage, "unknown command %q for %q", text.Clip(word, 40), parent.CommandPath())
	if instead := guessedCommand(parent.CommandPath() + " " + word); instead != "" {
		return err.WithHint("%s", instead)
	}
	if instead := otherToolsCommand(word); instead != "" && !parent.HasParent() {
		return err.WithHint("%s", instead)
	}
	// Two mistakes would turn a short word into any other, such as "pr" into "ws".
	parent.SuggestionsMinimumDistance = min(2, len(word)/2)
	if near := parent.SuggestionsFor(word); len(near) > 0 {
		return err.WithHint("did you mean: %s %s", parent.CommandPath(), strings.Join(near, " | "))
	}
	return err.WithHint("list the commands with: %s --help", parent.CommandPath())
}

// withoutDatabaseURL is for a message that quotes a misplaced argument. A database's URL may hold a password.
func withoutDatabaseURL(message string) string {
	return regexp.MustCompile(`postgres(ql)?://[^\s"]*`).ReplaceAllString(message, "postgres://…")
}

// otherToolsCommand says what to use instead of a command of marcus/td or beads, or returns "".
func otherToolsCommand(word string) string {
	switch word {
	case "feature":
		return "settings are under: td config list"
	case "sync-project", "auth", "serve":
		return "every worktree shares the store, with nothing to sync; several clones share one through: td team"
	case "prime", "onboard":
		return "the briefing is: td usage"
	case "claim", "assign":
		return "claim an issue with: td start ID, or td next --claim"
	case "label", "tag":
		return "set labels with: td update ID --labels a,b"
	case "security", "errors":
		return "overrides are in each issue's timeline, and failures in: td stats analytics"
	case "upgrade", "migrate":
		return "no step is needed: td opens what any earlier version stored"
	case "debug-stats":
		return "see what a command does with --verbose, and check the store with: td doctor"
	case "workflow":
		return "open → in_progress → in_review → closed; a wrong move names the right ones"
	default:
		return ""
	}
}

// otherToolsFlag says what to use instead of a flag of marcus/td or beads, or returns "".
func otherToolsFlag(command, flag string) string {
	switch command + " --" + flag {
	case "link --depends-on":
		return "link is for files; make one issue wait for another with: td dep add ID OTHER"
	case "import --force":
		return "an import never replaces an issue, so leave it out; change one with: td update ID"
	default:
		return ""
	}
}

const dashHint = "put -- before a text that starts with a dash"

// isTextTakenForFlag reports whether the flag parser stumbled over a sentence, such as the title
// "--force is ignored". No flag has a space in its name.
func isTextTakenForFlag(err error) bool {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		return strings.ContainsFunc(unknown.GetSpecifiedName()+unknown.GetSpecifiedShortnames(), unicode.IsSpace)
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return strings.HasPrefix(invalid.GetValue(), " ") // "-p is ignored" gives -p the value " is ignored"
	}
	_, malformed := errors.AsType[*pflag.InvalidSyntaxError](err) // "--- a heading"
	return malformed
}

// takesFreeText reports whether a command's usage line has an argument that could start with a dash.
func takesFreeText(cmd *cobra.Command) bool {
	return slices.ContainsFunc(strings.Fields(cmd.Use), func(word string) bool {
		return slices.Contains([]string{"TITLE", "TEXT", "NOTE", "TOPIC", "QUERY", "VALUE"}, strings.Trim(word, "[]."))
	})
}

// flagError turns an error from the flag parser into one with a code and a useful hint.
func flagError(cmd *cobra.Command, err error) error {
	if isTextTakenForFlag(err) {
		return usageError(cmd, "%s", text.Clip(text.Line(err.Error()), 100)).WithHint(dashHint)
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		if cause, ok := errors.AsType[*fault.Error](invalid.Unwrap()); ok {
			return fault.New(cause.Code, "--%s: %s", invalid.GetFlag().Name, cause.Message).WithHint("%s", cause.Hint)
		}
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		return unknownFlag(cmd, unknown)
	}
	return usageError(cmd, "%s", text.Clip(err.Error(), 200))
}

// unknownFlag explains a flag that the command does not have.
func unknownFlag(cmd *cobra.Command, err *pflag.NotExistError) error {
	// In `td board craete --query x`, the real mistake is the subcommand.
	if cmd.HasSubCommands() && cmd.Flags().NArg() > 0 {
		return unknownCommand(cmd, cmd.Flags().Arg(0))
	}
	name := err.GetSpecifiedName()
	switch name {
	case "self-review", "reviewed-by", "self-close-exception", "admin":
		return fault.New(fault.CannotSelfApprove, "--%s is refused on purpose: "+
			"work is approved only by someone who did not write it, in their own session", name).
			WithHint("submit it with td review, and leave it for a reviewer")
	case "record-only":
		return fault.New(fault.Usage,
			"--record-only is refused on purpose: an approval names a commit and closes the issue in one step")
	case "assignee", "assign":
		return usageError(cmd, "unknown flag: --%s", name).
			WithHint("an issue is held by whoever starts it: td start ID, td list --mine")
	}
	failure := usageError(cmd, "%s", text.Clip(err.Error(), 100))
	if instead := otherToolsFlag(cmd.Name(), name); instead != "" {
		return failure.WithHint("%s", instead)
	}
	if instead := guessedFlag(cmd.CommandPath() + " --" + name); instead != "" {
		return failure.WithHint("%s", instead)
	}
	if names := visibleFlags(cmd); len(names) > 0 {
		failure.Hint = cmd.CommandPath() + " takes: " + strings.Join(names, " ")
	}
	if takesFreeText(cmd) {
		failure.Hint += "; " + dashHint
	}
	return failure
}

// visibleFlags lists the command's own flags, as its help shows them.
func visibleFlags(cmd *cobra.Command) []string {
	var names []string
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		if !f.Hidden && f.Name != "help" {
			names = append(names, "--"+f.Name)
		}
	})
	return names
}
