// Package caller reads the environment and the process table, to see which agent,
// terminal or script runs this process. It starts no process. What follows from
// that is for package session to say.
package caller

import (
	"cmp"
	"os"
	"slices"
	"strconv"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/rules/conversation"
	"github.com/tandem/tandem/internal/sys/environ"
	"github.com/tandem/tandem/internal/sys/proctable"
	"github.com/tandem/tandem/session"
)

// Detect reports who runs this process. told is what a hook or an MCP server has heard
// from its host, and is believed over anything else. For a shell command it is the zero Actor.
func Detect(env environ.Env, told session.Actor) conversation.Report {
	self, _ := inspect(os.Getpid())
	line := ancestorsOf(self).below(session.Process(env.Get(RunnerVariable)))
	nearest := line.nearestAgent(self.Terminal)
	who := innermost(env, nearest)
	if told.Kind != "" {
		who = agent.Of(told.Kind)
	}
	if who.Kind == "" {
		return conversation.Report{Actor: notAnAgent(env, self), Forced: forcedName(env)}
	}

	report := conversationOf(who.Signs, env, told)
	report.Actor.Kind = who.Kind
	report.Forced = forcedName(env)
	report.Launcher = session.Process(env.Get(LauncherVariable))

	host, found := line.processOf(who, env, nearest)
	if !found {
		return report
	}
	arguments := proctable.Arguments(host.PID)
	if isServer(who.Signs, arguments) {
		report.Server = host.identity()
		report.ServerForced = forcedName(proctable.Environ(host.PID))
		return report
	}
	report.Actor.Process = host.identity()
	report.StartedFrom, report.StartedAsFork = who.Signs.ForkedFrom(arguments)
	return report
}

// conversationOf reads the ids of the conversation and of any sub-agent, unless a hook or a server was told them.
func conversationOf(signs agent.Signs, env environ.Env, told session.Actor) conversation.Report {
	own := env.Get(signs.Conversation)
	oldPlugin := signs.FromPlugin && own == ""
	report := conversation.Report{
		ShellsAnonymous:    signs.Conversation == "" || oldPlugin,
		SubAgentsAnonymous: signs.SubAgentsAnonymous,
	}
	if told.Conversation != "" {
		report.Actor = told
		return report
	}
	report.Actor.Conversation = cmp.Or(env.Get(signs.Root), own)
	if own != report.Actor.Conversation {
		report.SubAgent = own
	}
	return report
}

// innermost picks the calling agent when one agent has started another, so that the variables of both reach us.
// Variables that the nearest agent's process was itself started with belong to an outer agent, and do not count.
func innermost(env environ.Env, nearest agentProcess) agent.Agent {
	for _, a := range agent.ByEvidence() {
		marks := variablesOf(a, env)
		if marks == "" || a.Kind == nearest.agent.Kind {
			continue
		}
		inherited := nearest.agent.Kind != "" && variablesOf(a, proctable.Environ(nearest.PID)) == marks
		if !inherited {
			return a
		}
	}
	return nearest.agent
}

// processOf finds the process of the agent that is known to be calling.
func (line ancestors) processOf(who agent.Agent, env environ.Env, nearest agentProcess) (process, bool) {
	if pid, err := strconv.Atoi(env.Get(who.Signs.PID)); err == nil {
		return inspect(pid)
	}
	if nearest.agent.Kind == who.Kind {
		return nearest.process, true
	}
	for i, p := range line {
		if p.isEditor(who.Signs) {
			return line[i:].mainProcessOfEditor(who.Signs), true
		}
		if p.goesBy(who.Signs.Aliases) {
			return p.process, true
		}
		if p.PID == nearest.PID {
			break // The nearest agent is another one, so nothing above it can be the caller.
		}
	}
	return process{}, false
}

// notAnAgent describes a caller that showed no firm sign of an agent: a person's terminal or a script, unless a
// weak marker says otherwise. The leader of its process session, usually a shell, stands for it.
func notAnAgent(env environ.Env, self process) session.Actor {
	actor := session.Actor{Kind: session.Script}
	if self.Terminal {
		actor.Kind = session.Terminal
	} else if kind := agentHintedAt(env); kind != "" {
		return session.Actor{Kind: kind}
	}
	if leader, ok := inspect(self.Leader); ok {
		actor.Process = leader.identity()
	}
	return actor
}

func agentHintedAt(env environ.Env) session.Kind {
	for _, a := range agent.All() {
		if env.Get(a.Signs.WeakMarker) != "" {
			return a.Kind
		}
	}
	return ""
}

func isServer(signs agent.Signs, arguments []string) bool {
	return signs.ServerFlag != "" && slices.Contains(arguments, signs.ServerFlag)
}
