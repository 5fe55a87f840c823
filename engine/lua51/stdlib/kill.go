package stdlib

import (
	"os"
	"slices"
	"syscall"
	"time"
)

// killGrace is how long processes get to clean up between SIGTERM and SIGKILL.
const killGrace = 500 * time.Millisecond

// kill ends the shell and everything below it.
func (c *child) kill() {
	c.killed.Do(func() {
		tree := freeze(c.cmd.Process)
		signalAll(tree, syscall.SIGTERM)
		alive := signalAll(tree, syscall.SIGCONT)
		for deadline := time.Now().Add(killGrace); len(alive) > 0 && time.Now().Before(deadline); {
			time.Sleep(5 * time.Millisecond)
			running := parents()
			alive = slices.DeleteFunc(alive, func(p *os.Process) bool { return running[p.Pid] == 0 })
		}
		signalAll(alive, syscall.SIGKILL)
	})
}

// freeze stops root and its descendants, each before its children are listed, so none escapes.
func freeze(root *os.Process) []*os.Process {
	var tree []*os.Process
	for generation := []*os.Process{root}; len(generation) > 0; {
		tree = append(tree, signalAll(generation, syscall.SIGSTOP)...)
		generation = nil
		for pid, parent := range parents() {
			if contains(tree, parent) && !contains(tree, pid) {
				if p, err := os.FindProcess(pid); err == nil && p.Signal(syscall.Signal(0)) == nil {
					generation = append(generation, p)
				}
			}
		}
	}
	return tree
}

func contains(processes []*os.Process, pid int) bool {
	return slices.ContainsFunc(processes, func(p *os.Process) bool { return p.Pid == pid })
}

// signalAll returns the processes that got the signal.
func signalAll(processes []*os.Process, signal syscall.Signal) []*os.Process {
	return slices.DeleteFunc(slices.Clone(processes), func(p *os.Process) bool { return p.Signal(signal) != nil })
}
