---@meta

-- # Agent profiles

---What one file in agents/ returns: what is particular to one program. It needs only `program`.
---@class bridge.Profile
---@field program? string The name of its binary or script. A packager's additions, as in `.NAME-unwrapped` or `NAME-x86_64-linux`, are ignored.
---@field matches? fun(process: bridge.Process): boolean Recognises it where `program` does not.
---@field placeholders? string[] Lua patterns for the text of an empty input box, for themes in which that is not faint.
---@field frameless? string[] For a mode whose input box has no sign and no frame: Lua patterns for the footer row that shows only below that box.
---@field signature? string Identifies it behind ssh or docker: a regular expression for the rows from just above its input box to the end of the screen, whatever is typed there.
---@field titles? { working?: string[], asking?: string[] } Lua patterns for the pane titles that it sets in these states.
---@field clue? fun(screen: bridge.Screen, box: bridge.Box?): bridge.State?, string? A state that the shared screen reader cannot see, and why. It is never `idle`, and an open dialog outranks it.
---@field classify? fun(screen: bridge.Screen): bridge.Classified Replaces the shared screen reader. A pure function of one screen.
---@field submit? bridge.Submit
---@field flags? string[] What `spawn` and `up` add to the command that starts the agent.
---@field records? bridge.Records How to read the conversations that it stores.
---@field daemon? fun(process: bridge.Process): boolean Is this a process that runs the commands of several panes? Its first word must hold the profile's name.
---@field caller? fun(panes: bridge.Pane[]): bridge.Pane? Beneath that daemon: which of this agent's panes is calling, if that is certain.
---@field mcp_session_key? string For an agent whose sessions share one MCP server: the key in a call's `_meta` that holds the session id.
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

---What a screen shows.
---@class bridge.Classified
---@field state bridge.State
---@field rule string The rule that decided, in a few words.
---@field composer? string The input box's visible rows: "" when it is empty, nil when there is none. A working agent may have a draft.
---@field prompt? bridge.Prompt The dialog, when `asking`, and for start-up dialogs.

---What all witnesses say about a pane.
---@class bridge.Observation: bridge.Classified
---@field agent string The name of its profile.
---@field profile bridge.Profile
---@field witnesses table<string, string> What each said: `process`, `screen`, `clue`, `title`, `records` and `motion`.
---@field problem? string What is wrong with the profile, if that makes the state `unknown`.

---The input box, as the shared screen reader found it.
---@class bridge.Box
---@field first integer Its rows, from 1, without any rules around them.
---@field last integer
---@field text? string What is typed in it.
---@field hint? string The placeholder or hint that follows the caret.
---@field sign? bridge.ScreenWord Its prompt sign.
---@field is_faint? fun(word: bridge.ScreenWord): boolean Whether a word is dim, or weaker in colour than the text near the box.

---@class bridge.Prompt
---@field kind "command"|"edit"|"trust"|"confirm"|"other"
---@field text string The dialog's text.
---@field command? string From the stored call that the dialog shows, or else as `classify` gave it.
---@field path? string When the dialog is about one file.
---@field paths? string[] Every file of an edit.
---@field tool? string For another tool, such as an MCP server's: the agent's name for it.
---@field arguments? table That tool's arguments.
---@field whole boolean The command, files or tool are exact and complete.
---@field first_row integer The dialog's rows, which do not animate.
---@field last_row integer
---@field yes? string[] The keys that mean "yes, once" on this very screen, if any is safe.
---@field no? string[] The keys that refuse.

---@class bridge.Submit
---@field key? string Submits the input box. The default is Enter.
---@field queue_key? string Submits without disturbing work in flight. Give one only if the agent's dialogs ignore it. Without one, a message waits until the agent is idle.
---@field always_queue? boolean `queue_key` also submits plain text when the agent is idle, and is then the safer key.
---@field rebound? fun(agent: bridge.RecordsAgent): table<string, string[]> For each of those keys that the person's settings have replaced, its bindings now, such as `{ Enter = { "ctrl+j" } }`. It needs `records`.
---@field settle? fun(bytes: integer): number Seconds needed between a paste showing and the key.
---@field placeholder? string A Lua pattern for the marker of a collapsed paste, if that is not like `[Pasted …]`.
---@field pieces? fun(header: string, text: string): string[] Splits `header .. text` into the pastes that reach the model as the user's own words.
---@field mentions? "words"|"anywhere"|"none" Where `@path` makes it read a file, so that a message needs a backslash before the `@`. The default is `words`, at the start of one, or `none` with `classify`.
---@field takes_back? boolean If it is interrupted before it answers, it drops the message or puts it back in the input box.
---@field blocked? string A regular expression for its notice that a hook has blocked a message. It captures the reason.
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
