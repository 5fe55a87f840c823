module tmux-bridge

go 1.26.0

require (
	github.com/agnivade/levenshtein v1.2.2
	github.com/ncruces/go-sqlite3 v0.39.1
	github.com/spf13/pflag v1.1.0
	github.com/yuin/gopher-lua v1.1.2
	golang.org/x/sys v0.51.0
	golang.org/x/term v0.48.0
	mvdan.cc/sh/v3 v3.15.0
)

require (
	github.com/ncruces/go-sqlite3-wasm/v6 v6.9.35500 // indirect
	github.com/ncruces/julianday v1.0.0 // indirect
)
