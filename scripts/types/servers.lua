---@meta

-- # Servers

---@class bridge
---@field server bridge.Server The default server, on which the functions of `bridge` work.
---@field address bridge.Address Where that is.

---Another tmux server, by its socket's path or its name, as in `tmux -S` and `tmux -L`.
---With `ssh`, it is on that host: see [Other hosts](hosts.md).
---@param options? { socket?: string, name?: string, ssh?: string }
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
---@field broadcast fun(self: bridge.Server, selector?: string|bridge.Pane|table, text: string, options?: bridge.BroadcastOptions): bridge.Delivery[]
---@field launch fun(self: bridge.Server, label: string, options?: bridge.LaunchOptions): bridge.Pane, bridge.Started
---@field up fun(self: bridge.Server, team: string|bridge.Team, options?: { timeout?: number }): table<string, bridge.Pane>, bridge.Started[]
---@field down fun(self: bridge.Server, team: string|bridge.Team, options?: { force?: boolean }): bridge.Closed[]
---@field approve fun(self: bridge.Server, selector: string|bridge.Pane|table, policy: bridge.Approval|bridge.Policy)
---@field info fun(self: bridge.Server): { version: string, socket: string }
---@field client_version fun(self: bridge.Server): string
---@field folder fun(self: bridge.Server, path: string): string?
---@field processes fun(self: bridge.Server, panes: bridge.Pane[]): bridge.Process[][]

---@class bridge.Address
---@field socket? string
---@field name? string
---@field ssh? string The host, unless it is this machine.
---@field reason string Why this server was chosen.

---The server's version of tmux, and its socket. Raises `no_server` if none is running.
---@return { version: string, socket: string }
function bridge.info() end

---The version of the `tmux` on the PATH of the server's host.
---@return string
function bridge.client_version() end

---The absolute path of a folder on the server's host, or nil if it cannot be entered. `~` is the
---home folder there, which is also where a relative path starts over ssh.
---@param path string
---@return string?
function bridge.folder(path) end
