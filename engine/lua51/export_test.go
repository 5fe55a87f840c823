package lua51

import lua "github.com/yuin/gopher-lua"

// LinkedThreads counts the threads that another thread is waiting for.
func LinkedThreads(L *lua.LState) int { return len(threadsOf(L).links) }
