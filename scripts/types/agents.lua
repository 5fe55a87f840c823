---@meta

-- # Agent profiles

---What one file in agents/ returns: all that the bridge knows of one program.
---@class bridge.Profile
---@field matches? fun(process: bridge.Process): boolean Is this foreground process the agent?
---@field classify fun(screen: bridge.Screen): bridge.Classified A pure function of one screen.
---@field submit bridge.Submit
---@field flags? string[] What `spawn` and `up` add to the command that starts the agent.
---@field records? bridge.Records How to read the conversations that it stores.
---@field daemon? fun(process: bridge.Process): boolean Is this a process that runs the commands of several panes? Its first word must hold the profile's name.
---@field caller? fun(panes: bridge.Pane[]): bridge.Pane? Beneath that daemon: which of this agent's panes is calling, if that is certain.
---@field tool_call? string Beneath that daemon: a Lua pattern for the row that shows an MCP call in flight, which captures the tool.
---@field answer? fun(scrollback: string, id: string): string? For an agent that stores nothing: the answer to the message with `id`, or nil if the scrollback may not hold all of it.
---@field setup? bridge.Setup

---How `tmux-bridge setup` fits the bridge into an agent. A path may start with `${NAME:-~/default}`.
---@class bridge.Setup
---@field skills string The folder of the user's skills.
---@field config string[] The JSON or TOML files that may hold the MCP entry.
---@field servers string The top-level key of the MCP entries there.
---@field add string[] The agent's own command that adds the entry, up to the server's command line.
---@field remove? string[] The one that removes it. Without one, the entry is cut out of the JSON.

---@alias bridge.State "idle"|"draft"|"working"|"asking"|"starting"|"shell"|"dead"|"unknown"

---@class bridge.Classified
---@field state bridge.State
---@field rule string The rule that decided, in a few words.
---@field composer? string The input box's visible rows: "" when it is empty, nil when there is none. A working agent may have a draft.
---@field prompt? bridge.Prompt The dialog, when `asking`, and for start-up dialogs.
---@field welcome? boolean A first message replaces this screen, and whatever is in its composer by then.
---@field agent? string Added by `pane:state`: the name of the profile that decided.
---@field profile? bridge.Profile Added by `pane:state`.

---@class bridge.Prompt
---@field kind "command"|"edit"|"trust"|"confirm"|"other"
---@field text string The dialog's text.
---@field command? string As shown: a newline may be a wrap, and parts may be hidden.
---@field path? string As shown, when the dialog is about one file.
---@field paths? string[] As shown, where one dialog can cover several files.
---@field whole boolean The screen proves that `command` or `path` is exact and complete.
---@field untitled? boolean Its title is out of sight, so `kind` is a guess.
---@field first_row integer The dialog's rows, which do not animate.
---@field last_row integer
---@field yes? string[] The keys that mean "yes, once" on this very screen, if any is safe.
---@field no? string[] The keys that refuse.

---@class bridge.Submit
---@field key string Submits the composer.
---@field queue_key? string Submits without disturbing work in flight.
---@field drops? boolean It may drop a message that is submitted as another turn begins. One that is then in neither its scrollback nor its stored conversation is pasted again.
---@field always_queue? boolean `queue_key` also submits plain text when the agent is idle, and is then the safer key.
---@field settle? fun(bytes: integer): number Seconds needed between a paste showing and the key.
---@field placeholder? string A Lua pattern for the marker of a collapsed paste.
---@field pieces? fun(header: string, text: string): string[] Splits `header .. text` into the pastes that reach the model as the user's own words.
---@field dialog_delay? number Seconds in which a new dialog ignores keys.

---@class bridge.File
---@field path string
---@field size integer

---@class bridge.Launch
---@field env table<string, string> The environment that the process started with.
---@field time number When it started, as a Unix time.

---@class bridge.Pane
local pane = {}

---The files at any depth under a folder on the pane's machine that changed since a Unix time. A
---file in place of the folder lists itself.
---@param folder string
---@param since number
---@return bridge.File[]
function pane:files(folder, since) end

---At most `limit` bytes of a file on the pane's machine. A missing file is empty.
---@param path string
---@param offset integer from 0
---@param limit integer
---@return string
function pane:read_file(path, offset, limit) end

---The rows of a read-only statement on an SQLite database on the pane's machine, by column name.
---A missing database has no rows.
---@param database string
---@param statement string
---@param ... string the values of ?1, ?2 and so on
---@return table[]
function pane:query(database, statement, ...) end

---How a process on the pane's machine started. Nil if it is gone or is another user's.
---@param pid integer
---@return bridge.Launch?
function pane:launch(pid) end
