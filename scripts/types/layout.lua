---@meta

-- # Layout

---The options for any new pane. A new pane starts in the background, so the focus does not move.
---@class bridge.NewPane
---@field command? string|string[] A shell command line, or a program and its arguments. Default: a shell.
---@field cwd? string The working folder, which must exist.
---@field env? table<string, string|number> Extra environment variables.
---@field label? string

---@class bridge.NewSession: bridge.NewPane
---@field name? string
---@field width? integer Default: 120 columns.
---@field height? integer Default: 40 rows.

---@class bridge.NewWindow: bridge.NewPane
---@field name? string
---@field session? string|bridge.Session Default: the caller's session, or else the first one, or else a new one.

---@class bridge.Split: bridge.NewPane
---@field direction? "below"|"right"|"above"|"left" Default: `"below"`.
---@field size? string|integer A number of rows or columns, or a percentage such as `"30%"`.
---@field tile? boolean Tile the window's panes evenly afterwards.

---Creates a session. It starts the tmux server if none is running.
---```lua run
---local session = bridge.session({ name = "build", label = "compiler" })
---bridge.defer(function() session:kill() end)
---session.pane:split({ direction = "right", label = "tests" })
---```
---@param options? bridge.NewSession
---@return bridge.Session # The new session. Its first pane is `.pane`.
function bridge.session(options) end

---Creates a window.
---@param options? bridge.NewWindow
---@return bridge.Window # The new window. Its first pane is `.pane`.
function bridge.window(options) end

---@class bridge.Pane
local pane = {}

---Creates a pane beside this one.
---@param options? bridge.Split
---@return bridge.Pane # The new pane.
function pane:split(options) end

---Closes the pane. It is not an error if the pane has already closed.
function pane:kill() end

---@return bridge.Session # The session that the pane is in now.
function pane:get_session() end

---@return bridge.Window # The window that the pane is in now.
function pane:get_window() end

---A session or a window.
---@class bridge.Group
---@field kind "session"|"window"
---@field id string Such as `$1` or `@4`.
---@field name string
---@field pane bridge.Pane Its first pane, or the pane on which `get_session` or `get_window` was called.
---@field server bridge.Server
local group = {}

---@class bridge.Session: bridge.Group

---@class bridge.Window: bridge.Group

---@return bridge.Pane[] # The panes that the session or window has now.
function group:panes() end

---Splits the active pane of the session or window.
---@param options? bridge.Split
---@return bridge.Pane # The new pane.
function group:split(options) end

---Tiles the panes of the window evenly. For a session, it tiles the current window.
function group:tile() end

---Renames the session or window.
---@param name string
function group:rename(name) end

---Closes the session or window. It is not an error if it has already closed.
function group:kill() end

---Runs one tmux command, given as one argument per word. Raises `tmux` if tmux rejects it. tmux
---expands formats in some arguments, so escape text with `bridge.text.tmux`.
---```lua run
---print(bridge.tmux("display-message", "-p", "#{version}"))
---```
---@param ... string|number
---@return string # The command's output, without the final newline.
function bridge.tmux(...) end
