// Package rig runs the real agent CLIs against a mock model for `make test-agents`. It is tests
// behind the build tag "agents". See README.md.
package rig
