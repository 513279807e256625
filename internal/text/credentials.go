package text

import "regexp"

// WithoutCredentials takes out the parts of each URL that can hold a password or a token: its user and its query.
func WithoutCredentials(printed string) string {
	printed = regexp.MustCompile(`://\S*@`).ReplaceAllString(printed, "://")
	return regexp.MustCompile(`(://[^\s?]*)\?[^\s']*`).ReplaceAllString(printed, "$1")
}
