// Package scripts holds the Lua that is built into the binary.
package scripts

import "embed"

// Files holds commands/, agents/, lib/ and types/.
//
//go:embed commands agents lib types
var Files embed.FS
