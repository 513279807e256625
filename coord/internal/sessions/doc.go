// Package sessions lists, renews and ends sessions, and writes an agent's briefing.
package sessions
