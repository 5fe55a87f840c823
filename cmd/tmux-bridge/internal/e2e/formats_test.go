package e2e

import (
	"fmt"
	"hash/fnv"
	"testing"
)

// These are the files of version 1, spelt out so that a change of format shows.
func TestStoredFilesOfVersion1Open(t *testing.T) {
	w := newWorld(t)
	const state = ".local/state/tmux-bridge/"

	w.write(state+"log.jsonl", `{"v":1,"time":1800000000.5,"event":"send","id":"a","from":"%1","to":"%2","to_label":"b","outcome":"held","text":"hi"}`+"\n")
	contains(t, w.ok("log"), "%1 -> b  held  hi")

	flow := w.write("flow.lua", `
		local got = bridge.step("one", error)
		print(got.text, got[1] == "\255", bridge.step("two", function() return bridge.step("one", error) end))`)
	hash := fnv.New128a()
	hash.Write([]byte(flow))
	w.write(fmt.Sprintf("%sruns/%x/1800000000000000-a.jsonl", state, hash.Sum(nil)), `{"v":1,"file":"`+flow+`","args":["x"]}
{"v":1,"key":"/\"one\"1","results":[{"table":[["text","kept"],[1,{"hex":"ff"}]]}]}
{"v":1,"key":"/\"two\"1/\"one\"1","results":[null,{"over_zero":1}]}
`)
	equal(t, w.ok("run", "--resume", flow, "x"), "kept\ttrue\tnil\tinf\n")

	pane := w.Pane("", "exec standin --record a.jsonl")
	w.Await(pane, "ready")
	server, process := w.Tmux("display", "-p", "#{pid}"), w.Tmux("display", "-p", "-t", pane, "#{pane_pid}")
	w.write(state+"held/"+server+"-0/1800000000000000-0123456789.json", fmt.Sprintf(
		`{"v":1,"id":"0123456789","time":1,"head":"[tmux-bridge from:outside id:0123456789","body":"] ","text":"from before",`+
			`"agent":"standin","process":%s,"to":{"pane":%q,"server_pid":%s,"socket":%q}}`, process, pane, server, w.Socket))
	w.ok("list")
	(&standin{w, pane, w.Home + "/a.jsonl"}).took("from before")
	w.drained()
}

// The hashes are spelt out too: if they changed, no stored run could be resumed.
func TestARunJournalOfVersion2Opens(t *testing.T) {
	w := newWorld(t)
	flow := w.write("flow.lua", `
		for _, item in ipairs({ "a", { 1.5 } }) do
			print(bridge.step("s", function() return error(item) end))
		end`)
	hash := fnv.New128a()
	hash.Write([]byte(flow))
	journal := fmt.Sprintf(".local/state/tmux-bridge/runs/%x/1800000000000000-a.jsonl", hash.Sum(nil))
	w.write(journal, `{"v":2,"file":"`+flow+`","args":[],"folder":"`+w.Home+`"}
{"v":2,"key":"/\"s\"1","inputs":{"function":"code:722dea9444b59a11","item":"b213d75f1ee265a7"},"results":["one"]}
{"v":2,"key":"/\"s\"2","after":"708074e9131e1f14","inputs":{"function":"code:722dea9444b59a11","item":"c83f5446b3892b4f"},"results":["two"]}
`)
	equal(t, w.ok("run", "--resume", flow), "one\ntwo\n")
}
