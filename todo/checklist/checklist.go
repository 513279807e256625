// Package checklist keeps a light list of steps for each agent. A checklist is
// working memory: it is kept separately from issues, and is never part of their history.
// Items are stamped with the system clock.
package checklist

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
)

// The limits on one list, and on one item in bytes.
const (
	maxItems   = 10_000
	maxContent = 64 << 10
)

// Status says whether an item is done.
type Status string

// The statuses.
const (
	Pending   Status = "pending"
	Completed Status = "completed"
)

// Item is one step. Its times are Unix milliseconds.
type Item struct {
	// ID counts up from 1 within the list.
	ID          int    `json:"id"`
	Content     string `json:"content"`
	Status      Status `json:"status"`
	CreatedAt   int64  `json:"createdAt"`
	CompletedAt int64  `json:"completedAt,omitempty"`
}

// Lists holds one list for each agent name; the empty name is a name like any
// other. The zero value is ready, and is safe for concurrent use.
type Lists struct {
	mu      sync.Mutex
	byAgent map[string][]Item
}

// Add puts a pending item at the end of the agent's list, and returns its id.
func (l *Lists) Add(agent, content string) (int, error) {
	if strings.TrimSpace(content) == "" {
		return 0, fault.New(fault.InvalidInput, "a checklist item needs content")
	}
	if len(content) > maxContent {
		return 0, fault.New(fault.InvalidInput, "the item has %d bytes; the limit is %d", len(content), maxContent)
	}
	if err := text.Check("the item", content); err != nil {
		return 0, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	id := len(l.byAgent[agent]) + 1
	if id > maxItems {
		return 0, fault.New(fault.InvalidInput, "the checklist is full: the limit is %d items", maxItems).
			WithHint("clear it")
	}
	if l.byAgent == nil {
		l.byAgent = map[string][]Item{}
	}
	item := Item{ID: id, Content: content, Status: Pending, CreatedAt: time.Now().UnixMilli()}
	l.byAgent[agent] = append(l.byAgent[agent], item)
	return id, nil
}

// Complete marks an item done, and returns the first that is still pending, or
// nil. Completing an item again changes nothing.
func (l *Lists) Complete(agent string, id int) (*Item, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	items := l.byAgent[agent]
	if id < 1 || id > len(items) {
		length := text.Count(len(items), "item")
		return nil, fault.New(fault.NotFound, "no checklist item %d: the list has %s", id, length)
	}
	item := &items[id-1]
	if item.Status == Pending {
		item.Status = Completed
		item.CompletedAt = time.Now().UnixMilli()
	}
	return firstPending(items), nil
}

// Items returns a copy of the agent's list. It is never nil.
func (l *Lists) Items(agent string) []Item {
	l.mu.Lock()
	defer l.mu.Unlock()
	return append([]Item{}, l.byAgent[agent]...)
}

// Next returns the agent's first pending item, or nil.
func (l *Lists) Next(agent string) *Item {
	l.mu.Lock()
	defer l.mu.Unlock()
	return firstPending(l.byAgent[agent])
}

// Reset empties the agent's list. Its ids start again from 1.
func (l *Lists) Reset(agent string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.byAgent, agent)
}

// ResetAll empties every list.
func (l *Lists) ResetAll() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.byAgent = nil
}

// MarshalJSON writes the lists as an object keyed by agent name.
func (l *Lists) MarshalJSON() ([]byte, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byAgent == nil {
		return []byte("{}"), nil
	}
	return json.Marshal(l.byAgent)
}

// UnmarshalJSON replaces the lists with those that MarshalJSON wrote.
func (l *Lists) UnmarshalJSON(data []byte) error {
	var byAgent map[string][]Item
	if err := json.Unmarshal(data, &byAgent); err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.byAgent = byAgent
	return nil
}

func firstPending(items []Item) *Item {
	at := slices.IndexFunc(items, func(item Item) bool { return item.Status == Pending })
	if at < 0 {
		return nil
	}
	return new(items[at])
}
