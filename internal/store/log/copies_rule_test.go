package log

import (
	"slices"
	"strings"
	"testing"
)

// outlineOf reads a word for each transaction: "a" and "a*" are one transaction before and after its words were
// changed, "R" is a redaction, and "!" is a damaged line.
func outlineOf(words string) outline {
	var o outline
	for word := range strings.FieldsSeq(words) {
		if word == "!" {
			o.damaged = true
			continue
		}
		s := step{origin: origin{unixNano: int64(word[0])}}
		copy(s.content[:], word)
		if word == "R" {
			s.command = redactCommand
		}
		o.steps = append(o.steps, s)
	}
	return o
}

func TestChooseLog(t *testing.T) {
	for name, c := range map[string]struct {
		copies []string
		want   []fate
	}{
		"one copy":                       {[]string{"a b"}, []fate{carriedOn}},
		"equal copies":                   {[]string{"a b", "a b"}, []fate{carriedOn, superseded}},
		"an older one came back":         {[]string{"a b c", "a"}, []fate{carriedOn, superseded}},
		"the first fell behind":          {[]string{"a", "a b c"}, []fate{superseded, carriedOn}},
		"an empty log beside a history":  {[]string{"", "", "a b"}, []fate{superseded, superseded, carriedOn}},
		"both went on":                   {[]string{"a b", "a c"}, []fate{carriedOn, diverged}},
		"length does not decide":         {[]string{"a b", "a c d e"}, []fate{carriedOn, diverged}},
		"another project":                {[]string{"a", "x y"}, []fate{carriedOn, diverged}},
		"the same in another order":      {[]string{"a b c", "a c"}, []fate{carriedOn, diverged}},
		"each continues the first":       {[]string{"a", "a b", "a c d"}, []fate{superseded, carriedOn, diverged}},
		"a chain":                        {[]string{"a", "a b c", "a b"}, []fate{superseded, carriedOn, superseded}},
		"from before a redaction":        {[]string{"a* b R", "a b"}, []fate{carriedOn, superseded}},
		"the redacted one comes second":  {[]string{"a b", "a* b R"}, []fate{superseded, carriedOn}},
		"went on without the redaction":  {[]string{"a* R", "a b c"}, []fate{carriedOn, diverged}},
		"other words with no redaction":  {[]string{"a* b c", "a b"}, []fate{carriedOn, diverged}},
		"other words after a shared one": {[]string{"a R b* c", "a R b"}, []fate{carriedOn, diverged}},
		"a damaged copy is never lost":   {[]string{"a b c", "a !"}, []fate{carriedOn, diverged}},
		"a sound copy is preferred":      {[]string{"a b c !", "a"}, []fate{diverged, carriedOn}},
		"damage does not continue a log": {[]string{"a", "a b !"}, []fate{carriedOn, diverged}},
		"only a damaged copy":            {[]string{"a !"}, []fate{carriedOn}},
	} {
		t.Run(name, func(t *testing.T) {
			var copies []outline
			for _, words := range c.copies {
				copies = append(copies, outlineOf(words))
			}
			if got := chooseLog(copies); !slices.Equal(got, c.want) {
				t.Errorf("the fates of %q are %v, want %v", c.copies, got, c.want)
			}
		})
	}
}
