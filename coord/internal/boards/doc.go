// Package boards keeps saved queries, and lays their issues out in lanes.
package boards
