package forge

import (
	"slices"
	"testing"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/rules/pullrequest"
)

func TestFindURL(t *testing.T) {
	const address = "https://forge.test/o/r/pulls/7"
	for printed, want := range map[string]string{
		address:                                  address,
		"Creating it\r\n" + address + "\r\n\r\n": address,
		address + "\nUpgrade at https://forge.test/new\n": address,
		"Opened #7 (" + address + ").":                    address,
		`"` + address + `"`:                               address,
		"https://bot:secret@forge.test/o/r/pulls/7":       address,
		"null\n":        "",
		"--web":         "",
		"file:///etc/x": "",
		"https://":      "",
	} {
		if got := findURL(printed); got != want {
			t.Errorf("%q: got %q", printed, got)
		}
	}
}

func TestARequestIsFoundByItsRef(t *testing.T) {
	pulls := map[string]string{"refs/pull/9/head": "ours", "refs/pull/10/head": "ours", "refs/pull/11/head": "theirs"}
	for _, c := range []struct {
		remote, after string
		tips          map[string]string
		want          string
	}{
		{"http://bot:secret@forge.test:3000/o/r.git", "", pulls, "http://forge.test:3000/o/r/pulls/10"},
		{"git@github.com:o/r.git", "", pulls, "https://github.com/o/r/pull/10"},
		{
			"ssh://git@forge.test:2222/g/o/r", "", map[string]string{"refs/merge-requests/4/head": "ours"},
			"https://forge.test/g/o/r/-/merge_requests/4",
		},
		{"https://forge.test/o/r", "https://forge.test/o/r/pulls/10", pulls, ""},
		{"https://forge.test/o/r", "", nil, ""},
		{"../origin.git", "", pulls, ""},
		{"/srv/origin.git", "", pulls, ""},
		{"git@work:o/r", "", pulls, ""},
	} {
		sought := Sought{Remote: c.remote, Commits: []string{"ours"}, After: c.after}
		if got := sought.Among(c.tips); got != c.want {
			t.Errorf("%s after %q: got %q, want %q", c.remote, c.after, got, c.want)
		}
	}
}

func TestFailuresOfGH(t *testing.T) {
	for printed, want := range map[string]fault.Code{
		"error connecting to api.forge.test":                                  fault.Unreachable,
		"HTTP 502: Bad Gateway":                                               fault.Unreachable,
		"HTTP 403: API rate limit exceeded":                                   fault.Unreachable,
		"HTTP 401: Bad credentials":                                           fault.Forbidden,
		"none of the git remotes point to a known GitHub host. gh auth login": fault.NotFound,
		"GraphQL: Could not open the pull request.":                           fault.Failed,
	} {
		if got := ghFailure(1, printed).Code; got != want {
			t.Errorf("%q: got %s", printed, got)
		}
	}
}

func TestLineCommentsInPagesAndWithFieldsMissing(t *testing.T) {
	got, err := readLineComments([]byte(`
		[{"id":1,"user":{"login":"pat"},"author_association":"MEMBER","body":"a","path":"x","line":null,"original_line":3}]
		[{"user":null,"body":"b"}]`))
	want := []pullrequest.Remark{{ID: "1", Author: "pat", Collaborator: true, Member: true, Text: "a", Path: "x", Line: 3}, {Text: "b"}}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}
