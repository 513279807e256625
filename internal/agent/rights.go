package agent

import "strings"

// Rights are the settings with which an agent can claim, edit, commit, submit and review without being asked.
type Rights struct {
	Grants []Grant
	Files  []RuleFile
	// Server are further members of the MCP server's table, for an agent whose servers are in TOML.
	Server []Member
	// Notes say what the settings cannot cover.
	Notes []string
}

// Grant is a group of settings in one JSON file.
//
// The user may have chosen some of the same settings, and JSON has no way to say who wrote one. So
// the first setting of a group is one that only set-up writes, and the others are removed only with it.
type Grant struct {
	Path     string
	Settings []Setting
}

// Setting is a JSON value under a path of keys.
type Setting struct {
	Keys  []string
	Value string
	// InList makes the value one element of the list under the keys.
	InList bool
}

// RuleFile is a whole file of Tandem's own, in a format whose comments begin with "#".
type RuleFile struct {
	Path, Text string
}

// signature is a harmless command that nobody would allow by hand, so a [Grant] that allows it was written by set-up.
const signature = "td setup --permissions --check"

// JobCommands lists the td commands that an agent may run unprompted: those that its instructions,
// its briefing and td's hints lead it to. None of them starts a program of the caller's choosing.
//
// It is a list of what is allowed, and each rule matches a command's first two words. So a command
// that runs others (workspace new, land, config set) is asked about however it is spelt: by an alias,
// behind a global flag, or under a name that a later version adds.
func JobCommands() []string {
	return strings.Fields(`
		usage status whoami next ready start unstart focus resume context show list search query create update dep
		log comment event event-correct handoff check-handoff todo block unblock pack why rejected
		lock unlock locks conflicts link files review reviewable diff approve reject wait ask`)
}

// commitCommands lists the git commands that the job needs and that agents ask about.
func commitCommands() []string { return []string{"add", "commit"} }

// jobPrefixes lists the first two words of every command that is allowed.
func jobPrefixes() []string {
	var prefixes []string
	for _, command := range JobCommands() {
		prefixes = append(prefixes, "td "+command)
	}
	for _, command := range commitCommands() {
		prefixes = append(prefixes, "git "+command)
	}
	return prefixes
}

// listed makes a setting of each JSON value, for the list under the keys.
func listed(keys []string, values ...string) []Setting {
	settings := make([]Setting, len(values))
	for i, value := range values {
		settings[i] = Setting{Keys: keys, Value: value, InList: true}
	}
	return settings
}

// quotedLines sets out the elements of a list, one on each line.
func quotedLines(indent string, elements []string) string {
	var lines strings.Builder
	for _, element := range elements {
		lines.WriteString(indent + jsonOf(element) + ",\n")
	}
	return lines.String()
}
