package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/tandem/tandem/internal/rules/conversation"
	"github.com/tandem/tandem/session"
)

// The files under run/agents carry what an agent's hooks saw to its sandboxed shells. There is
// one for each conversation, and one for each process, which names its latest conversation.
// They describe this machine's processes, so they stay out of the log. If they are lost,
// the agent's next hook writes them again.
const conversationsDir = "agents"

// The files under run/gone name processes that were seen to have ended, for sandboxes that cannot look.
const goneDir = "gone"

func (s *Store) hashedRunPath(dir, key string) string {
	sum := sha256.Sum256([]byte(key))
	return s.RunPath(dir, fmt.Sprintf("%x", sum[:12]))
}

func (s *Store) conversationPath(of session.Actor) string {
	return s.hashedRunPath(conversationsDir, fmt.Sprintf("%s conversation %s", of.Kind, of.Conversation))
}

func (s *Store) processPath(of session.Actor) string {
	return s.hashedRunPath(conversationsDir, fmt.Sprintf("%s process %s", of.Kind, of.Process))
}

// readConversation returns the zero Conversation for a file that is missing or damaged.
func readConversation(path string) conversation.Conversation {
	var stored conversation.Conversation
	content, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(content, &stored) != nil {
		return conversation.Conversation{}
	}
	return stored
}

// Conversation finds an actor's conversation by its id or, if the actor has none, the one
// that was last saved with its process. It returns the zero Conversation if there is none.
func (s *Store) Conversation(of session.Actor) conversation.Conversation {
	if of.Conversation != "" {
		return readConversation(s.conversationPath(of))
	}
	latest := readConversation(s.processPath(of))
	if latest.Actor.Conversation == "" {
		return latest
	}
	latest = readConversation(s.conversationPath(latest.Actor))
	if latest.Actor.Process != of.Process {
		return conversation.Conversation{} // it has been resumed in another process
	}
	return latest
}

// SaveConversation stores a conversation, where the store can be written, as the latest of its process.
func (s *Store) SaveConversation(c conversation.Conversation) {
	if c.Actor.Conversation == "" {
		s.keepConversation(s.processPath(c.Actor), c)
		return
	}
	s.keepConversation(s.conversationPath(c.Actor), c)
	if c.PartOf == "" {
		s.keepConversation(s.processPath(c.Actor), conversation.Conversation{Actor: c.Actor})
	}
}

func (s *Store) keepConversation(path string, c conversation.Conversation) {
	content, err := json.Marshal(c)
	if err == nil {
		err = s.keepRunFile(path, content)
	}
	if err != nil {
		s.trace("could not note the conversation", "err", err)
	}
}

// keepRunFile replaces a file whole, unless it has that content already. It never makes
// the store's own directory, whose absence says that there is no store.
func (s *Store) keepRunFile(path string, content []byte) error {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, content) {
		return nil
	}
	if _, err := os.Stat(s.Dir); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), dirMode); err != nil {
		return err
	}
	draft := fmt.Sprintf("%s.%d.%d", path, os.Getpid(), time.Now().UnixNano())
	if err := os.WriteFile(draft, content, fileMode); err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	return os.Rename(draft, path)
}

// NotedConversation is a conversation, and when something new was last learnt of it.
type NotedConversation struct {
	conversation.Conversation
	At time.Time
}

// Conversations lists the stored conversations, without those of sub-agents.
func (s *Store) Conversations() []NotedConversation {
	var all []NotedConversation
	for path, at := range s.runFiles(conversationsDir) {
		c := readConversation(path)
		namesAnother := c.Actor.Conversation != "" && path != s.conversationPath(c.Actor)
		if c.Actor.Kind != "" && c.PartOf == "" && !namesAnother {
			all = append(all, NotedConversation{c, at})
		}
	}
	return all
}

// ForgetConversations removes what was last noted before a time. Forks are kept, because
// a host does not say again that a conversation is one when it is resumed.
func (s *Store) ForgetConversations(before time.Time) {
	for _, dir := range []string{conversationsDir, goneDir, briefingsDir} {
		for path, at := range s.runFiles(dir) {
			if at.Before(before) && readConversation(path).Actor.Origin == "" {
				_ = os.Remove(path) // it will be tried again
			}
		}
	}
}

// runFiles gives the paths in a directory under run/, each with its modification time.
func (s *Store) runFiles(dir string) map[string]time.Time {
	files := map[string]time.Time{}
	entries, _ := os.ReadDir(s.RunPath(dir))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files[s.RunPath(dir, entry.Name())] = info.ModTime()
		}
	}
	return files
}

// MarkGone notes that a process has ended.
func (s *Store) MarkGone(process session.Process) {
	if err := s.keepRunFile(s.hashedRunPath(goneDir, string(process)), nil); err != nil {
		s.trace("could not note that the process has ended", "err", err)
	}
}

// MarkedGone reports whether a process was passed to MarkGone.
func (s *Store) MarkedGone(process session.Process) bool {
	_, err := os.Stat(s.hashedRunPath(goneDir, string(process)))
	return err == nil
}
