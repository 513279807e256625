package cli

import (
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tandem/tandem/internal/capture/model"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/query"
)

// flagValue is a pflag.Value that calls set each time the flag is given. The help shows kind after the flag's name.
type flagValue struct {
	kind string
	set  func(string) error
}

func (v flagValue) Set(s string) error { return v.set(s) }

func (v flagValue) Type() string { return v.kind }

func (flagValue) String() string { return "" }

// parsed is a flag for one typed value.
func parsed[T any](into *T, kind string, parse func(string) (T, error)) flagValue {
	return flagValue{kind, func(s string) (err error) {
		*into, err = parse(s)
		return err
	}}
}

// optional is a flag for a value that stays nil unless the flag is given.
func optional[T any](into **T, kind string, parse func(string) (T, error)) flagValue {
	return flagValue{kind, func(s string) error {
		v, err := parse(s)
		*into = &v
		return err
	}}
}

// parsedList is a flag that may be repeated, or given several values with commas between.
func parsedList[T any](into *[]T, kind string, parse func(string) (T, error)) flagValue {
	return flagValue{kind, func(s string) error {
		for _, word := range commaSeparated(s) {
			v, err := parse(word)
			if err != nil {
				return err
			}
			*into = append(*into, v)
		}
		return nil
	}}
}

// commaSeparated splits "a, b," into a and b.
func commaSeparated(s string) []string {
	var words []string
	for word := range strings.SplitSeq(s, ",") {
		word = strings.TrimSpace(word)
		if word != "" {
			words = append(words, word)
		}
	}
	return words
}

// optionalList is a flag for a list that stays nil unless the flag is given. That tells `--labels ""`, which
// removes the labels, from no --labels, which leaves them alone.
func optionalList(into **[]string, kind string, split func(string) []string) flagValue {
	return flagValue{kind, func(s string) error {
		if *into == nil {
			*into = new([]string)
		}
		**into = append(**into, split(s)...)
		return nil
	}}
}

// verbatim is the parser for a flag that takes any text.
func verbatim[S ~string](s string) (S, error) { return S(s), nil }

// choiceFlag declares a flag that takes no value and sets into to v. Several can share one variable, as --overdue and
// --due-soon do.
func choiceFlag[T any](flags *pflag.FlagSet, into *T, v T, name, short, usage string) {
	flags.BoolFuncP(name, short, usage, func(on string) error {
		if on != "false" {
			*into = v
		}
		return nil
	})
}

// formatValue is the value of a --format flag. It accepts the formats of marcus/td too.
func (a *app) formatValue() flagValue {
	return flagValue{"format", func(s string) error {
		a.format = strings.ToLower(s)
		switch a.format {
		case "json", "text", "table", "short", "long":
			return nil
		default:
			return fault.New(fault.Usage, "unknown format %q", s).WithHint("use text or json")
		}
	}}
}

// aliasFlags lets a command's flags answer to other names, which other tools have or agents guess. The map goes
// from a flag's name to its other names. An underscore also counts as a dash.
func aliasFlags(cmd *cobra.Command, others map[string][]string) {
	before := cmd.Flags().GetNormalizeFunc()
	cmd.Flags().SetNormalizeFunc(func(flags *pflag.FlagSet, typed string) pflag.NormalizedName {
		typed = strings.ReplaceAll(typed, "_", "-")
		for name, aliases := range others {
			if slices.Contains(aliases, typed) {
				return pflag.NormalizedName(name)
			}
		}
		return before(flags, typed)
	})
}

// aliasLetter lets a flag answer to one more letter, which the help does not show.
func aliasLetter(flags *pflag.FlagSet, name, letter string) {
	alias := *flags.Lookup(name)
	alias.Name = letter
	alias.Shorthand = letter
	alias.Hidden = true
	flags.AddFlag(&alias)
}

func hideFlags(flags *pflag.FlagSet, names ...string) {
	for _, name := range names {
		flags.Lookup(name).Hidden = true
	}
}

// ignoreFlags accepts flags that scripts written for marcus/td pass, and that have no effect here.
func ignoreFlags(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		cmd.Flags().Bool(name, false, "")
	}
	hideFlags(cmd.Flags(), names...)
}

func limitFlag(cmd *cobra.Command, limit *int) {
	cmd.Flags().IntVarP(limit, "limit", "n", defaultLimit, "the most to show, or 0 for all")
}

func sortFlag(cmd *cobra.Command, order *query.Order) {
	cmd.Flags().Var(parsed(order, "field", query.ParseOrder), "sort",
		"order by a field, such as created; -created puts the newest first")
}

func backendFlag(cmd *cobra.Command, into *model.Backend, usage string) {
	cmd.Flags().Var(parsed(into, "name", model.ParseBackend), "backend", usage)
}

// daysOf turns a flag's number of days into a duration. It stops at a hundred years, well before a duration would
// overflow.
func daysOf(flag string, days int) (time.Duration, error) {
	const most = 36_500
	if days < 0 || days > most {
		return 0, fault.New(fault.Usage, "--%s goes from 0 to %d days, not %d", flag, most, days)
	}
	return time.Duration(days) * 24 * time.Hour, nil
}

// countTrue counts how many of some flags were given, for those that exclude each other.
func countTrue(given ...bool) int {
	count := 0
	for _, isGiven := range given {
		if isGiven {
			count++
		}
	}
	return count
}
