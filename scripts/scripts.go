// Package scripts holds the Lua that is built into the binary.
package scripts

import "embed"

// Files holds commands/, agents/, internal/, lib/ and types/.
//
//go:embed commands agents internal lib types
var Files embed.FS
