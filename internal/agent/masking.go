package agent

import (
	"io"
	"net/url"
	"slices"
	"strings"
	"sync"
)

const masked = "[masked]"

// Mask hides the passwords and keys of an environment wherever a text has them.
func Mask(text string, env []string) string { return maskAll(text, secretsOf(env)) }

func maskAll(text string, secrets []string) string {
	for _, secret := range secrets {
		text = strings.ReplaceAll(text, secret, masked)
	}
	return text
}

// secretsOf lists the passwords and keys of an environment, the longest first, each also as JSON spells it.
func secretsOf(env []string) []string {
	var secrets []string
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		for _, secret := range secretsIn(strings.ToUpper(name), value) {
			inJSON := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(secret)
			secrets = append(secrets, secret, inJSON)
		}
	}
	slices.SortStableFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	return slices.Compact(secrets)
}

// secretsIn finds the secrets of one variable. A short value is passed over, or MAX_TOKENS=4096 would hide
// that number everywhere.
func secretsIn(name, value string) []string {
	const shortestPassword, shortestKey = 4, 8
	isKey := strings.HasSuffix(name, "_KEY") || strings.HasSuffix(name, "TOKEN") || strings.Contains(name, "SECRET")
	if isKey && len(value) >= shortestKey {
		return []string{value}
	}
	if strings.HasSuffix(name, "PASSWORD") && len(value) >= shortestPassword {
		return []string{value}
	}

	address, err := url.Parse(value)
	if err != nil || address.Scheme == "" {
		return nil
	}
	password, _ := address.User.Password()
	beforeHost := value[:max(0, strings.LastIndex(value, "@"))]
	asWritten := beforeHost[strings.LastIndex(beforeHost, ":")+1:]
	found := []string{address.Query().Get("password")}
	if password != "" {
		found = append(found, password, asWritten)
	}
	return slices.DeleteFunc(found, func(secret string) bool { return len(secret) < shortestPassword })
}

// Masking returns a writer that applies [Mask] on the way to w, for an agent that prints its environment.
// It may be written from several goroutines. Close writes what it has held back, and does not close w.
func Masking(w io.Writer, env []string) io.WriteCloser {
	return &masker{to: w, secrets: secretsOf(env)}
}

type masker struct {
	to      io.Writer
	secrets []string

	mu sync.Mutex
	// held is the end of the last write, if the next could make a secret of it.
	held string
}

func (m *masker) Write(p []byte) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	text := maskAll(m.held+string(p), m.secrets)
	safe := len(text)
	for _, secret := range m.secrets {
		for start := max(0, len(text)-len(secret)+1); start < safe; start++ {
			if strings.HasPrefix(secret, text[start:]) {
				safe = start
			}
		}
	}
	m.held = strings.Clone(text[safe:])
	_, err := io.WriteString(m.to, text[:safe])
	return len(p), err
}

func (m *masker) Close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	_, err := io.WriteString(m.to, m.held)
	m.held = ""
	return err
}
