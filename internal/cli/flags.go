package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tandem/tandem/internal/fault"
)

// value is a flag that hands each occurrence to a function.
type value struct {
	kind string
	set  func(string) error
}

func (v value) Set(s string) error { return v.set(s) }

func (v value) Type() string { return v.kind }

func (value) String() string { return "" }

// parsed is a flag for one typed value.
func parsed[T any](into *T, kind string, parse func(string) (T, error)) value {
	return value{kind, func(s string) (err error) {
		*into, err = parse(s)
		return err
	}}
}

// optional is a flag for a value that stays nil unless it is given.
func optional[T any](into **T, kind string, parse func(string) (T, error)) value {
	return value{kind, func(s string) error {
		v, err := parse(s)
		*into = &v
		return err
	}}
}

// parsedList is a flag that may be repeated, or given values with commas between.
func parsedList[T any](into *[]T, kind string, parse func(string) (T, error)) value {
	return value{kind, func(s string) error {
		for word := range strings.SplitSeq(s, ",") {
			if word = strings.TrimSpace(word); word == "" {
				continue
			}
			v, err := parse(word)
			if err != nil {
				return err
			}
			*into = append(*into, v)
		}
		return nil
	}}
}

// optionalList is parsedList for words, with nil telling "not given" from "none".
func optionalList(into **[]string, kind string) value {
	return value{kind, func(s string) error {
		if *into == nil {
			*into = new([]string)
		}
		return parsedList(*into, kind, verbatim[string]).Set(s)
	}}
}

func verbatim[S ~string](s string) (S, error) { return S(s), nil }

// choice is a flag that takes no value, and sets into to v.
func choice[T any](flags *pflag.FlagSet, into *T, v T, name, short, usage string) {
	flags.BoolFuncP(name, short, usage, func(on string) error {
		if on != "false" {
			*into = v
		}
		return nil
	})
}

func (a *app) formatValue() value {
	return value{"format", func(s string) error {
		switch a.format = strings.ToLower(s); a.format {
		case "json", "text", "table", "short", "long":
			return nil
		default:
			return fault.New(fault.Usage, "unknown format %q", s).WithHint("use text or json")
		}
	}}
}

// spellings lets a command's flags answer to other names, which other tools have
// or agents guess. It maps each flag's name to them.
func spellings(cmd *cobra.Command, others map[string][]string) {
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

// shorthand lets a flag answer to one more letter, which the help does not show.
func shorthand(flags *pflag.FlagSet, name, letter string) {
	other := *flags.Lookup(name)
	other.Name, other.Shorthand, other.Hidden = letter, letter, true
	flags.AddFlag(&other)
}

func hide(flags *pflag.FlagSet, names ...string) {
	for _, name := range names {
		flags.Lookup(name).Hidden = true
	}
}

// tolerate accepts switches that marcus/td needs and that have no effect here.
func tolerate(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		cmd.Flags().Bool(name, false, "")
	}
	hide(cmd.Flags(), names...)
}
