---@meta

-- # Teams

---How a pane of a [team](teams.md) starts.
---@class bridge.Member
---@field command? string|string[] A line for `sh`, or a program and its arguments. Default: a shell.
---@field cwd? string
---@field env? table<string, string|number>
---@field worktree? string A branch, for a git worktree of its own. `origin/topic` or a tag gives that commit.
---@field window? boolean A window of its own, in place of a split.
---@field prompt? string Its first message.
---@field ready? string A regular expression that shows once the program has started.

---@class bridge.LaunchOptions: bridge.Member
---@field timeout? number For the start-up. Default 60.

---Opens a labelled pane as `spawn` does, and waits until its program is ready or shows a dialog.
---Raises `dead` if the program exits, and `timeout`, after which the pane stays.
---```lua run
---local tests = bridge.launch("tests")
---print(tests:exec("uname").output)
---```
---@param label string
---@param options? bridge.LaunchOptions
---@return bridge.Pane
---@return bridge.Started
function bridge.launch(label, options) end

---@class bridge.Started
---@field label string
---@field pane? bridge.Pane Absent if it could not be started.
---@field outcome "ready"|"running"|"blocked"|"failed" `running`: it was there before. `blocked`: a start-up dialog waits for a person.
---@field prompt? bridge.Outcome What became of the first message.
---@field error? bridge.Error

---What a team file returns: a list of members, each with its label first.
---@class bridge.Team
---@field name? string Names its window. Outside a file it is required, and tells teams apart.
---@field cwd? string Where members start. Default: the file's folder.
---@field env? table<string, string|number> For every member.

---Starts the missing members of a team, or of a team file, all at once. Returns the panes under
---the labels that the team gives them. If a member fails, it raises once the others have started.
---```lua run
---local team = { name = "build", { "server", command = "cat" }, { "client" } }
---bridge.defer(function() bridge.down(team) end)
---print(bridge.up(team).client:exec("uname").output)
---```
---@param team string|bridge.Team
---@param options? { timeout?: number }
---@return table<string, bridge.Pane>
---@return bridge.Started[]
function bridge.up(team, options) end

---Closes the panes that `up` made for a team, and removes its worktrees that hold no work.
---Without `force`, it raises `busy` and closes nothing while a member has unfinished work.
---@param team string|bridge.Team
---@param options? { force?: boolean }
---@return bridge.Closed[]
function bridge.down(team, options) end

---@class bridge.Closed
---@field outcome "closed"|"removed"|"kept"
---@field name string A pane's label or id, or a worktree's path.
---@field reason? string Why a worktree was kept.
