package run

import (
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/tandem/tandem/internal/rules/conversation"
	"github.com/tandem/tandem/internal/sys/disk"
	"github.com/tandem/tandem/session"
)

// The files under run/agents carry what an agent's hooks saw to its sandboxed shells. There is
// one for each conversation, and one for each process, which names its latest conversation.
// They describe this machine's processes, so they stay out of the log. If they are lost,
// the agent's next hook writes them again.
const conversationsDir = "agents"

// The files under run/gone name processes that were seen to have ended, for sandboxes that cannot look.
const goneDir = "gone"

func (f *Files) conversationPath(of session.Actor) string {
	return f.hashedPath(conversationsDir, fmt.Sprintf("%s conversation %s", of.Kind, of.Conversation))
}

func (f *Files) processPath(of session.Actor) string {
	return f.hashedPath(conversationsDir, fmt.Sprintf("%s process %s", of.Kind, of.Process))
}

// readConversation returns the zero Conversation for a file that is missing or damaged.
func readConversation(path string) conversation.Conversation {
	var stored conversation.Conversation
	content, err := os.ReadFile(path)
	if err != nil {
		return conversation.Conversation{}
	}
	if err := json.Unmarshal(content, &stored); err != nil {
		return conversation.Conversation{}
	}
	return stored
}

// Conversation finds an actor's conversation by its id or, if the actor has none, the one
// that was last saved with its process. It returns the zero Conversation if there is none.
func (f *Files) Conversation(of session.Actor) conversation.Conversation {
	if of.Conversation != "" {
		return readConversation(f.conversationPath(of))
	}
	latest := readConversation(f.processPath(of))
	if latest.Actor.Conversation == "" {
		return latest
	}
	latest = readConversation(f.conversationPath(latest.Actor))
	if latest.Actor.Process != of.Process {
		return conversation.Conversation{} // it has been resumed in another process
	}
	return latest
}

// ConversationNotedAt is when something new was last learnt of what Conversation would find, or the zero time.
func (f *Files) ConversationNotedAt(of session.Actor) time.Time {
	path := f.processPath(of)
	if of.Conversation != "" {
		path = f.conversationPath(of)
	}
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// SaveConversation stores a conversation, where the store can be written, as the latest of its process.
func (f *Files) SaveConversation(c conversation.Conversation) {
	if c.Actor.Conversation == "" {
		f.keepConversation(f.processPath(c.Actor), c)
		return
	}
	f.keepConversation(f.conversationPath(c.Actor), c)
	if c.PartOf == "" {
		f.keepConversation(f.processPath(c.Actor), conversation.Conversation{Actor: c.Actor})
	}
}

func (f *Files) keepConversation(path string, c conversation.Conversation) {
	content, err := json.Marshal(c)
	if err == nil {
		err = f.write(path, content)
	}
	if err != nil {
		f.dirs.Trace("could not note the conversation", "err", err)
	}
}

// NotedConversation is a conversation, and when something new was last learnt of it.
type NotedConversation struct {
	conversation.Conversation
	At time.Time
}

// Conversations lists the stored conversations, without those of sub-agents.
func (f *Files) Conversations() []NotedConversation {
	var all []NotedConversation
	for path, at := range f.list(conversationsDir) {
		c := readConversation(path)
		// A process's file only points to its latest conversation, which has a file of its own.
		isPointer := c.Actor.Conversation != "" && path != f.conversationPath(c.Actor)
		isAgents := c.Actor.Kind != "" && c.PartOf == ""
		if isAgents && !isPointer {
			all = append(all, NotedConversation{c, at})
		}
	}
	return all
}

// ForgetConversations removes what was last noted before a time. Forks are kept, because
// a host does not say again that a conversation is one when it is resumed.
func (f *Files) ForgetConversations(before time.Time) {
	for _, dir := range []string{conversationsDir, goneDir, briefingsDir} {
		for path, at := range f.list(dir) {
			if at.Before(before) && readConversation(path).Actor.Origin == "" {
				_ = os.Remove(path) // it will be tried again
			}
		}
	}
}

// MarkGone notes that a process has ended.
func (f *Files) MarkGone(process session.Process) {
	if err := f.write(f.hashedPath(goneDir, string(process)), nil); err != nil {
		f.dirs.Trace("could not note that the process has ended", "err", err)
	}
}

// MarkedGone reports whether a process was passed to MarkGone.
func (f *Files) MarkedGone(process session.Process) bool {
	return disk.Exists(f.hashedPath(goneDir, string(process)))
}
