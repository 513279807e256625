package secret_test

import (
	"encoding/base64"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/capture/secret"
)

func TestMaskHidesSecrets(t *testing.T) {
	// Built in pieces, so that no scanner takes this file for a leak.
	filler := strings.Repeat("x1", 10)
	for sentence, hidden := range map[string]string{
		"use % for now":               "sk-ant-" + filler,
		"(%)":                         "ghp_" + filler,
		"id %.":                       "AKIA" + strings.ToUpper(filler[:16]),
		"cookie %":                    "eyJ" + filler + "." + filler + "." + filler,
		"postgres://app:%@db/shop":    "p@ss",
		"Authorization: Bearer %":     filler,
		"export DB_PASSWORD=% && run": "horse",
		`{"api_key": %, "n": 1}`:      `"two words"`,
		"the token is %, keep it":     "9f8e7d6c5b4a",
		"пароль от базы простой, пароль: %": "qwerty",
		"mysql --password % shop":           "horse",
		"before\n%\nafter":                  "-----BEGIN RSA PRIVATE" + " KEY-----\nabc\n-----END RSA PRIVATE KEY-----",
		"cut short: %":                      "-----BEGIN PRIVATE" + " KEY-----\nabc",
	} {
		got, want := secret.Mask(strings.Replace(sentence, "%", hidden, 1)), strings.Replace(sentence, "%", secret.Placeholder, 1)
		if got != want || secret.Mask(got) != got {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestMaskKeepsWhatAJournalNeeds(t *testing.T) {
	for _, text := range []string{
		"fixed in 992b6c1eb4af55358706f8a6262bf2c4ca78b216",
		"session db5b5fab-8f4d-4e27-9da1-494c73cf256d",
		"see src/main/java/com/example/OAuth2TokenRefreshServiceTest.java:42",
		"TestRefreshTokenIsRotatedWhenTheOldOneExpires passes",
		"the token expires early, and the unique key: order_id is basic housekeeping",
		"https://example.com:8443/org/repo/pull/12 and max_tokens=1024",
	} {
		if got := secret.Mask(text); got != text {
			t.Errorf("got %q", got)
		}
	}
}

func TestMaskHidesNearlyAllUnlabelledRandomKeys(t *testing.T) {
	random, missed := rand.NewChaCha8([32]byte{}), 0
	for range 1000 {
		key := make([]byte, 30)
		_, _ = random.Read(key)
		if secret.Mask(base64.StdEncoding.EncodeToString(key)) != secret.Placeholder {
			missed++
		}
	}
	if missed > 10 {
		t.Errorf("missed %d of 1000", missed)
	}
}
