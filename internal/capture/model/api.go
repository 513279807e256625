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

// askAPI tries again after a rate limit or a server's error, while its time lasts.
func askAPI(ctx context.Context, env Env, q question) (string, error) {
	key := env("ANTHROPIC_API_KEY")
	if key == "" {
		return "", errors.New("ANTHROPIC_API_KEY is not set")
	}
	timeout := apiTimeout
	if q.long {
		timeout = longAPITimeout
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	deadline, _ := ctx.Deadline()

	for try := 1; ; try++ {
		reply, err := post(ctx, env, q)
		if err != nil {
			return "", err
		}
		if reply.status == http.StatusOK {
			return gjson.Get(reply.body, `content.#(type=="text").text`).Str, nil
		}
		pause := time.Duration(try) * 500 * time.Millisecond
		if seconds, err := strconv.Atoi(reply.retryAfter); err == nil {
			pause = time.Duration(seconds) * time.Second
		}
		passing := reply.status == http.StatusTooManyRequests || reply.status >= http.StatusInternalServerError
		if !passing || try == apiTries || pause >= time.Until(deadline) {
			why := cmp.Or(gjson.Get(reply.body, "error.message").Str, reply.body)
			return "", fmt.Errorf("HTTP %d: %s", reply.status, strings.ReplaceAll(why, key, secret.Placeholder))
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

type apiReply struct {
	status           int
	retryAfter, body string
}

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
	}{cmp.Or(q.model, env.Setting("CLASSIFIER_MODEL"), defaultModel), 256 * q.most, q.instructions(), []message{{"user", q.excerpt()}}})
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
	return apiReply{response.StatusCode, response.Header.Get("Retry-After"), string(answer)}, err
}
