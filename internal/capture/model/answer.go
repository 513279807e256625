package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/capture/classify"
	"github.com/tandem/tandem/internal/capture/secret"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
)

const (
	maxAnswer         = 256 << 10
	maxStatementBytes = 600
	minConfidence     = 0.5
)

// These errors mean that a model was reached, and gave nothing for this text. It may well answer for the next.
var (
	ErrRefused = errors.New("the model declined to answer")
	ErrCutOff  = errors.New("the model reached its limit of tokens before it had written a whole entry")
	ErrGarbled = errors.New("the answer is not the JSON that was asked for")
)

// Answer is what a model found in a text.
type Answer struct {
	Statements []classify.Statement
	// CutOff says that the model reached its limit of tokens. Statements are those that it had finished.
	CutOff bool
}

// reply is what a back end sent.
type reply struct {
	text string
	// stopReason is the Messages API's word for why the model stopped, which claude passes on. It may be empty.
	stopReason string
}

const stopRefusal = "refusal"

func (r reply) cutOff() bool {
	return r.stopReason == "max_tokens" || r.stopReason == "model_context_window_exceeded"
}

// parseReply turns what a back end sent into an answer.
func (q question) parseReply(r reply) (Answer, error) {
	// A refusal can come after some text, which is then not to be used.
	if r.stopReason == stopRefusal {
		return Answer{}, ErrRefused
	}
	entries, found := entriesIn(r.text)
	if r.cutOff() && len(entries) == 0 {
		return Answer{}, ErrCutOff
	}
	if !found {
		return Answer{}, fmt.Errorf("%w: %s", ErrGarbled, r.text)
	}
	answer := Answer{CutOff: r.cutOff()}
	for _, entry := range entries {
		statement, ok := q.statement(entry)
		if ok && len(answer.Statements) < q.maxStatements {
			answer.Statements = append(answer.Statements, statement)
		}
	}
	return answer, nil
}

// entriesIn finds the entries in an answer that may have prose or a code fence around its JSON. Where there is no
// whole {"entries": […]}, it gathers every bare entry and list, which is also what an answer that was cut off leaves.
func entriesIn(answer string) (entries []gjson.Result, found bool) {
	areEntries := func(values []gjson.Result) bool {
		return !slices.ContainsFunc(values, func(value gjson.Result) bool { return typeOf(value) == "" })
	}
	for value := range jsonValues(answer) {
		if whole := value.Get("entries"); whole.IsArray() && areEntries(whole.Array()) {
			return whole.Array(), true
		}
		if bare := value.Array(); areEntries(bare) {
			entries = append(entries, bare...)
			found = true
		}
	}
	return entries, found
}

// statement reads one entry of an answer, and reports whether it can be used. Only the types that were asked for can,
// so that a model can never close or approve an issue. Task Journal's names for the fields are understood too.
func (q question) statement(entry gjson.Result) (classify.Statement, bool) {
	words := cmp.Or(entry.Get("text").Str, entry.Get("suggested_text").Str)
	if words == "" && !q.isWindow {
		words = q.text // the model gave only a type, so the message itself is the statement
	}
	confidence := minConfidence
	if given := entry.Get("confidence"); given.Exists() {
		confidence = min(given.Float(), 1)
	}
	words = text.Clip(text.Line(secret.Mask(words)), maxStatementBytes)
	statement := classify.Statement{Type: typeOf(entry), Text: words, Confidence: confidence}
	wasAskedFor := slices.Contains(classify.Types(), statement.Type)
	return statement, wasAskedFor && words != "" && confidence >= minConfidence
}

func typeOf(entry gjson.Result) journal.Type {
	return journal.Type(strings.ToLower(cmp.Or(entry.Get("type").Str, entry.Get("event_type").Str)))
}

// jsonValues yields the JSON objects and lists that are embedded in other text.
func jsonValues(s string) iter.Seq[gjson.Result] {
	return func(yield func(gjson.Result) bool) {
		for {
			start := strings.IndexAny(s, "{[")
			if start < 0 {
				return
			}
			var raw json.RawMessage
			if err := json.NewDecoder(strings.NewReader(s[start:])).Decode(&raw); err != nil {
				s = s[start+1:] // this bracket opens no JSON
				continue
			}
			if !yield(gjson.ParseBytes(raw)) {
				return
			}
			s = s[start+len(raw):]
		}
	}
}
