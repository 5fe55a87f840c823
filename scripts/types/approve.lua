---@meta

-- # Approvals
-- [Approvals](approvals.md) explains the rules.

---Answers dialogs in the selected panes until its task is cancelled. Panes that appear later are
---included. A dialog that the policy does not answer stays open, and the user is notified once.
---```lua
---local approver = bridge.spawn(function()
---  bridge.approve("claude,codex", { allow = { "go test *" }, allow_edit = { "src/**" } })
---end)
---approver:cancel()
---```
---@param selector string|bridge.Pane|(string|bridge.Pane)[]
---@param policy bridge.Approval|bridge.Policy
function bridge.approve(selector, policy) end

---Builds a policy from rules. Raises `argument` if a rule is malformed. A test can call the policy
---with a plain table. If that table has no `pane`, the policy assumes that no files or links exist.
---```lua
---local policy = bridge.rules({ allow = "go test *" })
---assert(policy({ kind = "command", command = "go test ./..." }) == "yes")
---assert(policy({ kind = "command", command = "go test; rm x" }) == nil)
---```
---@param options? bridge.Rules
---@return bridge.Policy # A function that judges a request by these rules.
function bridge.rules(options) end

---Returns `"yes"`, `"no"`, or nil to leave the dialog open. It may also return the rule or a reason.
---@alias bridge.Policy fun(prompt: bridge.Request): "yes"|"no"|nil, string?

---@class bridge.Rules
---@field allow? string|string[] Commands to allow, such as `"go test *"`.
---@field deny? string|string[] Commands to refuse, even if another rule allows them.
---@field allow_edit? string|string[] Files that may be edited, such as `"src/**"`.
---@field allow_prompt? string|string[] Regular expressions for the `[y/N]` questions to answer with yes.
---@field allow_tool? string|string[] MCP and other tools to allow, such as `"mcp__github__get_*"`.
---@field policy? bridge.Policy Called after the `deny` rules and before the allow rules.

---@class bridge.Approval: bridge.Rules
---@field dry_run? boolean Report each decision, but press no key.
---@field on_decision? fun(decision: bridge.Decision) Called with each decision. The default prints a line on stderr.

---@class bridge.Decision
---@field time number A Unix time.
---@field pane string The pane's id.
---@field label? string
---@field agent string
---@field kind string As in `bridge.Request`.
---@field outcome string `yes`, `no`, `left`, `unconfirmed`, `would-yes` or `would-no`.
---@field text string The command, files, tool or question that the dialog asked about.
---@field rule? string The rule that gave the answer.
---@field reason? string Why the dialog needs a person.

---What a dialog asks permission for.
---@class bridge.Request
---@field kind "command"|"edit"|"confirm"|"trust"|"other"
---@field pane? bridge.Pane
---@field agent? string
---@field text? string The dialog as it appears on screen.
---@field command? string
---@field path? string The file to edit, as an absolute path with links followed. Nil if the edit changes several files.
---@field paths? string[] Every file that the edit changes.
---@field question? string The line in which a `[y/N]` program asks its question.
---@field tool? string For the kind `other`: the agent's name for the tool, such as `WebFetch`.
---@field arguments? table That tool's arguments.
---@field cwd? string The folder in which the command runs, with links followed.
---@field folder? string The pane's working folder.
---@field whole? boolean False if the request is uncertain, for example because it was only read from the screen. A policy is never called with such a request.
---@field doubt? string Why `whole` is false.
---@field candidates? bridge.Request[] Set by `pane:prompt`: the stored tool calls that the dialog could be about.
---@field id? string The id of a candidate's tool call.

---@class bridge.Pane
local pane = {}

---Reads the open dialog. It waits up to 1.5 seconds for a new one to be fully drawn and stored.
---@return bridge.Request? # What the dialog asks for, or nil if none is open.
function pane:prompt() end

---Answers the dialog that `pane:prompt` returned, and waits for it to close (default: 10 seconds).
---Yes always means "yes, once". It needs no prior read. It presses no key and raises `changed` if
---the dialog has closed or changed, or `refused` for a trust dialog or a yes to a request that is
---not `whole`. It raises `unconfirmed` if the dialog stays open after the key.
---@param prompt bridge.Request
---@param answer "yes"|"no"
---@param options? { timeout?: number }
function pane:answer(prompt, answer, options) end

---Parses shell code. `"$(cat <<'EOF' … EOF)"` counts as a literal word, so its `cat` is not listed.
---@param text string
---@return bridge.Word[][] commands Every simple command, including nested ones, as a list of words.
---@return string? extra What else sh, bash or zsh would do, such as `"a redirection"`. Nil if the commands are everything.
function bridge.text.commands(text) end

---@class bridge.Word
---@field text string The word with its quoting removed.
---@field kind "literal"|"glob"|"expansion" Only a literal reaches the program unchanged.
---@field source string The word as it is written.
---@field alternatives? bridge.Word[] What an expansion becomes, if that is known, as for `{a,b}`. `$?` becomes `0`.
---@field input? "text"|"pipe" On a command's first word: the command reads a quoted here-document, or a pipe.
---@field guards? integer On a command's first word: how many of the following commands run only if this one succeeds.
