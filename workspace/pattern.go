package workspace

import (
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
)

// Pattern names files, relative to a worktree's root and with forward slashes.
// It is a doublestar glob; or a directory, which ends in a slash; or a plain
// name, which covers that file or, should it be a directory, all that is in it.
type Pattern string

// Case says whether names that differ only in letter case are one file.
type Case bool

// The two settings of git's core.ignoreCase.
const (
	MatchCase  Case = false
	IgnoreCase Case = true
)

// maxAlternatives is the most globs that a pattern's braces may spell out. With the
// limit on a pattern's length, it bounds the work of comparing two patterns.
const maxAlternatives = 64

const globCharacters = `*?[]{}\`

// ParsePattern checks and tidies a pattern that is relative to the root.
func ParsePattern(s string) (Pattern, error) {
	refuse := func(why string, args ...any) *fault.Error {
		return fault.New(fault.InvalidInput, "pattern %q "+why, append([]any{text.Clip(s, 80)}, args...)...)
	}
	clean := path.Clean(s)
	switch {
	case s == "":
		return "", refuse("is empty").WithHint("name a file, a directory or a glob; . is everything here")
	case utf8.RuneCountInString(s) > text.MaxPattern:
		return "", refuse("is longer than %d characters", text.MaxPattern)
	case !utf8.ValidString(s) || strings.ContainsFunc(s, unicode.IsControl):
		return "", refuse("has a control character or is not UTF-8")
	case path.IsAbs(clean) || clean == ".." || strings.HasPrefix(clean, "../"):
		return "", refuse("is outside the worktree")
	case clean == ".":
		return "**", nil
	case !doublestar.ValidatePattern(clean):
		return "", refuse("is not a valid glob").WithHint(`close every [ and {, or put \ before it`)
	}
	alternatives := expandBraces(clean)
	if len(alternatives) > maxAlternatives {
		return "", refuse("has more than %d alternatives", maxAlternatives)
	}
	for segment := range strings.SplitSeq(strings.Join(alternatives, "/"), "/") {
		if !doublestar.ValidatePattern(segment) {
			return "", refuse(`has a / inside [ ] or after \`)
		}
	}
	if strings.HasSuffix(s, "/") {
		clean += "/"
	}
	return Pattern(clean), nil
}

// SplitPatterns cuts a typed list at its commas, but not at those inside braces.
func SplitPatterns(list string) []string {
	var patterns []string
	depth, start := 0, 0
	for i, r := range list + "," {
		switch {
		case r == '{':
			depth++
		case r == '}':
			depth--
		case r == ',' && (depth == 0 || i == len(list)):
			if pattern := strings.TrimSpace(list[start:i]); pattern != "" {
				patterns = append(patterns, pattern)
			}
			start = i + 1
		}
	}
	return patterns
}

// Literal is the pattern for exactly this name, whatever characters it has.
func Literal(name string) Pattern {
	if !strings.ContainsAny(name, globCharacters) {
		return Pattern(name)
	}
	var escaped strings.Builder
	for i := range len(name) {
		if strings.IndexByte(globCharacters, name[i]) >= 0 {
			escaped.WriteByte('\\')
		}
		escaped.WriteByte(name[i])
	}
	return Pattern(escaped.String())
}

// Name is the one file or directory that p names, if it is not a glob.
func (p Pattern) Name() (name string, plain bool) {
	s := strings.TrimSuffix(string(p), "/")
	if !strings.ContainsAny(s, globCharacters) {
		return s, true
	}
	unescaped := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) {
			i++
		} else if strings.IndexByte("*?[{", s[i]) >= 0 {
			return "", false
		}
		unescaped = append(unescaped, s[i])
	}
	return string(unescaped), true
}

// Stem is the whole names at the start of p, before any special character. Every
// file that p covers is the stem or lies in it.
func (p Pattern) Stem() string {
	s := strings.TrimSuffix(string(p), "/")
	if special := strings.IndexAny(s, globCharacters); special >= 0 {
		return s[:max(0, strings.LastIndexByte(s[:special], '/'))]
	}
	return s
}

// Covers reports whether the file at this path is one that p names.
func (p Pattern) Covers(file string, letters Case) bool {
	p = p.fold(letters)
	file = string(Pattern(file).fold(letters))
	if name, plain := p.Name(); plain {
		return within(file, name)
	}
	// app/[id]/page.tsx is a glob, but may also be the very name of a file.
	return within(file, strings.TrimSuffix(string(p), "/")) || globsOverlap(p.glob(), string(Literal(file)))
}

// Overlaps reports whether some file, which need not exist, is named by both.
func (p Pattern) Overlaps(q Pattern, letters Case) bool {
	p, q = p.fold(letters), q.fold(letters)
	return globsOverlap(p.glob(), q.glob()) || p.overlapsAsText(q) || q.overlapsAsText(p)
}

// overlapsAsText finds two overlaps that comparing globs misses. The name v1.2 looks like a file's, but q may be
// v1.2/notes.md. And app/[id] is a glob, but may be the very name of a directory that q covers.
func (p Pattern) overlapsAsText(q Pattern) bool {
	if _, plain := p.Name(); plain {
		return within(string(q), string(p))
	}
	return strings.Contains(string(p), "[") && q.Covers(strings.TrimSuffix(string(p), "/"), MatchCase)
}

// Includes reports whether q is p, or plainly a part of it: a file that p covers,
// or anything in the directory that p is.
func (p Pattern) Includes(q Pattern, letters Case) bool {
	p, q = p.fold(letters), q.fold(letters)
	if p == "**" {
		return true
	}
	if name, plain := q.Name(); plain && p.Covers(name, MatchCase) {
		return true
	}
	directory := strings.TrimSuffix(strings.TrimSuffix(string(p), "/**"), "/")
	return within(string(q), directory)
}

// glob spells p as a glob. A plain name with an extension is taken for a file,
// or main.go would overlap **/*.md by way of main.go/notes.md.
func (p Pattern) glob() string {
	s, directory := strings.CutSuffix(string(p), "/")
	name, plain := p.Name()
	switch {
	case plain && (directory || path.Ext(name) == ""):
		return s + "/**"
	case directory:
		return s + "/**/*"
	default:
		return s
	}
}

// fold puts p in lower case, if letter case is to be ignored.
func (p Pattern) fold(letters Case) Pattern {
	if letters == IgnoreCase {
		return Pattern(strings.ToLower(string(p)))
	}
	return p
}

// within reports whether file is name itself, or lies in the directory of that name.
func within(file, name string) bool {
	rest, found := strings.CutPrefix(file, name)
	return found && (rest == "" || rest[0] == '/')
}
