// Package doctor examines the store and its surroundings, and mends the store.
package doctor
