---@meta

-- # Servers

---@class bridge
---@field server bridge.Server The default server, on which the functions of `bridge` work.
---@field address bridge.Address Where that is.

---Another tmux server, by its socket's path or its name, as in `tmux -S` and `tmux -L`.
---@param options? { socket?: string, name?: string }
---@return bridge.Server
function bridge.connect(options) end

---Each method is the function of `bridge` with that name, on this server.
---@class bridge.Server
---@field address bridge.Address
---@field pane fun(self: bridge.Server, target: string|bridge.Pane): bridge.Pane
---@field panes fun(self: bridge.Server, selector?: string|bridge.Pane|table, options?: { lenient?: boolean }): bridge.Pane[]
---@field session fun(self: bridge.Server, options?: bridge.NewSession): bridge.Session
---@field window fun(self: bridge.Server, options?: bridge.NewWindow): bridge.Window
---@field tmux fun(self: bridge.Server, ...: string|number): string
---@field notify fun(self: bridge.Server, text: string): integer
---@field info fun(self: bridge.Server): { version: string, socket: string }
---@field client_version fun(self: bridge.Server): string
---@field processes fun(self: bridge.Server, panes: bridge.Pane[]): bridge.Process[][]

---@class bridge.Address
---@field socket? string
---@field name? string
---@field ssh? string
---@field reason string Why this server was chosen.

---The server's version of tmux, and its socket. Raises `no_server` if none is running.
---@return { version: string, socket: string }
function bridge.info() end

---The version of the `tmux` on PATH.
---@return string
function bridge.client_version() end
