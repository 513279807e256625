//go:build unix

package monitor_test

import (
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/tdtest"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// story acts out an invented project's past, through coord with a clock of its own.
type story struct {
	t    *testing.T
	repo tdtest.Shell
	// ago is how long before now the story has got to.
	ago time.Duration
}

// worker is a named session in a worktree.
type worker struct {
	*story
	*coord.Project
	shell tdtest.Shell
	issue string
}

func (s *story) ok(_ any, err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *story) worker(shell tdtest.Shell, name string, kind session.Kind) *worker {
	p, err := coord.Open(coord.Options{
		Dir: shell.Dir, Env: shell.With("TD_SESSION_ID=" + name).Command("td").Env, Agent: session.Actor{Kind: kind},
		Now: func() time.Time { s.ago -= time.Millisecond; return time.Now().Add(-s.ago) },
	})
	s.ok(nil, err)
	return &worker{story: s, Project: p, shell: shell}
}

func (w *worker) create(priority todo.Priority, kind todo.Type, title, label string) string {
	made, err := w.Issues().Create(w.t.Context(), coord.Fields{Title: &title, Priority: &priority, Type: &kind, Labels: &[]string{label}})
	w.ok(nil, err)
	return string(made.ID)
}

// hire makes a workspace for an issue, and has an agent start on it there.
func (w *worker) hire(workspace, name string, kind session.Kind, issue string, locks ...string) *worker {
	made, err := w.Workspaces().New(w.t.Context(), coord.NewWorkspace{Name: workspace, Issue: issue})
	w.ok(nil, err)
	hired := w.worker(w.repo.In(made.Path), name, kind)
	if hired.start(issue); len(locks) > 0 {
		w.ok(hired.Locks().Lock(w.t.Context(), coord.Lock{Patterns: locks}))
	}
	return hired
}

func (w *worker) move() coord.Move { return coord.Move{Issues: []string{w.issue}} }

func (w *worker) start(issue string) {
	w.issue = issue
	w.ok(w.Claims().Start(w.t.Context(), coord.Start{Move: w.move()}))
}

func (w *worker) log(ago time.Duration, kind journal.Type, text string) {
	w.ago = ago
	w.ok(w.Journal().Log(w.t.Context(), coord.Statement{Issue: w.issue, Type: kind, Text: text}))
}

func (w *worker) submit(ago time.Duration, handoff journal.Handoff) {
	if w.ago = ago; len(handoff.Done) > 0 {
		w.ok(w.Journal().Handoff(w.t.Context(), coord.Handoff{Issue: w.issue, Handoff: handoff}))
	}
	w.ok(w.Reviews().Submit(w.t.Context(), coord.Submit{Move: w.move()}))
}

// judge approves, or rejects if it is given a reason.
func (w *worker) judge(ago time.Duration, issue, reason string) {
	verdict := coord.Verdict{Issues: []string{issue}, Reason: reason}
	if w.ago = ago; reason == "" {
		w.ok(w.Reviews().Approve(w.t.Context(), verdict))
	} else {
		w.ok(w.Reviews().Reject(w.t.Context(), verdict))
	}
}

const day = 24 * time.Hour

// busyProject is a shop's back end, with six agents at work on it.
func busyProject(t *testing.T) tdtest.Shell {
	repo := tdtest.New(t)
	repo.Must("mkdir", "../storefront")
	repo = repo.In("../storefront")
	repo.Git("init", "-q")
	repo.Commit("api/routes.go", routes)
	repo.Commit("payments/webhook.go", webhook)
	repo.TD("init")
	s := &story{t: t, repo: repo, ago: 14 * day}
	lead := s.worker(repo, "planner", session.ClaudeCode)
	s.finishedWork(lead)

	s.ago = 3 * day
	lead.create(todo.P1, todo.Feature, "Let a guest check out without an account", "checkout")
	lead.create(todo.P1, todo.Bug, "Coupon codes are case sensitive on mobile", "checkout")
	lead.create(todo.P4, todo.Feature, "Show 日本語 and emoji in product names 🎁", "i18n")
	s.ago = 26 * time.Hour
	lead.create(todo.P2, todo.Refactor, "Split the order service by aggregate", "orders")
	lead.create(todo.P2, todo.Test, "Cover refunds of partly shipped orders", "payments")
	lead.create(todo.P3, todo.Docs, "Document the webhook signature scheme", "payments")
	lead.create(todo.P3, todo.Chore, "Drop the unused coupons_v1 table", "db")
	tax := lead.create(todo.P1, todo.Feature, "Charge VAT by the buyer's country", "payments")
	s.ok(lead.Claims().Block(t.Context(), coord.Move{Issues: []string{tax}, Reason: "waits for the tax provider's sandbox key"}))
	s.ok(lead.Boards().Create(t.Context(), coord.BoardFields{Name: new("Payments"), Query: new("labels = payments")}))
	s.workInHand(lead, tax)
	return repo
}

func (s *story) finishedWork(lead *worker) {
	agents := []*worker{s.worker(s.repo, "night-1", session.ClaudeCode), s.worker(s.repo, "night-2", session.Codex)}
	for n, title := range []string{
		"Serve images from the CDN", "Paginate the order history", "Round prices half to even", "Add a health endpoint",
		"Log slow queries", "Validate postal codes", "Expire abandoned carts", "Send a receipt by e-mail", "Cache the category tree",
	} {
		s.ago = day*time.Duration([]int{12, 10, 10, 9, 7, 5, 5, 5, 4}[n]) - time.Duration(n)*time.Second
		agent := agents[n%2]
		agent.start(lead.create(todo.P2, todo.Task, title, "api"))
		if agent.submit(s.ago-40*time.Minute, journal.Handoff{}); n%4 == 1 {
			lead.judge(s.ago-5*time.Minute, agent.issue, "no test covers the empty case")
			agent.submit(s.ago-20*time.Minute, journal.Handoff{})
		}
		lead.judge(s.ago-12*time.Minute, agent.issue, "")
	}
	s.ago = 3 * day
	s.ok(lead.Sessions().Cleanup(s.t.Context(), 0))
}

func (s *story) workInHand(lead *worker, blocked string) {
	const m = time.Minute
	s.ago = 5 * time.Hour
	images := lead.hire("thumbnails", "cursor", session.Cursor, lead.create(todo.P2, todo.Task, "Resize product images on upload", "media"))
	images.shell.Write("media/resize.go", "package media\n")
	images.log(4*time.Hour, journal.Tried, "libvips needs cgo, which the build forbids")

	s.ago = 110 * m
	retries := lead.create(todo.P0, todo.Bug, "A retried webhook charges the card twice", "payments")
	s.ok(lead.Issues().Update(s.t.Context(), coord.Update{Move: coord.Move{Issues: []string{retries}}, Fields: coord.Fields{
		Description: new("The provider sends an event again if we take over ten seconds to answer. We treat the second as new, so the card is charged twice. Three customers were refunded by hand last week."),
		Acceptance:  new("An event delivered twice, even at the same instant, charges once."), Blocks: &[]string{blocked},
	}}))
	pay := lead.hire("webhooks", "claude-1", session.ClaudeCode, retries, "payments/**")
	pay.log(100*m, journal.Finding, "The provider keeps an event's id across retries")
	pay.log(90*m, journal.Rejection, "A set in memory: lost on deploy, and not shared between pods")
	pay.shell.Commit("payments/webhook.go", strings.Replace(webhook, "\tswitch event.Type {", "\t// TODO: ignore repeats\n\tswitch event.Type {", 1))
	pay.submit(75*m, journal.Handoff{})
	lead.judge(70*m, retries, "Two deliveries at the same instant both pass the check")

	index := lead.hire("order-index", "gemini", session.Gemini, lead.create(todo.P2, todo.Chore, "Index orders by customer and date", "db"))
	index.shell.Commit("db/0042_orders.sql", "CREATE INDEX orders_by_customer ON orders (customer_id, placed_at);\n")
	index.submit(58*m, journal.Handoff{Done: []string{"Added the index; the history page takes 4 ms, from 900"}})
	limits := lead.hire("rate-limit", "codex", session.Codex, lead.create(todo.P1, todo.Feature, "Rate-limit the login endpoint", "auth"), "auth/limit*.go")
	limits.shell.Commit("api/routes.go", strings.Replace(routes, "h.login", "limit(5, h.login)", 1))
	s.ago = 44 * m
	keys := lead.hire("passkeys", "claude-2", session.ClaudeCode, lead.create(todo.P1, todo.Feature, "Sign in with a passkey", "auth"), "auth/webauthn/**")
	keys.shell.Commit("auth/webauthn/challenge.go", "package webauthn\n")
	keys.shell.Write("api/routes.go", strings.Replace(routes, "h.login", "h.loginOrPasskey", 1))
	search := lead.hire("search", "copilot", session.Copilot, lead.create(todo.P2, todo.Feature, "Forgive typos in product search", "search"))
	search.shell.Commit("search/fuzzy.go", "package search\n\n// maxEdits is how many typos a word may have.\nconst maxEdits = 2\n")
	search.submit(31*m, journal.Handoff{Done: []string{"Words match within two edits"}})
	lead.judge(26*m, index.issue, "")

	pay.log(21*m, journal.Decision, "A unique key on the event id, in the charge's transaction")
	limits.log(17*m, journal.Constraint, "Offices share one address, so count by account too")
	pay.shell.Commit("payments/webhook.go", strings.Replace(webhook, "\tswitch event.Type {", once+"\tswitch event.Type {", 1))
	pay.shell.Commit("db/0043_events.sql", "CREATE TABLE seen_events (\n    id      text PRIMARY KEY,\n    seen_at timestamptz NOT NULL DEFAULT now()\n);\n")
	pay.log(12*m, journal.Evidence, "200 concurrent deliveries of one event made one charge")
	pay.submit(9*m, journal.Handoff{
		Done:      []string{"Each event's id is recorded in the transaction that charges", "A repeat is answered with 200 and does nothing"},
		Decisions: []string{"A unique key, not a lock: it holds across pods"},
		Uncertain: []string{"seen_events grows for ever; prune it after 30 days?"},
	})
	keys.log(6*m, journal.Decision, "Keep challenges in the session, for five minutes")
	limits.log(3*m, journal.Progress, "The token bucket passes; wiring it into the router")
	keys.log(70*time.Second, journal.Finding, "Safari omits the transports field")
}

const routes = `package api

func (h *Handler) routes(mux *http.ServeMux) {
	mux.HandleFunc("POST /login", h.login)
	mux.HandleFunc("GET /orders", h.orders)
}
`

const webhook = `package payments

// Handle applies one event from the payment provider.
func (s *Service) Handle(ctx context.Context, tx *sql.Tx, event Event) error {
	if err := s.verify(event); err != nil {
		return err
	}
	switch event.Type {
	case Authorized:
		return s.charge(ctx, tx, event.Order)
	default:
		return nil
	}
}
`

const once = `	// The provider retries, so the same event may arrive twice at once.
	first, err := s.events.Record(ctx, tx, event.ID)
	if err != nil || !first {
		return err
	}
`
