package api

// CommandUse is how often one command ran, and how it failed.
type CommandUse struct {
	Command  string `json:"command"`
	Runs     int    `json:"runs"`
	Failures int    `json:"failures"`
	// Errors counts the failures by their code.
	Errors map[string]int `json:"errors"`
}
