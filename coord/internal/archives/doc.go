// Package archives imports other tools' history, and exports this project's.
package archives
