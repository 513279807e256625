package log

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tandem/tandem/internal/capture/secret"
	"github.com/tandem/tandem/journal"
)

// Redacted stands where a secret was.
const Redacted = "[redacted]"

// MinSecret is the length in bytes of the shortest secret. A shorter text is taken out of its own entry only:
// elsewhere it is more likely to be a common word than a copy.
const MinSecret = 8

// statements are the separate things that an entry says: its message, and each item of a handoff.
func statements(entry journal.Entry) []string {
	all := append(entry.Handoff.Items(), entry.Text)
	return slices.DeleteFunc(all, func(s string) bool { return s == "" || s == Redacted })
}

// secretsIn decides what of a redacted statement is also removed from everywhere else. That cannot be undone, so it is
// only what is surely secret: the "Add tests" of a handoff may be another issue's title too.
func secretsIn(statement, named string) []string {
	found := secret.Find(statement)
	hasNamed := named != "" && strings.Contains(statement, named)
	known := hasNamed || len(found) > 0
	if !known && hintsAtSecret(statement) {
		// Nobody can say which part is the secret, so what goes is each copy of the whole statement.
		return []string{statement}
	}
	return keysAmong(found)
}

// keysAmong leaves out what may be an ordinary word, such as the "required" of "password: required".
func keysAmong(found []string) []string {
	return slices.DeleteFunc(found, func(key string) bool { return len(key) < MinSecret || isPlainWord(key) })
}

// isPlainWord reports whether s is all lower-case letters, but for a capital at the start.
func isPlainWord(s string) bool {
	for i, r := range s {
		startsWithCapital := i == 0 && unicode.IsUpper(r)
		if !unicode.IsLower(r) && !startsWithCapital {
			return false
		}
	}
	return true
}

// hintsAtSecret reports whether a statement speaks of a credential, and has a long word that mixes letters and digits.
func hintsAtSecret(statement string) bool {
	credential := regexp.MustCompile(`(?i)\b(key|token|secret|password|passphrase|credentials?)\b`)
	if !credential.MatchString(statement) {
		return false
	}
	return slices.ContainsFunc(strings.Fields(statement), func(word string) bool {
		mixed := strings.ContainsFunc(word, unicode.IsLetter) && strings.ContainsFunc(word, unicode.IsDigit)
		return mixed && len(word) >= 2*MinSecret
	})
}

// replaceAll takes the secrets out of a text, in the order given.
func replaceAll(words string, secrets []string) string {
	for _, s := range secrets {
		words = strings.ReplaceAll(words, s, Redacted)
	}
	return words
}

// replaceQuoted is replaceAll for a notice, which may quote a reason and cut it short with an ellipsis.
func replaceQuoted(notice string, quoted []string) string {
	for _, q := range quoted {
		if len(q) < MinSecret {
			continue
		}
		notice = strings.ReplaceAll(notice, q, Redacted)
		at := strings.Index(notice, q[:MinSecret])
		if at < 0 {
			continue
		}
		start, clipped := strings.CutSuffix(notice[at:], "…")
		if clipped && strings.HasPrefix(q, start) {
			notice = notice[:at] + Redacted
		}
	}
	return notice
}

// removedFrom returns the pieces of original that stand as Redacted in redacted, or none if the two differ otherwise.
func removedFrom(original, redacted string) []string {
	kept := strings.Split(redacted, Redacted)
	if len(kept) < 2 {
		return nil
	}
	rest, startsAlike := strings.CutPrefix(original, kept[0])
	rest, endsAlike := strings.CutSuffix(rest, kept[len(kept)-1])
	if !startsAlike || !endsAlike {
		return nil
	}
	var removed []string
	for _, between := range kept[1 : len(kept)-1] {
		// What was removed is at least MinSecret long, so the search for the kept text starts after that.
		at := strings.Index(rest[min(MinSecret, len(rest)):], between)
		if at < 0 || len(rest) < MinSecret {
			return nil
		}
		if between != "" {
			removed = append(removed, rest[:MinSecret+at])
			rest = rest[MinSecret+at+len(between):]
		}
	}
	return append(removed, rest)
}
