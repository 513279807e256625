// Package locking takes, releases and lists file locks, and checks files against them.
package locking
