package conversation

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tandem/tandem/session"
)

// Report is what one call shows of the agent that made it.
type Report struct {
	// Actor is as much of the actor as the call shows. Its Origin is a fork's parent, as the host names it.
	Actor session.Actor
	// Forced is the value of TD_SESSION_ID.
	Forced string
	// FromHook and FromMCP are both false for a command in a shell.
	FromHook, FromMCP bool
	Milestone         session.Milestone
	// SubAgent is the id of the sub-agent that made the call, if it has one of its own.
	SubAgent string
	// Outdated marks a conversation id that was fixed when the calling process started,
	// as an MCP server's is. The agent may have gone on to another conversation.
	Outdated bool
	// ShellsAnonymous says that the agent gives its shells no conversation id.
	ShellsAnonymous bool
	// SubAgentsAnonymous says that the agent's sub-agents have ids which nothing ties to
	// their parent's. They are known by calling with no word that they began.
	SubAgentsAnonymous bool
	// StartedAsFork and StartedFrom are what the agent's command line says of its first conversation.
	StartedAsFork bool
	StartedFrom   string
	// Launcher, Server and ServerForced are as in a [Conversation].
	Launcher, Server session.Process
	ServerForced     string
	// Terminals are the server's clients in the conversation's directory, each with its TD_SESSION_ID.
	// They matter only when a conversation begins.
	Terminals map[session.Process]string
}

// Identify joins the report to what earlier calls showed. It returns the caller, whose
// place is still to be filled in, and the conversations to store, in order.
//
// recall finds a stored conversation by its id or, given none, the one that was
// last stored with that process. It returns the zero Conversation if there is none.
func (r Report) Identify(
	recall func(session.Actor) Conversation, pulseOf func(session.Process) session.Pulse,
) (Caller, []Conversation) {
	caller := Caller{Caller: session.Caller{Actor: r.Actor, Forced: r.Forced, Attached: r.FromHook || r.FromMCP}}
	if !r.Actor.Kind.IsAgent() {
		return caller, nil
	}
	j := &joining{Report: r, recall: recall, pulseOf: pulseOf}
	j.latest = j.latestIn(r.Actor.Process)
	caller.guessed = j.findConversation()
	if r.Milestone == session.Ended || r.Milestone == session.EndedByClear {
		j.noteEnd()
	} else {
		j.noteLife()
		j.noteTerminal()
		j.noteFork()
		j.noteClear()
	}
	j.mine.Hooked = j.mine.Hooked || r.FromHook
	if r.SubAgent != "" {
		j.addAlias(r.SubAgent)
	}
	caller.Actor = j.mine.Actor
	caller.Forced = j.forced()
	return caller, append(j.others, j.mine)
}

// joining is the state of one call to Identify, which joins a report to the stored conversations.
type joining struct {
	Report
	recall  func(session.Actor) Conversation
	pulseOf func(session.Process) session.Pulse

	// latest is the conversation that last called from the same process.
	latest Conversation
	// mine is the caller's conversation, and isNew says that nothing was stored of it.
	mine  Conversation
	isNew bool
	// others are the other conversations that this call changes.
	others []Conversation
}

func (j *joining) byID(id string) Conversation {
	return j.recall(session.Actor{Kind: j.Actor.Kind, Conversation: id})
}

// latestIn is the conversation that last called from a process. Under a server,
// a call that shows no process could be from any terminal, and so has none.
func (j *joining) latestIn(process session.Process) Conversation {
	if j.Server != "" && process == "" {
		return Conversation{}
	}
	return j.recall(session.Actor{Kind: j.Actor.Kind, Process: process})
}

// findConversation sets mine, and reports whether that was a guess.
func (j *joining) findConversation() (guessed bool) {
	id := j.Actor.Conversation
	latestID := j.latest.Actor.Conversation
	overtaken := j.Outdated && latestID != ""
	if id == "" || overtaken {
		j.mine = j.latest
		j.mine.Actor.Kind = j.Actor.Kind
		return latestID != ""
	}

	j.mine = j.byID(id)
	if j.mine.PartOf != "" {
		id = j.mine.PartOf
		j.mine = j.byID(id)
	}
	if j.mine.Actor.Kind != "" {
		return false
	}

	latestGoesOn := latestID != "" && !j.latest.Ended && !j.latest.Cleared
	if j.SubAgentsAnonymous && latestGoesOn && j.Milestone == "" {
		j.mine = j.latest
		return true
	}
	besideLatest := latestGoesOn && (j.Milestone == "" || j.Milestone == session.Began)
	if j.ShellsAnonymous && besideLatest {
		// Shell commands of the two conversations in this process would look the same, so they count as one.
		j.mine = j.latest
		j.addAlias(id)
		return false
	}
	j.mine = Conversation{Actor: session.Actor{Kind: j.Actor.Kind, Conversation: id}}
	j.isNew = true
	return false
}

