// Package scripts holds the Lua that is built into the binary.
package scripts

import "embed"

// Files holds the scripts, without their tests.
//
//go:embed api.lua commands agents lib types internal/*/*.lua internal/agent/screen internal/agent/records
var Files embed.FS
