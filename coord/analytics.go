package coord

import (
	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/analytics"
)

// Analytics counts which commands are used and which fail. It keeps names and
// error codes, never arguments, in a small file that stays on this machine.
// TD_ANALYTICS=false turns it off.
type Analytics struct{ p *Project }

// Analytics returns the handle.
func (p *Project) Analytics() Analytics { return Analytics{p} }

// Record notes that a command ran, and how it ended. It never fails the command.
func (a Analytics) Record(command string, outcome error) {
	analytics.Record(a.p.engine, command, outcome)
}

// Report lists the commands, the most used first.
func (a Analytics) Report() ([]CommandUse, error) {
	return analytics.Report(a.p.engine)
}

// Clear forgets what was recorded.
func (a Analytics) Clear() error {
	return analytics.Clear(a.p.engine)
}

// CommandUse is how often one command ran, and how it failed.
type CommandUse = api.CommandUse
