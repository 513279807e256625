package model

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tandem/tandem/internal/capture/classify"
	"github.com/tandem/tandem/internal/capture/secret"
	"github.com/tandem/tandem/internal/text"
)

// Client asks one back end.
type Client struct {
	Backend Backend
	Env     Env
}

// Classify finds the statements in one prompt or reply.
func (c Client) Classify(ctx context.Context, message string) ([]classify.Statement, error) {
	answer, err := c.ask(ctx, question{text: message, maxStatements: 3})
	return answer.Statements, err
}

// Dream finds the statements in a stretch of a past conversation.
func (c Client) Dream(ctx context.Context, conversation string) (Answer, error) {
	q := question{text: conversation, maxStatements: 12, model: c.Env.Setting("DREAM_MODEL"), isWindow: true}
	return c.ask(ctx, q)
}

// ask tries the back end's models in turn, and returns the first usable answer. If there is none, the error says why
// each model failed.
func (c Client) ask(ctx context.Context, q question) (Answer, error) {
	order, err := c.Backend.order(c.Env)
	if err != nil || len(order) == 0 {
		return Answer{}, err
	}
	var all allFailedError
	for _, backend := range order {
		answer, err := c.askOne(ctx, backend, q)
		if err == nil {
			return answer, nil
		}
		if errors.Is(err, context.DeadlineExceeded) {
			err = errors.New("no answer in time")
		}
		all.causes = append(all.causes, err)
		why := text.Clip(text.Line(secret.Mask(err.Error())), 300)
		all.messages = append(all.messages, fmt.Sprintf("%s: %s", backend, why))
	}
	return Answer{}, &all
}

func (c Client) askOne(ctx context.Context, backend Backend, q question) (Answer, error) {
	send := askClaude
	if backend == API {
		send = askAPI
	}
	reply, err := send(ctx, c.Env, q)
	if err != nil {
		return Answer{}, err
	}
	return q.parseReply(reply)
}

// allFailedError is why each back end gave no answer, in one line with no secret in it.
type allFailedError struct {
	messages []string
	causes   []error
}

func (e *allFailedError) Error() string { return strings.Join(e.messages, "; ") }

func (e *allFailedError) Unwrap() []error { return e.causes }
