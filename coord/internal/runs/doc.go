// Package runs does td run's bookkeeping: it reads the backlog by what each issue needs, records each attempt, and
// claims, commits, checks and submits as the agent that the attempt is for. It starts no agent.
package runs
