package api

// Relisted says where a project was listed, and where it now is.
type Relisted struct {
	From string `json:"from"`
	To   string `json:"to"`
}
