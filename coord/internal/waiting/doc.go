// Package waiting blocks until an issue is judged, lands or is ready.
package waiting
