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

// A rule finds one kind of secret. The one group of its pattern is hidden, if isSecret agrees.
type rule struct {
	pattern  *regexp.Regexp
	isSecret func(string) bool
}

var rules = sync.OnceValue(func() []rule {
	const (
		assigned = `["']?\s*(?:[:=]|:=|=>)\s*`
		value    = `("[^"\n]+"|'[^'\n]+'|[^\s"',;&]+)`

		// A key with a sure prefix is always hidden. A likely one, such as sk-, also starts ordinary names.
		surePrefix = `(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|AIza|ya29\.|sk-ant-|sk-proj-|` +
			`[sr]k_(?:live|test)_|whsec_)`
		likelyPrefix = `(?:sk-|npm_|hf_|pypi-|SG\.|dop_v1_|shpat_)`

		// Whatever is assigned to a sure name is hidden. A likely one, such as "token", is also a word of prose.
		sureName = `(?:passw(?:or)?d|passphrase|[_.-]pass|[_.-]pwd|secret|пароль|` +
			`(?:api|access|secret|private)[_-]?key|[a-z0-9]_token)`
		likelyName = `(?:key|token|secret|password|credentials?|ключ|токен|пароль)`

		privateKey    = `(?s)(-----BEGIN [A-Z ]*PRIVATE KEY.*?(?:-----END [A-Z ]+-----|\z))`
		vendorKey     = `\b((?:AKIA|ASIA)[A-Z0-9]{16}|` + surePrefix + `[\w.-]{7,}\w)`
		likelyKey     = `\b(` + likelyPrefix + `[\w.-]{15,}\w)`
		webOrBotToken = `\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|\d{8,10}:[\w-]{35})`
		slackWebhook  = `hooks\.slack\.com/services/([\w/]+)`
		urlPassword   = `://[^\s:/@]*:([^\s/]+)@`
		authorization = `(?i)\b(?:bearer|basic)\s+([\w.~+/=-]{8,})`
		assignment    = `(?i)` + sureName + assigned + value
		flag          = `(?i)--(?:password|token|secret|api-key)[ =]` + value
		inProse       = `(?i)` + likelyName + `(?:` + assigned + `|\s+(?:is\s+|[—-]\s+)?)` +
			`["'\x60]?([\w+/=!@#$%^*-]{7,})`
		longWord = `([\w+/-]{32,}={0,2})`
	)
	always := func(string) bool { return true }
	return []rule{
		{regexp.MustCompile(privateKey), always},
		{regexp.MustCompile(vendorKey), always},
		{regexp.MustCompile(likelyKey), unlikeWords},
		{regexp.MustCompile(webOrBotToken), always},
		{regexp.MustCompile(slackWebhook), always},
		{regexp.MustCompile(urlPassword), always},
		{regexp.MustCompile(authorization), unlikeWords},
		{regexp.MustCompile(assignment), always},
		{regexp.MustCompile(flag), always},
		{regexp.MustCompile(inProse), unlikeWords},
		{regexp.MustCompile(longWord), looksRandom},
	}
})

// Mask replaces each secret in the text with the placeholder.
func Mask(text string) string {
	masked, _ := scan(text)
	return masked
}

// Find returns the secrets that [Mask] would hide, without their quotes.
func Find(text string) []string {
	_, found := scan(text)
	return found
}

// scan applies each rule to what the rules before it have left.
func scan(text string) (masked string, found []string) {
	for _, rule := range rules() {
		var kept strings.Builder
		copied := 0
		for _, match := range rule.pattern.FindAllStringSubmatchIndex(text, -1) {
			start, end := match[2], match[3]
			if !rule.isSecret(text[start:end]) {
				continue
			}
			kept.WriteString(text[copied:start] + Placeholder)
			copied = end
			if value := strings.Trim(text[start:end], `"'`); value != Placeholder {
				found = append(found, value)
			}
		}
		text = kept.String() + text[copied:]
	}
	return text, found
}

// unlikeWords tells the "9f8e7d6c5b" of "token 9f8e7d6c5b" from the "refreshing" of "token refreshing".
func unlikeWords(s string) bool {
	lettersAndDigits := strings.ContainsFunc(s, unicode.IsDigit) && strings.ContainsFunc(s, unicode.IsLetter)
	return lettersAndDigits || looksRandom(s)
}

// looksRandom reports whether a text has both letter cases, and more than a third of its characters break the pattern
// of a word. A commit id has one letter case, and a path or an identifier changes case only between words.
func looksRandom(s string) bool {
	if s == strings.ToLower(s) || s == strings.ToUpper(s) {
		return false
	}
	breaks := 0
	previous := ' '
	for _, r := range s {
		if breaksWord(previous, r) {
			breaks++
		}
		previous = r
	}
	return breaks*3 > len(s)
}

// breaksWord reports whether two neighbouring characters are unusual inside a word: a capital after
// a letter ("aB"), or a letter beside a digit ("a7", "7a").
func breaksWord(previous, next rune) bool {
	if unicode.IsLetter(previous) {
		return unicode.IsUpper(next) || unicode.IsDigit(next)
	}
	return unicode.IsDigit(previous) && unicode.IsLetter(next)
}
