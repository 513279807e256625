// Package forge opens pull requests and asks after them, through the user's own gh or their own command.
// It has no client and no token. Nothing that it starts has a terminal, so nothing can prompt.
package forge

import (
	"cmp"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/text"
)

// Proposal is a pull request to be opened.
type Proposal struct {
	// Branch and Base are names on the remote.
	Branch, Base string
	Title, Body  string
}

// withBodyFile calls use with the path of a temporary file that has a description.
func withBodyFile(body string, use func(path string) error) error {
	file, err := os.CreateTemp("", "td-pull-request-*.md")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name()) //nolint:errcheck // A temporary file that stays does no harm.
	_, writeErr := file.WriteString(body)
	if err := cmp.Or(writeErr, file.Close()); err != nil {
		return err
	}
	return use(file.Name())
}

// findURL picks the request's address out of what a program printed: the last line that is a URL or, if there is
// none, the last URL within a line. It returns "" if there is neither.
func findURL(printed string) string {
	return cmp.Or(lastURL(strings.Split(printed, "\n")), lastURL(strings.FieldsFunc(printed, endsURL)))
}

func endsURL(r rune) bool { return r <= ' ' || strings.ContainsRune(`"'<>()`, r) }

func lastURL(candidates []string) string {
	for _, candidate := range slices.Backward(candidates) {
		if address := cleanURL(candidate); address != "" {
			return address
		}
	}
	return ""
}

// cleanURL returns a web address without any password, since it goes in the log. It returns "" for other text.
func cleanURL(s string) string {
	const longest = 2000
	s = strings.TrimRight(strings.TrimSpace(s), ".,")
	address, err := url.Parse(s)
	if err != nil || len(s) > longest || strings.ContainsFunc(s, endsURL) {
		return ""
	}
	isWeb := address.Scheme == "https" || address.Scheme == "http"
	if !isWeb || address.Host == "" {
		return ""
	}
	address.User = nil
	return address.String()
}

// Number is the number at the end of a request's URL, or "" if there is none.
func Number(address string) string {
	address = strings.TrimSuffix(address, "/")
	last := address[strings.LastIndexByte(address, '/')+1:]
	if strings.Trim(last, "0123456789") != "" {
		return ""
	}
	return last
}

// gist puts what a program printed on one line, without the credentials in its URLs.
func gist(printed string) string {
	const longest = 600
	printed = text.WithoutCredentials(strings.ToValidUTF8(printed, ""))
	return cmp.Or(text.Clip(text.Line(printed), longest), "it gave no reason")
}
