// Package projects makes a project, and searches all of the user's projects together.
package projects
