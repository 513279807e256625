package cli

// guessedCommand says how to do what someone means by a command that does not exist, such as "td workspace exec",
// or returns "". These are the words that people try first, and no spelling is near enough to suggest.
func guessedCommand(typed string) string {
	switch typed {
	case "td message", "td msg", "td mail", "td tell":
		return "a comment reaches the issue's holder: td comment ID TEXT; to ask a person: td ask TEXT"
	case "td inbox":
		return "news arrives with your next command, and open questions lead: td status"
	case "td activity", "td standup":
		return "what happened since you last looked: td digest"
	case "td sync", "td rebase", "td workspace update", "td workspace rebase":
		return "bring a workspace up to its base with: td workspace sync; clones share a store through: td team"
	case "td pr", "td push":
		return "td land pushes or opens a pull request if land.mode says so; td export-pr ID writes its description"
	case "td checkout":
		return "read a submission with: td diff ID; run the check on it with: td check ID"
	case "td workspace exec", "td workspace run":
		return "start a command in an issue's workspace with: td workspace new --issue ID -- COMMAND"
	case "td plan":
		return "bring in a Markdown plan with: td import PLAN.md"
	default:
		return ""
	}
}

// guessedFlag is like guessedCommand, for a command and a flag that it does not have.
func guessedFlag(typed string) string {
	switch typed {
	case "td land --dry-run":
		return "try the merge and the check, and land nothing, with: td check ID"
	case "td events list --since":
		return "see a period with: td digest --since TIME"
	case "td create --file":
		return "create the issues of a Markdown plan with: td import FILE; for one description: --description @FILE"
	default:
		return ""
	}
}
