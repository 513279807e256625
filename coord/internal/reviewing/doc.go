// Package reviewing submits work, shows its diff, and records approvals and rejections.
package reviewing
