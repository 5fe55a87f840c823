---@meta

-- # Teams

---Says how to start one pane of a [team](teams.md).
---@class bridge.Member
---@field command? string|string[] A command line for `sh`, or a program and its arguments. Default: a shell.
---@field cwd? string The working folder.
---@field env? table<string, string|number> Extra environment variables.
---@field worktree? string Start in a git worktree of this branch. `origin/topic` or a tag checks out that commit.
---@field window? boolean Open a new window in place of splitting one.
---@field prompt? string The first message to send.
---@field ready? string A regular expression that matches the program's output once it has started.

---@class bridge.LaunchOptions: bridge.Member
---@field timeout? number How long start-up may take. Default: 60 seconds.

---Opens a labelled pane, like the `spawn` command, and waits until its program is ready or shows a
---dialog. Raises `dead` if the program exits. After a `timeout` error, the pane stays open.
---```lua run
---local tests = bridge.launch("tests")
---print(tests:exec("uname").output)
---```
---@param label string
---@param options? bridge.LaunchOptions
---@return bridge.Pane pane The new pane.
---@return bridge.Started result How start-up went. Check its `outcome` for `blocked`.
function bridge.launch(label, options) end

---@class bridge.Started
---@field label string
---@field pane? bridge.Pane Nil if the program exited during start-up.
---@field outcome "ready"|"running"|"blocked"|"failed" `running` means that the member was already up. `blocked` means that a start-up dialog is waiting for a person.
---@field prompt? bridge.Outcome What happened to the first message.
---@field error? bridge.Error Set if the outcome is `failed`.

---The table that a team file returns: a list of members, each with its label as the first item.
---@class bridge.Team
---@field name? string The name of the team's window. A team that is not in a file must have one, because it identifies the team.
---@field cwd? string The folder in which members start. Default: the team file's folder.
---@field env? table<string, string|number> Extra environment variables for every member.

---Starts the missing members of a team concurrently. `team` is a table or the path of a team file.
---If a member fails, its error is raised after the others have started.
---```lua run
---local team = { name = "build", { "server", command = "cat" }, { "client" } }
---bridge.defer(function() bridge.down(team) end)
---print(bridge.up(team).client:exec("uname").output)
---```
---@param team string|bridge.Team
---@param options? { timeout?: number }
---@return table<string, bridge.Pane> panes Each member's pane, keyed by its label in the team.
---@return bridge.Started[] results How each member's start-up went, in the team's order.
function bridge.up(team, options) end

---Closes the panes that `up` created for a team, and removes its worktrees unless they hold work.
---If a member has unfinished work, it raises `busy` and closes nothing, unless you set `force`.
---@param team string|bridge.Team
---@param options? { force?: boolean }
---@return bridge.Closed[] # One entry for each pane and each worktree.
function bridge.down(team, options) end

---@class bridge.Closed
---@field outcome "closed"|"removed"|"kept" A pane is `closed`. A worktree is `removed` or `kept`.
---@field name string The pane's label or id, or the worktree's path.
---@field reason? string Why the worktree was kept.
