package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/capture/secret"
)

const (
	apiTimeout     = 20 * time.Second
	longAPITimeout = 90 * time.Second
	apiTries       = 3

	defaultAPIModel = "claude-haiku-4-5"

	// The limit of tokens in a request covers the model's thinking as well as its answer, so it leaves room for both.
	// Only the tokens that are used are billed.
	thinkingTokens  = 4096
	statementTokens = 256
)

func apiBase(env Env) string {
	return strings.TrimRight(cmp.Or(env("ANTHROPIC_BASE_URL"), "https://api.anthropic.com"), "/")
}

func apiHost(env Env) string {
	if base, err := url.Parse(apiBase(env)); err == nil && base.Host != "" {
		return base.Host
	}
	return "ANTHROPIC_BASE_URL"
}

// askAPI sends a question to the Messages API. After a rate limit or a server's error it tries again, if there is time.
func askAPI(ctx context.Context, env Env, q question) (reply, error) {
	key := env("ANTHROPIC_API_KEY")
	if key == "" {
		return reply{}, errors.New("ANTHROPIC_API_KEY is not set")
	}
	timeout := apiTimeout
	if q.isWindow {
		timeout = longAPITimeout
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	deadline, _ := ctx.Deadline()

	for try := 1; ; try++ {
		response, err := post(ctx, env, q)
		if err != nil {
			return reply{}, err
		}
		if response.status == http.StatusOK {
			return readMessage(response.body), nil
		}
		pause := time.Duration(try) * 500 * time.Millisecond
		if seconds, err := strconv.Atoi(response.retryAfter); err == nil {
			pause = time.Duration(seconds) * time.Second
		}
		temporary := response.status == http.StatusTooManyRequests || response.status >= http.StatusInternalServerError
		if !temporary || try == apiTries || pause >= time.Until(deadline) {
			return reply{}, response.failure(key)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return reply{}, ctx.Err()
		}
	}
}

// readMessage joins a message's text blocks, and passes over others, such as the model's thinking.
func readMessage(body string) reply {
	var joined strings.Builder
	for _, block := range gjson.Get(body, `content.#(type=="text")#.text`).Array() {
		joined.WriteString(block.Str)
	}
	return reply{text: joined.String(), stopReason: gjson.Get(body, "stop_reason").Str}
}

type apiReply struct {
	status           int
	retryAfter, body string
}

// failure turns a reply that is not a success into an error. A proxy may echo the key, so that is masked.
func (r apiReply) failure(key string) error {
	why := cmp.Or(gjson.Get(r.body, "error.message").Str, r.body)
	why = strings.ReplaceAll(why, key, secret.Placeholder)
	if gjson.Get(r.body, "error.type").Str == "not_found_error" {
		why += " (if the model is retired, name another in TD_CLASSIFIER_MODEL)"
	}
	return fmt.Errorf("HTTP %d: %s", r.status, why)
}

// post makes one request.
func post(ctx context.Context, env Env, q question) (apiReply, error) {
	type message struct {
		Role    string `json:"role"`
		Content string `json:"content"`
	}
	body, err := json.Marshal(struct {
		Model     string    `json:"model"`
		MaxTokens int       `json:"max_tokens"`
		System    string    `json:"system"`
		Messages  []message `json:"messages"`
	}{
		Model:     cmp.Or(q.model, env.Setting("CLASSIFIER_MODEL"), defaultAPIModel),
		MaxTokens: thinkingTokens + statementTokens*q.maxStatements,
		System:    q.instructions(),
		Messages:  []message{{"user", q.excerpt()}},
	})
	if err != nil {
		return apiReply{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, apiBase(env)+"/v1/messages", bytes.NewReader(body))
	if err != nil {
		return apiReply{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Anthropic-Version", "2023-06-01")
	request.Header.Set("X-Api-Key", env("ANTHROPIC_API_KEY"))
	// A redirect would carry the key and the text to a host that the user was not told of.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return apiReply{}, err
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	retryAfter := response.Header.Get("Retry-After")
	return apiReply{status: response.StatusCode, retryAfter: retryAfter, body: string(answer)}, err
}
