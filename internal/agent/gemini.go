package agent

import (
	"fmt"
	"hash/fnv"
	"path/filepath"
	"time"

	"github.com/tandem/tandem/session"
)

func gemini() Agent {
	editTools := []string{"write_file", "replace"}
	return Agent{
		Kind:  session.Gemini,
		Title: "Gemini CLI",
		Wire:  wireGemini,
		Signs: Signs{
			Programs: []string{"gemini"},
			Markers:  []string{"GEMINI_CLI"},
		},
		Client:  Client{Names: []string{"gemini-cli-mcp-client"}},
		Dialect: Dialect{Answers: DecisionAnswers, CompactsTentatively: true},
		Events: []Event{
			{Moment: SessionStart, Name: "SessionStart"},
			{Moment: BeforeEdit, Name: "BeforeTool", Tools: editTools},
			{Moment: AfterEdit, Name: "AfterTool", Tools: editTools},
			{Moment: BeforeCompact, Name: "PreCompress"},
			{Moment: SessionEnd, Name: "SessionEnd"},
			{Moment: Prompt, Name: "BeforeAgent"},
			{Moment: Reply, Name: "AfterAgent"},
			{Moment: ToolResult, Name: "AfterTool", Tools: []string{"run_shell_command"}},
		},
	}
}

func wireGemini(loc Location) Wiring {
	userDir := filepath.Join(loc.UserDir("GEMINI_CLI_HOME", ""), ".gemini")
	dir := loc.pick(".gemini", userDir)
	settings := filepath.Join(dir, "settings.json")
	return Wiring{
		Dir:          dir,
		Hooks:        HookFile{Path: settings, TimeoutUnit: time.Millisecond},
		Server:       Server{Path: settings, Section: "mcpServers", Members: serverCommand(session.Gemini)},
		Instructions: Instructions{Path: loc.pick("GEMINI.md", filepath.Join(userDir, "GEMINI.md")), Imports: true},
		Trust: []string{
			"Start `gemini` here once and trust the folder. That does not reach a workspace: trust each one too, " +
				"or the parent folder, or set GEMINI_CLI_TRUST_WORKSPACE=true. " +
				"Under --skip-trust it runs without the project's hooks.",
		},
		Rights: geminiRights(loc, settings, userDir),
	}
}

// geminiRights puts the commands in a policy of the user's, because Gemini CLI reads none from a project.
// Its setting tools.allowed will not do: naming one shell command there denies all the others.
func geminiRights(loc Location, settings, userDir string) Rights {
	rights := Rights{
		Grants: []Grant{{settings, []Setting{
			{Keys: []string{"mcpServers", ServerName, "trust"}, Value: "true"},
			{Keys: []string{"general", "defaultApprovalMode"}, Value: `"auto_edit"`},
		}}},
	}
	name := "tandem.toml"
	if !loc.ForUser {
		// Each project has its own copy, so that uninstalling in one leaves the others working.
		hash := fnv.New32a()
		hash.Write([]byte(loc.Store))
		name = fmt.Sprintf("tandem-%08x.toml", hash.Sum32())
		rights.Notes = []string{"It reads no policy from a project, so the commands are allowed in all of yours."}
	}
	policy := "[[rule]]\ntoolName = \"run_shell_command\"\ndecision = \"allow\"\npriority = 10\n" +
		"commandPrefix = [\n" + quotedLines("  ", jobPrefixes()) + "]\n"
	rights.Files = []RuleFile{{filepath.Join(userDir, "policies", name), policy}}

	store := filepath.ToSlash(loc.Store)
	rights.Notes = append(rights.Notes, fmt.Sprintf(
		"If you switch its sandbox on, pass --include-directories %q under macOS's Seatbelt, "+
			"or set SANDBOX_MOUNTS=%q for a container.", store, store+":"+store+":rw"))
	return rights
}
