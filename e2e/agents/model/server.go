// Package model is a language model whose every answer a test chooses. It
// speaks Anthropic's Messages API, OpenAI's Responses and chat APIs, and
// Gemini's, on loopback.
//
// An agent's request waits until the test takes it with [Server.Next] and
// answers it with [Request.Say] or [Request.Call]. In between, the agent stands
// still and the test can look around.
package model

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// A Server is the model. Several conversations can use one at the same time.
type Server struct {
	// URL is where it listens, without a path.
	URL string

	listener *httptest.Server

	mu      sync.Mutex
	serial  int
	refusal *Refusal
	waiting []*Request
	// arrived is closed, and replaced, whenever a request joins waiting.
	arrived chan struct{}
}

// Start starts a Server.
func Start() *Server {
	s := &Server{arrived: make(chan struct{})}
	s.listener = httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = s.listener.URL
	return s
}

// Close stops the server, and hangs up on the requests that have no answer.
func (s *Server) Close() {
	_ = s.listener.Config.Close()
}

// Refuse answers every request from here on with an error.
func (s *Server) Refuse(refusal Refusal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refusal = &refusal
}

// refuses sends the error, if there is one, in a form that has the fields of every maker's API.
func (s *Server) refuses(w http.ResponseWriter) bool {
	s.mu.Lock()
	refusal := s.refusal
	s.mu.Unlock()
	if refusal == nil {
		return false
	}
	w.Header().Set("Content-Type", "application/json")
	// Agents that heed these give up at once, or within seconds, in place of minutes.
	w.Header().Set("Retry-After", "1")
	w.Header().Set("X-Should-Retry", "false")
	w.WriteHeader(refusal.Status)
	details := object{"type": refusal.Code, "code": refusal.Status, "message": refusal.Message}
	fmt.Fprint(w, encode(object{"type": "error", "error": details}))
	return true
}

// Next takes the oldest request that matches, waiting for one if need be.
func (s *Server) Next(ctx context.Context, matches func(*Request) bool) (*Request, error) {
	for {
		request, arrived := s.take(matches)
		if request != nil {
			return request, nil
		}
		select {
		case <-arrived:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

func (s *Server) take(matches func(*Request) bool) (_ *Request, arrived <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.waiting, matches)
	if i < 0 {
		return nil, s.arrived
	}
	request := s.waiting[i]
	s.waiting = slices.Delete(s.waiting, i, i+1)
	return request, nil
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	if strings.HasSuffix(r.URL.Path, "count_tokens") || strings.HasSuffix(r.URL.Path, "countTokens") {
		writeJSON(w, object{"input_tokens": usualTokens, "totalTokens": usualTokens})
		return
	}
	respond := protocolOf(r.URL.Path)
	if respond == nil {
		http.NotFound(w, r)
		return
	}
	if s.refuses(w) {
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}

	request := s.newRequest(r.URL.Path, string(body))
	if request.isAside() {
		request.Say(asideAnswer)
	} else {
		s.enqueue(request)
	}
	select {
	case answer := <-request.answered:
		respond(w, request, answer)
	case <-r.Context().Done():
		// The agent gave up, so no test should answer this request any more.
		s.take(func(waiting *Request) bool { return waiting == request })
	}
}

func (s *Server) newRequest(path, body string) *Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.serial++
	return &Request{
		Body:     body,
		Tokens:   usualTokens,
		id:       fmt.Sprintf("call_%05d", s.serial),
		path:     path,
		answered: make(chan answer, 1),
	}
}

func (s *Server) enqueue(request *Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waiting = append(s.waiting, request)
	close(s.arrived)
	s.arrived = make(chan struct{})
}
