package journal

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func TestExtract(t *testing.T) {
	sha1, sha256 := strings.Repeat("a1", 20), strings.Repeat("b2", 32)
	list := strings.Fields
	for text, want := range map[string]Artifacts{
		"Fixed in 3f9a2c1, see " + sha1 + ".":           {Commits: list("3f9a2c1 " + sha1)},
		"commit 1234567 and commit " + sha256:           {Commits: list("1234567 " + sha256)},
		"git log 3f9a2c1...77ab0de":                     {Commits: list("3f9a2c1 77ab0de")},
		"https://github.com/o/r/commit/3f9a2c1":         {Commits: list("3f9a2c1")},
		"src/auth/refresh.rs:42 calls main.go's init.":  {Files: list("src/auth/refresh.rs main.go")},
		"(`./Makefile`, **a/b.go**, a/b.go#L3-L9)":      {Files: list("Makefile a/b.go")},
		`open src\win\io.c:10:3 or C:\app\run.bat`:      {Files: list("src/win/io.c C:/app/run.bat")},
		"Смотри «док/схема.md» и .gitignore":            {Files: list("док/схема.md .gitignore")},
		"run --config=deploy/app.service; Dockerfile.":  {Files: list("deploy/app.service Dockerfile")},
		"Closes #1284, OPS-306 and td-1a2b3c (o/r#9).":  {Issues: list("#1284 OPS-306 td-1a2b3c o/r#9")},
		"https://x.atlassian.net/browse/OPS-306":        {Issues: list("OPS-306")},
		"<https://github.com/o/r/issues/12#comment-1>":  {Issues: list("https://github.com/o/r/issues/12")},
		"PR #7, pr#8, Pull request #9 and PR 7":         {PRs: []string{"PR #7", "PR #8", "PR #9"}},
		"[it](https://github.com/o/r/pull/7/files?w=1)": {PRs: list("https://github.com/o/r/pull/7")},
		"https://gitlab.com/o/r/-/merge_requests/3.":    {PRs: list("https://gitlab.com/o/r/-/merge_requests/3")},
		"https://gitea.io/o/r/pulls/4":                  {PRs: list("https://gitea.io/o/r/pulls/4")},
		"https://bitbucket.org/o/r/pull-requests/5":     {PRs: list("https://bitbucket.org/o/r/pull-requests/5")},
		"git checkout -b retry. Then git switch -c b2":  {Branches: list("retry b2")},
		"git branch -D old; git worktree add -b new":    {Branches: list("old new")},
		"git worktree add ../wt -b side":                {Branches: list("side")},
		"On branch fix/login. See branch `spike`":       {Branches: list("fix/login spike")},
		"pushed feature/token-refresh":                  {Branches: list("feature/token-refresh")},
	} {
		if got := Extract(text); !reflect.DeepEqual(got, want) {
			t.Errorf("Extract(%q)\n got %+v\nwant %+v", text, got, want)
		}
	}
}

func TestExtractLeavesProseAlone(t *testing.T) {
	for _, text := range []string{
		"", "...", "deadbeef defaced ed25519 effaced 20260615 1000000",
		"request 550e8400-e29b-41d4-a716-446655440000 failed",
		"md5 is 9e107d9d372bb6826bd81d3542a419d6, container 4f66ad9a0b2e, sha256:" + strings.Repeat("b2", 32),
		"UTF-8 SHA-256 ISO-8601 GPT-4 AES-256 RFC-3339 UTC-5 x86-64 COVID-19",
		"step #2 sets color: #333333 and #000, in C# 12",
		"https://example.com/docs/a.html example.com/docs/a.html gopkg.in/yaml.v3 me@example.sh",
		"this and/or.So that, e.g. i.e. etc. v1.2.3 lib/1.2 3.5/5.0",
		"Node.js calls res.json() and mu.lock(ctx), net/http.Client, console.log",
		"all *.go and **/*_test.go files",
		"git branch -D, git branch shows it; the branch predictor; a feature/bug split; grep -c foo",
	} {
		if got := Extract(text); !reflect.DeepEqual(got, Artifacts{}) {
			t.Errorf("Extract(%q) = %+v, want nothing", text, got)
		}
	}
}

func TestExtractStopsAtTheLimit(t *testing.T) {
	var log strings.Builder
	for i := range 10 * maxArtifacts {
		fmt.Fprintf(&log, "compiling pkg/f%d.go\n", i)
	}
	if got := len(Extract(log.String()).Files); got != maxArtifacts {
		t.Errorf("got %d files, want %d", got, maxArtifacts)
	}
}

func TestArtifactsJSONHasEveryList(t *testing.T) {
	got, err := json.Marshal(Extract("main.go"))
	want := `{"commits":[],"files":["main.go"],"issues":[],"pr_urls":[],"branches":[]}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func FuzzExtract(f *testing.F) {
	f.Add("git checkout -b x; PR #7 C:\\a\\b.go:1 3f9a2c1..77ab0de https://h/pull/1 **é.md**")
	f.Fuzz(func(t *testing.T, text string) {
		found := Extract(text)
		for _, list := range found.lists() {
			for _, artifact := range *list {
				if artifact == "" || strings.ContainsAny(artifact, "\n\x1b`") {
					t.Errorf("Extract(%q) yields %q", text, artifact)
				}
			}
		}
	})
}

func BenchmarkExtract(b *testing.B) {
	for b.Loop() {
		Extract("The retry in internal/alert/send.go:57 fires on every error, even a timeout (TIDE-214).")
	}
}
