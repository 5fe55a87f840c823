package engine

import (
	"context"
	"io"
	"testing"
	"time"
)

func TestTasks(t *testing.T) {
	expectOutcomes(t,
		script{"start in order once the caller waits", `for i = 1, 3 do spawn(print, i) end print("main") sleep(1)`, "main 1 2 3"},
		script{"wait returns the results each time", `local t = spawn(function(a) sleep(1) return a, 2 end, 1) print(t.wait()) print(t.wait())`, "1 2 1 2"},
		script{"wait raises the failure", `print(pcall(spawn(fail, "a", "broke").wait))`, "false broke"},
		script{"a failure with no waiter ends the workflow", `spawn(fail, "a", "broke") sleep(1) print("went on")`, "[a] broke"},
		script{"end with the workflow", `spawn(function() sleep(1) print("late") end)`, ""},
		script{"outlive the task that started them", `spawn(spawn, function() sleep(1) print("alive") end) sleep(2)`, "alive"},
		script{"may wait inside a callback", `
			spawn(print, "other")
			print((("a"):gsub(".", function() sleep(1) return "b" end)))`, "other b"},
		script{"take turns in order", `
			for i = 1, 3 do spawn(function() local done = turn() print(i) sleep(4 - i) print(-i) done() end) end
			sleep(9)`, "1 -1 2 -2 3 -3"},
	)
}

func TestCancellation(t *testing.T) {
	expectOutcomes(t,
		script{"passes through pcall", `
			local t = spawn(function() pcall(sleep, 9) print("went on") end)
			sleep(1) t.cancel() t.wait()`, "[cancelled] the task was cancelled"},
		script{"is no failure", `local t = spawn(sleep, 9) sleep(1) t.cancel() sleep(1) print("fine")`, "fine"},
		script{"before the task starts", `local t = spawn(function() print("ran") end) t.cancel() t.wait()`, "[cancelled] the task was cancelled"},
		script{"a timeout can be caught outside", `print(pcall(timeout, 1, function() pcall(sleep, 9) print("went on") end))`, "false timed out after 1s"},
		script{"a timeout that is not reached", `print(timeout(2, function() sleep(1) return 1, 2 end))`, "1 2"},
		script{"the outer timeout wins", `timeout(1, function() pcall(timeout, 5, function() sleep(9) end) print("went on") end)`, "[timeout] timed out after 1s"},
	)
}

func TestCancellationStopsABusyLoop(t *testing.T) {
	ctx, cancel := WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	equal(t, newTestEngine(&Library{}).outcome(ctx, "while true do end"), "[timeout] timed out after 10ms")
}

func TestGather(t *testing.T) {
	const job = `local function job(n) return ensure(function() print(n) sleep(n) return n ~= 2 end, function() sleep(1) print(-n) end) end `
	expectOutcomes(t,
		script{"keeps to its limit", job + `gather(2, job, 1, 4, 5)`, "1 4 -1 5 -4 -5"},
		script{"false cancels the rest", job + `gather(2, job, 2, 9, 7) print("done")`, "2 9 -2 -9 done"},
		script{"a failure cancels the rest", job + `gather(2, function(n) return n > 0 and job(n) or fail("a", "broke") end, 9, 0, 7)`, "9 -9 [a] broke"},
		script{"children clean up before their parent", job + `
			timeout(1, function() ensure(function() gather(1, job, 9) end, function() print("parent") end) end)`,
			"9 -9 parent [timeout] timed out after 1s"},
		script{"no jobs", `gather(1, print) print("done")`, "done"},
	)
}

func TestChannels(t *testing.T) {
	expectOutcomes(t,
		script{"values outlast close", `local c = channel() c.send(1) c.send(2) c.close() print(c.receive(), c.receive(), c.receive()) c.send(3)`,
			"1 2 nil [closed] the channel is closed"},
		script{"a full one blocks its sender", `
			local c = channel(1)
			spawn(function() for i = 1, 2 do c.send(i) print("sent") end end)
			sleep(1) print(c.receive()) sleep(1)`, "sent 1 sent"},
		script{"close wakes every receiver", `local c = channel() for _ = 1, 2 do spawn(function() print(c.receive()) end) end sleep(1) c.close() sleep(1)`, "nil nil"},
		script{"a cancelled receiver leaves its value to the next", `
			local c = channel()
			local first, second = spawn(c.receive), spawn(c.receive)
			sleep(1) c.send("value") first.cancel() print(second.wait())`, "value"},
	)
}

func TestDeadlock(t *testing.T) {
	const deadlock = "[deadlock] deadlock: every task is waiting for another"
	expectOutcomes(t,
		script{"when the last other task ends", `spawn(sleep, 1) channel().receive()`, deadlock},
		script{"still cleans up", `defer(function() print("clean") end) gather(1, channel().receive, 1)`, "clean " + deadlock},
		script{"not while a task sleeps", `local c = channel() spawn(function() sleep(1) c.send(1) end) print(c.receive())`, "1"},
		script{"not under a time limit", `timeout(1, channel().receive)`, "[timeout] timed out after 1s"},
	)
	e := newTestEngine(&Library{})
	err := e.run(t.Context(), "local t = spawn(function()\nchannel().receive()\nend)\nt.wait()")
	equal(t, e.Describe(err).Detail, "w.lua:2 waits for a value from a channel\nw.lua:4 waits for a task")
}

func TestOnFailureKeepsTheWorkflowGoing(t *testing.T) {
	e := newTestEngine(&Library{})
	e.OnFailure = func(err *Error) { e.stdout.WriteString(err.Kind + " ") }
	equal(t, e.outcome(t.Context(), `spawn(fail, "a", "broke") spawn(print, "went on").wait()`), "a went on")
}

func TestAbandonable(t *testing.T) {
	_, err := Abandonable(t.Context(), func() (int, error) { panic("broken") })
	equal(t, err.Error(), "internal error: broken")

	ctx, cancel := context.WithCancelCause(t.Context())
	_, err = Abandonable(ctx, func() (int, error) {
		cancel(io.ErrClosedPipe)
		<-t.Context().Done()
		return 1, nil
	})
	equal(t, err, io.ErrClosedPipe)
}
