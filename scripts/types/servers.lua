---@meta

-- # Servers

---@class bridge
---@field server bridge.Server The default server, which the functions of `bridge` use.
---@field address bridge.Address The default server's address.

---Selects another tmux server, by socket path (like `tmux -S`) or by name (like `tmux -L`). With
---`ssh`, the server is on that host: see [Other hosts](hosts.md).
---@param options? { socket?: string, name?: string, ssh?: string }
---@return bridge.Server # That server. It is not contacted until you use it.
function bridge.connect(options) end

---Each method works like the `bridge` function of the same name, but on this server.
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
---@field socket? string The socket's path, as in `tmux -S`.
---@field name? string The socket's name, as in `tmux -L`.
---@field ssh? string The host, or nil for this machine.
---@field reason string Why this server was chosen.

---Raises `no_server` if the server is not running.
---@return { version: string, socket: string } # The server's tmux version and the path of its socket.
function bridge.info() end

---@return string # The version of the `tmux` program on the PATH of the server's host.
function bridge.client_version() end

---Finds a folder on the server's host.
---@param path string `~` is the home folder on that host. Over ssh, a relative path starts there too.
---@return string? # The folder's absolute path, or nil if it cannot be entered.
function bridge.folder(path) end
