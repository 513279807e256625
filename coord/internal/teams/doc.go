// Package teams has the use cases of sharing one history among several clones: starting, joining and leaving a team,
// showing it, and sending heartbeats.
package teams