// addAlias records that calls under another id belong to this conversation.
func (j *joining) addAlias(id string) {
	part := Conversation{Actor: session.Actor{Kind: j.Actor.Kind, Conversation: id}, PartOf: j.mine.Actor.Conversation}
	j.others = append(j.others, part)
}

// noteEnd records the host's word that the conversation is over, unless it has been resumed in another process.
func (j *joining) noteEnd() {
	mine := &j.mine
	mine.Actor.Process = cmp.Or(mine.Actor.Process, j.Actor.Process)
	resumedElsewhere := j.Actor.Process != "" && j.Actor.Process != mine.Actor.Process
	if resumedElsewhere {
		return
	}
	mine.Cleared = mine.Cleared || j.Milestone == session.EndedByClear
	mine.Ended = !mine.Cleared
}

// noteLife takes the call as proof that the conversation runs, whatever has ended before.
func (j *joining) noteLife() {
	mine := &j.mine
	mine.Ended, mine.Cleared = false, false
	mine.Launcher = cmp.Or(j.Launcher, mine.Launcher)
	for _, process := range []*session.Process{&mine.Actor.Process, &mine.Server, &mine.Launcher} {
		if *process != "" && j.pulseOf(*process) == session.PulseGone {
			*process = ""
		}
	}

	// A sandbox may number or name processes in its own way, so the process
	// that a shell reports is used only if no hook or MCP server reported one.
	believed := j.FromHook || j.FromMCP || mine.Actor.Process == ""
	switch {
	case j.Server != "":
		mine.Server, mine.ServerForced = j.Server, j.ServerForced
	case j.Actor.Process != "" && believed:
		mine.Actor.Process = j.Actor.Process
		mine.Server, mine.ServerForced = "", ""
	}

	if mine.Server != "" {
		mine.Launcher = "" // it would be that of the terminal which started the server
	} else if j.FromHook {
		mine.Forced = j.Forced
	}
}

// noteTerminal finds which of a server's terminals a conversation began in. The server does
// not say, so it must be the only one there, or the only one that fits. Otherwise none is chosen.
func (j *joining) noteTerminal() {
	begins := j.Milestone == session.Began || j.Milestone == session.BeganAfterClear
	if j.Server == "" || !begins || j.mine.Actor.Process != "" {
		return
	}
	terminals := slices.Collect(maps.Keys(j.Terminals))
	if len(terminals) > 1 {
		// A /clear happens in a terminal that had a conversation. Any other start is taken for a new terminal's.
		wantUsed := j.Milestone == session.BeganAfterClear
		terminals = slices.DeleteFunc(terminals, func(terminal session.Process) bool {
			used := j.latestIn(terminal).Actor.Conversation != ""
			return used != wantUsed
		})
	}
	j.mine.Forced = ""
	if len(terminals) == 1 {
		j.mine.Actor.Process = terminals[0]
		j.mine.Forced = j.Terminals[terminals[0]]
		j.latest = j.latestIn(terminals[0])
	}
}

// noteFork traces a fork back to the first conversation that it is known to descend from.
func (j *joining) noteFork() {
	self := j.mine.Actor.Conversation
	firstInProcess := j.isNew && j.latest.Actor.Conversation == ""
	forkedAtStart := j.StartedAsFork && firstInProcess
	forked := j.Actor.Origin != "" || forkedAtStart
	traced := j.mine.Actor.Origin != "" && j.mine.Actor.Origin != self
	if !forked || traced {
		return
	}

	parent := j.Actor.Origin
	hostNamedIt := parent != "" && parent != self
	if !hostNamedIt && firstInProcess {
		parent = j.StartedFrom
	} else if !hostNamedIt && j.mine.Actor.Process != "" {
		parent = j.latest.Actor.Conversation
	}
	parent = cmp.Or(parent, self)
	known := j.byID(parent)
	if known.PartOf != "" {
		parent = known.PartOf
		known = j.byID(parent)
	}
	j.mine.Actor.Origin = cmp.Or(known.Actor.Origin, parent)
}

// noteClear marks the conversation that this one replaces.
func (j *joining) noteClear() {
	previous := j.latest
	replaces := j.Milestone == session.BeganAfterClear && previous.Actor.SharesProcess(j.mine.Actor)
	if replaces && !previous.Actor.Is(j.mine.Actor) {
		previous.Cleared, previous.Ended = true, false
		j.others = append(j.others, previous)
	}
}

// forced is the TD_SESSION_ID that the call goes by. That is the call's own, unless the call only
// inherited it from a shared server, or is from an MCP server that was not passed the variable.
func (j *joining) forced() string {
	inheritedFromServer := j.mine.Server != "" && j.Forced == j.mine.ServerForced
	keptFromMCP := j.FromMCP && j.Forced == ""
	if inheritedFromServer || keptFromMCP {
		return j.mine.Forced
	}
	return j.Forced
}
