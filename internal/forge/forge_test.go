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
	want := []pullrequest.Remark{{ID: "1", Author: "pat", Collaborator: true, Text: "a", Path: "x", Line: 3}, {Text: "b"}}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}
