package classify

import (
	"regexp"
	"strings"
	"sync"

	"github.com/tandem/tandem/journal"
)

// How far a cue is trusted. These rank cues against each other; they are not measured rates.
const (
	explicit = 0.95 // the sentence names its own type
	sure     = 0.85
	likely   = 0.75
)

// A cue is a list of phrases that mark a type. A phrase is a regular expression
// over whole words, in which "…" is up to four words, "~" is any ending, and
// "^" and "$" are the ends of the sentence. Contractions are spelt out.
type cue struct {
	kind       journal.Type
	confidence float64
	pattern    *regexp.Regexp
}

func newCue(kind journal.Type, confidence float64, list ...string) cue {
	return cue{kind, confidence, phrases(list...)}
}

func phrases(list ...string) *regexp.Regexp {
	expand := strings.NewReplacer(" … ", ` (?:[^ ,]+ ){0,4}`, "~", `[^ ]*`)
	alternatives := make([]string, len(list))
	for i, phrase := range list {
		phrase, first := strings.CutPrefix(expand.Replace(phrase), "^")
		phrase, last := strings.CutSuffix(phrase, "$")
		alternatives[i] = " " + phrase + " "
		if first {
			alternatives[i] = "^" + alternatives[i]
		}
		if last {
			alternatives[i] += "$"
		}
	}
	return regexp.MustCompile(strings.Join(alternatives, "|"))
}

// anyOf matches raw text that any of the regular expressions matches.
func anyOf(expressions ...string) *regexp.Regexp {
	return regexp.MustCompile(strings.Join(expressions, "|"))
}

// Programs that always run tests, and those that do when an argument says so.
const (
	testRunners = `pytest|tox|jest|vitest|rspec|mocha|phpunit|ctest|gotestsum`
	buildTools  = `go|cargo|npm|npx|pnpm|yarn|bun|deno|make|just|mvnw?|gradlew?|dotnet|mix|swift|bazel|` +
		`python[\d.]*|uv|poetry|bundle|node`
)

type compiled struct {
	cues []cue

	// These look at the words before a cue.
	negated, unasserted, hedged *regexp.Regexp
	// These look at a sentence's words.
	question, chatter *regexp.Regexp
	// These look at raw text.
	notProse, bullet, quoted             *regexp.Regexp
	testCommand, verdict, timing, colour *regexp.Regexp
	spelling                             *strings.Replacer
}

var patterns = sync.OnceValue(func() compiled {
	return compiled{
		cues: append(english(), russian()...),
		negated: phrases(
			`(?:not|never|nobody|nothing|neither|without|yet to|no)(?: [^ ]+){0,2}$`,
			`(?:не|нет|ни|никто|без)(?: [^ ]+)?$`),
		unasserted: phrases(
			`(?:if|whether|unless|until|once|in case|suppose|assuming|make sure|ensure|so that|wish|waiting)`,
			`^(?:when|before|please|tell|show|explain|write|add|find|check|verify|confirm|run|document|print|fix|get|make)`,
			`(?:let me|let us|need to|going to|will|to|should) (?:now |first )?`+
				`(?:check|see|verify|confirm|find|look|investigate|figure|run|know|test)`,
			`(?:если|ли|чтобы|пока не|как только|убедись|убедимся|убедиться)`,
			`^(?:когда|пожалуйста|скажи|покажи|объясни|напиши|добавь|найди|проверь|запусти|посмотри|выясни)`,
			`(?:проверю|проверим|посмотрю|посмотрим|поищу|выясню|(?:нужно|надо) (?:проверить|найти|понять|выяснить))`),
		hedged: phrases(
			`(?:maybe|perhaps|probably|possibly|likely|might|may be|could be|suspect|guess|i think|i believe)`,
			`(?:возможно|вероятно|наверное|похоже|кажется|видимо|может быть|скорее всего|думаю|подозреваю)`),
		question: phrases(
			`^(?:should|shall|can|could|would|will|do|does|did|is|are|was|were|have|has) `+
				`(?:we|i|you|it|this|that|the|there|they)`,
			`^(?:why|what|which|how|who|where) (?:[^ ]+ )?(?:is|are|do|does|did|was|should|would|can|about)`,
			`^(?:почему|зачем|разве|неужели|какой|какая|какие)`),
		chatter: phrases(
			`^(?:(?:ok|okay|great|now|next|first|good|sure) (?:, )?)?`+
				`(?:let me|i will (?:now|start|check|look|read|run)|here is|here are|thanks|thank you)`,
			`^(?:(?:ок|хорошо|отлично|теперь) (?:, )?)?(?:сейчас|посмотрю|проверю|запускаю|спасибо|вот)`),

		notProse: anyOf(
			`^(?:[>|$]|//|/\*|#\w)`,      // a quotation, a table, a prompt or a comment
			`^(?:[+-]{3}|[+-][^ \d]|@@)`, // a diff
			`^at \S+ ?\(`,                // a stack trace
			`^\[?\d{4}-\d\d-\d\d[ T]\d`,  // a log line
			`^\[?(?:INFO|WARN|WARNING|DEBUG|TRACE|ERROR)\b`,
			`^\w*(?:[eE]rror|Exception|fatal|panic|warning)(?:\[\w+\])?: `,
			`^\S+:\d+:(?:\d+:)? `, // a compiler's message
			`(?:[{}]|\);)$`,       // code
		),
		bullet: regexp.MustCompile(`^(?:[-*•]|#+|\d+[.)])\s+`),
		quoted: regexp.MustCompile("`[^`]*`|\"[^\"]*\"|“[^”]*”|«[^»]*»"),
		spelling: strings.NewReplacer(
			"can't", "can not", "can’t", "can not", "cannot", "can not", "won't", "will not", "won’t", "will not",
			"n't", " not", "n’t", " not", "let's", "let us", "let’s", "let us", "'ll", " will", "’ll", " will",
			"'ve", " have", "’ve", " have", "'re ", " are ", "’re ", " are ", "'m ", " am ", "’m ", " am ",
			"it's", "it is", "it’s", "it is", "that's", "that is", "that’s", "that is", "here's", "here is", "here’s", "here is",
			"ё", "е", ", ", " , ", "; ", " , ", ": ", " : ", "—", " , ", " - ", " , "),

		testCommand: regexp.MustCompile(`(?m)(?:^|[;&|(])\s*(?:\w+=\S*\s+)*(?:\S*/)?` +
			`(?:` + testRunners + `|(?:` + buildTools + `)\s[^;&|\n]*(?:test|spec|check|jest|mocha))`),
		verdict: anyOf(
			`^(?:ok \S+ (?:[\d.]+s|\(cached\))|--- FAIL: |FAIL \S+ [\d.]+s)`, // go test
			`^test result: `,                             // cargo
			`^Tests:? +\d+ \w+`,                          // Jest and Vitest
			`^(?:\[\w+\] )?Tests run: \d+`,               // Maven
			`^\d+ (?:passed|failed|passing|failing)\b`,   // pytest and Mocha
			`^\d+ (?:examples?|tests?), \d+ failures?`,   // RSpec and ExUnit
			`^(?:Ran \d+ tests? in|FAILED (?:\(|\S+::))`, // unittest and pytest
		),
		timing: regexp.MustCompile(`(?:;? finished)?(?: in)? \(?(?:[\d.]+ ?m?s|cached)\)?$`),
		colour: regexp.MustCompile("\x1b\\[[0-9;]*m"),
	}
})
