package luamod

import (
	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/engine/lua51"
)

type (
	task    struct{ *engine.Task }
	channel struct{ *engine.Channel }
)

func (task) luaType() string    { return "task" }
func (channel) luaType() string { return "channel" }

var (
	taskAPI    = newNamespace("task")
	channelAPI = newNamespace("channel")
)

func init() {
	bridgeAPI.define("spawn(fn: function, ...args: any?)", func(c *call) int {
		return c.push(c.object(c.L, taskAPI, task{engine.Spawn(c.L, c.args[0], c.args[1:]...)}))
	})
	taskAPI.define("wait(self: task)", func(c *call) int { return pushAll(c.L, self[task](c).Wait(c.L)) })
	taskAPI.define("cancel(self: task)", func(c *call) int {
		self[task](c).Cancel()
		return 0
	})
	taskAPI.field("done", func(_ *module, _ *lua.LState, t any) any { return t.(task).Ended() })

	bridgeAPI.define("all(work: table)", all)
	bridgeAPI.define("race(work: table)", race)
	bridgeAPI.define("map(list: table, fn: function, {limit: count})", mapList)
	bridgeAPI.define("timeout(seconds: seconds, fn: function)", func(c *call) int {
		return pushAll(c.L, engine.Timeout(c.L, duration(c.args[0]), c.args[1]))
	})
	bridgeAPI.define("sleep(seconds: seconds)", func(c *call) int {
		engine.Sleep(c.L, duration(c.args[0]))
		return 0
	})
	bridgeAPI.define("defer(fn: function)", func(c *call) int {
		c.engine.Defer(c.args[0])
		return 0
	})
	bridgeAPI.define("ensure(fn: function, clean_up: function)", func(c *call) int {
		return pushAll(c.L, engine.Ensure(c.L, c.args[0], c.args[1]))
	})

	bridgeAPI.define("channel({capacity: count})", func(c *call) int {
		return c.push(c.object(c.L, channelAPI, channel{&engine.Channel{Capacity: integer(c.option("capacity"), 0)}}))
	})
	channelAPI.define("send(self: channel, value: any)", func(c *call) int {
		self[channel](c).Send(c.L, c.args[1])
		return 0
	})
	channelAPI.define("receive(self: channel)", func(c *call) int { return c.push(self[channel](c).Receive(c.L)) })
	channelAPI.define("close(self: channel)", func(c *call) int {
		self[channel](c).Close()
		return 0
	})
}

// jobs reads a table of functions and tasks, in which keys may be names.
func (c *call) jobs() (keys []lua.LValue, jobs []engine.Job) {
	for key, value := range lua51.Pairs(c.args[0].(*lua.LTable)) {
		job := engine.Job{Fn: c.fit(parameter{types: "function|task"}, "item "+key.String(), value)}
		if value.Type() != lua.LTFunction {
			job = engine.Job{Fn: c.member(c.L, taskAPI, "wait"), Args: []lua.LValue{value}}
		}
		keys, jobs = append(keys, key), append(jobs, job)
	}
	return keys, jobs
}

// markAwaited counts the jobs as waiters of their tasks at once, so that a task that fails
// before its job has started does not end the workflow.
func markAwaited(jobs []engine.Job, change int) {
	for _, job := range jobs {
		for _, awaited := range job.Args {
			awaited.(*lua.LUserData).Value.(task).Claims += change
		}
	}
}

func all(c *call) int {
	keys, jobs := c.jobs()
	markAwaited(jobs, 1)
	defer markAwaited(jobs, -1)
	results := c.L.NewTable()
	for i, value := range c.gather(jobs, len(jobs)) {
		lua51.RawSet(c.L, results, keys[i], value)
	}
	return c.push(results)
}

func (c *call) gather(jobs []engine.Job, limit int) []lua.LValue {
	values := make([]lua.LValue, len(jobs))
	engine.Gather(c.L, jobs, limit, func(i int, results []lua.LValue) bool {
		values[i] = engine.First(results)
		return true
	})
	return values
}

func race(c *call) int {
	keys, jobs := c.jobs()
	if len(jobs) == 0 {
		c.fail("", "'work' is empty")
	}
	markAwaited(jobs, 1)
	defer markAwaited(jobs, -1)
	var value, winner lua.LValue
	engine.Gather(c.L, jobs, len(jobs), func(i int, results []lua.LValue) bool {
		value, winner = engine.First(results), keys[i]
		return false
	})
	return c.push(value, winner)
}

func mapList(c *call) int {
	var jobs []engine.Job
	for i, item := range engine.Items(c.args[0]) {
		jobs = append(jobs, engine.Job{Fn: c.args[1], Args: []lua.LValue{item, lua.LNumber(i + 1)}})
	}
	if key, _ := lua51.Next(c.args[0].(*lua.LTable), lua.LNil); len(jobs) == 0 && key != lua.LNil {
		c.fail("bridge.all takes a table with names", "'list' must be a list")
	}
	results := c.L.CreateTable(len(jobs), 0)
	for i, value := range c.gather(jobs, integer(c.option("limit"), len(jobs))) {
		results.RawSetInt(i+1, value)
	}
	return c.push(results)
}
