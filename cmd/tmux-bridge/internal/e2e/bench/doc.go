// Package bench measures bin/tmux-bridge for `make bench`. It is tests behind the
// build tag "bench", which print figures and judge none.
package bench
