package search_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/tandem/tandem/internal/query/search"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/query"
)

type texts map[query.Part]string

func score(t *testing.T, typed string, issue texts) int {
	t.Helper()
	words, err := search.Parse(typed)
	if err != nil {
		t.Fatal(err)
	}
	var tally search.Tally
	for part, written := range issue {
		words.Add(&tally, part, []byte(text.Fold(written)))
	}
	return tally.Score()
}

func TestSearchTakesWordsAsText(t *testing.T) {
	issue := texts{query.InLog: "Don’t edit cmd/main.go for OPS-306:\nthe Café's 5\" ПРИВЕТ 修复登录问题"}
	for typed, found := range map[string]bool{
		"main.go": true, "ops-306": true, "don't": true, "cafe's": true, "привет": true, "登录": true, `5"`: true,
		"ops-306 edit": true, `"306: the"`: true,
		"main_go": false, "m.in": false, `"ops-306 edit"`: false, "edit OR missing": false,
	} {
		if got := score(t, typed, issue) > 0; got != found {
			t.Errorf("%s: found is %v", typed, got)
		}
	}
	for _, typed := range []string{"", " \n", `""`, strings.Repeat("a", 1001)} {
		if _, err := search.Parse(typed); err == nil {
			t.Errorf("%.20q was not refused", typed)
		}
	}
}

func TestSearchRanking(t *testing.T) {
	bestFirst := []texts{
		{query.InTitle: "Auth token"},
		{query.InTitle: "Rotate the auth token"},
		{query.InTitle: "Token for auth"},
		{query.InTitle: "Tokens for OAuth"},
		{query.InDescription: "token for auth"},
		{query.InLog: "token for auth", query.InComment: "token"},
		{query.InLog: "token for auth"},
		{query.InTitle: "Token"},
	}
	for n := 1; n < len(bestFirst); n++ {
		if above, below := score(t, "auth token", bestFirst[n-1]), score(t, "auth token", bestFirst[n]); above <= below {
			t.Errorf("%v scores %d, and %v scores %d", bestFirst[n-1], above, bestFirst[n], below)
		}
	}
}

func TestASnippetShowsTheMatchAsWritten(t *testing.T) {
	filler := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"é", "e\u0301", "ß", "字", "한", " ", "\n", "word", "\x1b"}), 0, 30),
		func(pieces []string) string { return strings.Repeat(strings.Join(pieces, ""), 9) })
	words, _ := search.Parse("zurich")
	rapid.Check(t, func(t *rapid.T) {
		snippet := words.Snippet(filler.Draw(t, "before") + "Zürich" + filler.Draw(t, "after"))
		if !strings.Contains(snippet, "Zürich") || !utf8.ValidString(snippet) || len(snippet) > 163 || strings.ContainsAny(snippet, "\n\x1b") {
			t.Fatalf("%q", snippet)
		}
	})
}
