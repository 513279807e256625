// Package settings checks and stores changes to the project's settings.
package settings
