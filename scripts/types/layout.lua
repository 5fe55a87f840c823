---@meta

-- # Layout

---What every new pane takes. It starts in the background: nobody's focus moves.
---@class bridge.NewPane
---@field command? string|string[] A shell line, or a program and its arguments. Default: a shell.
---@field cwd? string A folder that exists.
---@field env? table<string, string|number>
---@field label? string

---@class bridge.NewSession: bridge.NewPane
---@field name? string
---@field width? integer Default 120.
---@field height? integer Default 40.

---@class bridge.NewWindow: bridge.NewPane
---@field name? string
---@field session? string|bridge.Session Default: the caller's, else the first, else a new one.

---@class bridge.Split: bridge.NewPane
---@field direction? "below"|"right"|"above"|"left" Default `"below"`.
---@field size? string|integer Rows or columns, or a share such as `"30%"`.
---@field tile? boolean Evens out the window's panes afterwards.

---Makes a session, and starts the server if need be.
---```lua run
---local session = bridge.session({ name = "build", label = "compiler" })
---bridge.defer(function() session:kill() end)
---session.pane:split({ direction = "right", label = "tests" })
---```
---@param options? bridge.NewSession
---@return bridge.Session
function bridge.session(options) end

---Makes a window.
---@param options? bridge.NewWindow
---@return bridge.Window
function bridge.window(options) end

---@class bridge.Pane
local pane = {}

---Makes a pane beside this one.
---@param options? bridge.Split
---@return bridge.Pane
function pane:split(options) end

---Closes the pane. One that is already gone is no error.
function pane:kill() end

---The session that the pane is in now.
---@return bridge.Session
function pane:get_session() end

---The window that the pane is in now.
---@return bridge.Window
function pane:get_window() end

---A session or a window.
---@class bridge.Group
---@field kind "session"|"window"
---@field id string Such as `$1` or `@4`.
---@field name string
---@field pane bridge.Pane The pane that it was made with, or got from.
---@field server bridge.Server
local group = {}

---@class bridge.Session: bridge.Group

---@class bridge.Window: bridge.Group

---Its panes now.
---@return bridge.Pane[]
function group:panes() end

---Splits its active pane.
---@param options? bridge.Split
---@return bridge.Pane
function group:split(options) end

---Evens out the panes of the window, or of a session's current window.
function group:tile() end

---Gives it another name.
---@param name string
function group:rename(name) end

---Closes it. One that is already gone is no error.
function group:kill() end

---Runs any one tmux command, a word an argument, and returns its output less the last newline.
---tmux expands formats in some arguments: see `bridge.text.tmux`. Raises `tmux` if it refuses.
---```lua run
---print(bridge.tmux("display-message", "-p", "#{version}"))
---```
---@param ... string|number
---@return string
function bridge.tmux(...) end
