// Package secret hides things that look like keys, tokens and passwords.
package secret

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// Placeholder stands where a secret was.
const Placeholder = "[masked]"

// A rule hides the last group of its pattern, if that looks the part.
type rule struct {
	pattern *regexp.Regexp
	looks   func(string) bool
}

var rules = sync.OnceValue(func() []rule {
	const (
		assigned = `["']?\s*(?:[:=]|:=|=>)\s*`
		value    = `("[^"\n]+"|'[^'\n]+'|[^\s"',;&]+)`
	)
	always := func(string) bool { return true }
	return []rule{
		{regexp.MustCompile(`(?s)(-----BEGIN [A-Z ]*PRIVATE KEY.*?(?:-----END [A-Z ]+-----|\z))`), always},
		{regexp.MustCompile(`\b((?:AKIA|ASIA)[A-Z0-9]{16}|(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|AIza|ya29\.|sk-ant-|sk-proj-|[sr]k_(?:live|test)_|whsec_)[\w.-]{7,}\w)`), always},
		{regexp.MustCompile(`\b((?:sk-|npm_|hf_|pypi-|SG\.|dop_v1_|shpat_)[\w.-]{15,}\w)`), unlikeWords},
		{regexp.MustCompile(`\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|\d{8,10}:[\w-]{35})`), always},
		{regexp.MustCompile(`hooks\.slack\.com/services/([\w/]+)`), always},
		{regexp.MustCompile(`://[^\s:/@]*:([^\s/]+)@`), always},
		{regexp.MustCompile(`(?i)\b(?:bearer|basic)\s+([\w.~+/=-]{8,})`), unlikeWords},
		{regexp.MustCompile(`(?i)(?:passw(?:or)?d|passphrase|[_.-]pass|[_.-]pwd|secret|пароль|(?:api|access|secret|private)[_-]?key|[a-z0-9]_token)` + assigned + value), always},
		{regexp.MustCompile(`(?i)--(?:password|token|secret|api-key)[ =]` + value), always},
		{regexp.MustCompile(`(?i)(?:key|token|secret|password|credentials?|ключ|токен|пароль)(?:` + assigned + `|\s+(?:is\s+|[—-]\s+)?)["'\x60]?([\w+/=!@#$%^*-]{7,})`), unlikeWords},
		{regexp.MustCompile(`([\w+/-]{32,}={0,2})`), looksRandom},
	}
})

// Mask replaces each secret in the text with the placeholder.
func Mask(text string) string {
	masked, _ := sift(text)
	return masked
}

// Find returns the secrets that [Mask] would hide, without their quotes.
func Find(text string) []string {
	_, found := sift(text)
	return found
}

func sift(text string) (masked string, found []string) {
	for _, rule := range rules() {
		var kept strings.Builder
		done := 0
		for _, match := range rule.pattern.FindAllStringSubmatchIndex(text, -1) {
			if start, end := match[2], match[3]; rule.looks(text[start:end]) {
				kept.WriteString(text[done:start] + Placeholder)
				done = end
				if value := strings.Trim(text[start:end], `"'`); value != Placeholder {
					found = append(found, value)
				}
			}
		}
		text = kept.String() + text[done:]
	}
	return text, found
}

// unlikeWords tells "token 9f8e7d6c5b" from "token refreshing".
func unlikeWords(s string) bool {
	return strings.ContainsFunc(s, unicode.IsDigit) && strings.ContainsFunc(s, unicode.IsLetter) || looksRandom(s)
}

// looksRandom passes over commit ids, which have one letter case, and over
// paths and identifiers, which change case only between words.
func looksRandom(s string) bool { return breaks(s)*3 > len(s) }

// breaks counts the neighbours in a mixed-case text that a word would not have:
// a capital after a letter, and a letter beside a digit.
func breaks(s string) int {
	if s == strings.ToLower(s) || s == strings.ToUpper(s) {
		return 0
	}
	count, previous := 0, ' '
	for _, r := range s {
		if unicode.IsLetter(previous) && (unicode.IsUpper(r) || unicode.IsDigit(r)) || unicode.IsDigit(previous) && unicode.IsLetter(r) {
			count++
		}
		previous = r
	}
	return count
}
