// Package monitoring reads the whole project at once, for the monitor.
package monitoring
