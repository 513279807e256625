// Package engine is what every use case needs: the project, the transaction, the facts
// that git supplies, the caller's session, and the steps that keep an issue's holder and
// its locks together. It holds no use case of its own.
package engine
