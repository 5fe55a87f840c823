---@meta

-- # Approvals
-- [Approvals](approvals.md) says what the rules mean.

---Answers the dialogs of the selected panes, also of those that appear later, until it is
---cancelled. What the policy does not answer is left, and the person is notified once.
---```lua
---local approver = bridge.spawn(function()
---  bridge.approve("claude,codex", { allow = { "go test *" }, allow_edit = { "src/**" } })
---end)
---approver:cancel()
---```
---@param selector string|bridge.Pane|(string|bridge.Pane)[]
---@param policy bridge.Approval|bridge.Policy
function bridge.approve(selector, policy) end

---The policy that these rules make. A test can give it a plain table; with no `pane`, it takes
---there to be no files and no links. Raises `argument` for a rule that makes no sense.
---```lua
---local policy = bridge.rules({ allow = "go test *" })
---assert(policy({ kind = "command", command = "go test ./..." }) == "yes")
---assert(policy({ kind = "command", command = "go test; rm x" }) == nil)
---```
---@param options? bridge.Rules
---@return bridge.Policy
function bridge.rules(options) end

---Returns an answer, or nil to leave the dialog, and may add the rule or the reason.
---@alias bridge.Policy fun(prompt: bridge.Request): "yes"|"no"|nil, string?

---@class bridge.Rules
---@field allow? string|string[] Commands, such as `"go test *"`.
---@field deny? string|string[] Commands that get a no, whatever else allows them.
---@field allow_edit? string|string[] Files, such as `"src/**"`.
---@field allow_prompt? string|string[] Regular expressions for the question of a `[y/N]` program.
---@field allow_tool? string|string[] MCP and other tools, such as `"mcp__github__get_*"`.
---@field policy? bridge.Policy Asked after `deny`, and before the allow rules.

---@class bridge.Approval: bridge.Rules
---@field dry_run? boolean Reports the decisions, and presses nothing.
---@field on_decision? fun(decision: bridge.Decision) By default, each is a line on stderr.

---@class bridge.Decision
---@field time number
---@field pane string
---@field label? string
---@field agent string
---@field kind string
---@field outcome string `yes`, `no`, `left`, `unconfirmed`, `would-yes` or `would-no`.
---@field text string The command, the files, the tool or the question.
---@field rule? string What gave the answer.
---@field reason? string Why it needs a person.

---What a dialog asks for.
---@class bridge.Request
---@field kind "command"|"edit"|"confirm"|"trust"|"other"
---@field pane? bridge.Pane
---@field agent? string
---@field text? string The dialog as it is drawn.
---@field command? string
---@field path? string Absolute, with links followed. Absent when an edit changes several files.
---@field paths? string[] Every file that an edit changes.
---@field question? string The line in which a `[y/N]` program asks.
---@field tool? string For `other`: the agent's own name for the tool, such as `WebFetch`.
---@field arguments? table What that tool is called with.
---@field cwd? string Where the command runs, with links followed.
---@field folder? string The pane's folder.
---@field whole? boolean False if `command` and `path` are only what the screen shows. A policy gets no such prompt.
---@field doubt? string Why it is not whole.
---@field candidates? bridge.Request[] From `pane:prompt`: the stored calls that the dialog could be about.
---@field id? string Of a candidate.

---@class bridge.Pane
local pane = {}

---The dialog that is open now, or nil. One that has just come gets a moment to be drawn and stored.
---@return bridge.Request?
function pane:prompt() end

---Answers the dialog that `prompt` came from, and waits for it to go, by default for 10 seconds. Yes
---is always "yes, once". It needs no read. Having pressed nothing, it raises `changed` if that
---dialog has gone or changed, and `refused` for a trust dialog or a yes to what is not `whole`. It
---raises `unconfirmed` if the dialog stays after the key.
---@param prompt bridge.Request
---@param answer "yes"|"no"
---@param options? { timeout?: number }
function pane:answer(prompt, answer, options) end

---An absolute path on the pane's machine, with the links among its folders followed. It need not
---exist. Nil if it has `..`, goes through a broken link, is a link to a file, or has a hard link.
---@param path string
---@return string?
function pane:real_path(path) end

---Where each of some absolute paths leads on the pane's machine, with every link followed. They need
---not exist. One that cannot be followed, such as a loop of links, is left out.
---@param paths string[]
---@return table<string, string>
function pane:follow_links(paths) end

---The names that a shell pattern matches, from a folder on the pane's machine.
---@param folder string
---@param pattern string
---@param options? { links?: string } With `links`, the links at any depth below those whose names match that pattern.
---@return string[]
function pane:glob(folder, pattern, options) end

---The simple commands in shell source, at any depth. The second result names what else it holds,
---such as `"a redirection"`, if the commands are not all that sh, bash or zsh would do.
---`"$(cat <<'EOF' … EOF)"` is a literal word, and its `cat` is not listed.
---@param text string
---@return bridge.Word[][]
---@return string?
function bridge.text.commands(text) end

---@class bridge.Word
---@field text string Without its quoting.
---@field kind "literal"|"glob"|"expansion" Only a literal reaches the program as it is.
---@field source string As it is written.
---@field alternatives? bridge.Word[] What an expansion becomes, if that is known, as for `{a,b}`. `$?` becomes `0`.
---@field input? "text"|"pipe" Of a first word: its command reads a quoted here-document, or a pipe.
---@field guards? integer Of a first word: how many of the next commands run only if its own succeeds.
