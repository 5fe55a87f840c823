---@meta

-- # Agent profiles

---The table that a file in `agents/` returns. It describes one agent, and needs only `program` or
---`matches`. See [Adding an agent](agents.md#adding-an-agent).
---@class bridge.Profile
---@field program? string The name of the agent's binary or script. Additions by packagers, as in `.NAME-unwrapped` or `NAME-x86_64-linux`, are ignored.
---@field matches? fun(process: bridge.Process): boolean Returns true if the process is this agent. Use it when `program` is not enough.
---@field placeholders? string[] Lua patterns for the text shown in an empty input box. Needed for themes that do not draw that text faint.
---@field frameless? string[] For an input box with no prompt sign and no frame: Lua patterns for a footer row that appears only below that box.
---@field signature? string A regular expression that identifies the agent behind ssh or docker. It is matched against the rows from just above the input box to the bottom of the screen, and must match whatever is typed there.
---@field titles? { working?: string[], asking?: string[] } Lua patterns for the pane titles that the agent sets in these states.
---@field clue? fun(screen: bridge.Screen, box: bridge.Box?): bridge.State?, string? Returns a state that the shared screen reader cannot see, and the reason. It must not return `idle`, and an open dialog overrides it.
---@field classify? fun(screen: bridge.Screen): bridge.Classified Replaces the shared screen reader. Its result must depend on that one screen alone.
---@field submit? bridge.Submit How the agent takes a message.
---@field flags? string[] Flags that `spawn` and `up` add to the command that starts the agent.
---@field records? bridge.Records How to read the agent's stored conversations.
---@field daemon? fun(process: bridge.Process): boolean Returns true for the agent's daemon: a process that runs commands for several panes. Its `argv[1]` must contain the profile's name.
---@field caller? fun(panes: bridge.Pane[]): bridge.Pane? Used when that daemon runs tmux-bridge. Returns the calling pane, or nil if that is not certain.
---@field mcp_session_key? string For an agent whose sessions share one MCP server: the key in a call's `_meta` that holds the session id.
---@field tool_call? string Used when the agent's daemon runs the MCP server. A Lua pattern for the screen row that shows a running MCP call. It must capture the tool's name.
---@field answer? fun(scrollback: string, id: string): string? For an agent that stores no conversation. Returns the answer to the message with this `id`, or nil if part of it may be missing from the scrollback.
---@field setup? bridge.Setup

---Tells `tmux-bridge setup` how to configure the agent. A path may start with `${NAME:-~/default}`.
---@class bridge.Setup
---@field skills string The folder that holds the user's skills.
---@field config string[] The JSON or TOML files that may hold the MCP entry.
---@field servers string The top-level key under which those files list MCP servers.
---@field add string[] The agent's command that adds the entry. The server's command line is appended.
---@field remove? string[] The agent's command that removes the entry. Without it, `setup` edits the JSON file itself.

---The state of a pane, judged from its screen alone.
---@class bridge.Classified
---@field state bridge.State
---@field rule string Why the pane has that state, in a few words.
---@field composer? string The visible text in the input box: `""` if the box is empty, nil if there is no box. A working agent may have a draft too.
---@field prompt? bridge.Prompt The open dialog, in the state `asking` and for a start-up dialog.

---The state of a pane, judged from [all the evidence](agents.md#how-the-state-is-found).
---@class bridge.Observation: bridge.Classified
---@field agent string The name of the profile.
---@field profile bridge.Profile
---@field witnesses table<string, string> What each source of evidence showed: `process`, `screen`, `clue`, `title`, `records` and `motion`.
---@field problem? string The fault in the profile, if that is why the state is `unknown`.

---The input box, as the shared screen reader found it.
---@class bridge.Box
---@field first integer Its first row, counted from 1. Border lines are not included.
---@field last integer Its last row.
---@field text? string The text that is typed in it.
---@field hint? string The placeholder or hint after the cursor.
---@field sign? bridge.ScreenWord Its prompt sign, such as `>`.
---@field is_faint? fun(word: bridge.ScreenWord): boolean Returns true if a word is dim, or has a weaker colour than the text near the box.

---A dialog on the screen.
---@class bridge.Prompt
---@field kind "command"|"edit"|"trust"|"confirm"|"other"
---@field text string The dialog's text.
---@field command? string The command that it asks about, from the stored tool call or else from `classify`.
---@field path? string The file, if the dialog is about exactly one.
---@field paths? string[] Every file that the edit changes.
---@field tool? string The agent's name for the tool, if it is neither a command nor an edit. An MCP tool is an example.
---@field arguments? table That tool's arguments.
---@field whole boolean True if the command, files or tool are exact and complete.
---@field first_row integer The dialog's first row. The range must leave out rows that animate.
---@field last_row integer
---@field yes? string[] The keys that mean "yes, once" on this screen. Nil if no key is safe.
---@field no? string[] The keys that mean no.

---@class bridge.Submit
---@field key? string The key that submits the input box. Default: Enter.
---@field queue_key? string The key that queues a message while the agent works. Set it only if the agent's dialogs ignore that key. Without it, a message waits until the agent is idle.
---@field always_queue? boolean True if `queue_key` also submits plain text when the agent is idle. It is then used in place of `key`, because it is safer.
---@field rebound? fun(agent: bridge.RecordsAgent): table<string, string[]> Returns the current bindings for each of those keys that the user has rebound, such as `{ Enter = { "ctrl+j" } }`. Needs `records`.
---@field settle? fun(bytes: integer): number Returns the seconds to wait between seeing a paste of this size and pressing the key.
---@field placeholder? string A Lua pattern for what the agent shows in place of a long paste. The default matches `[Pasted …]`.
---@field pieces? fun(header: string, text: string): string[] Splits `header .. text` into several pastes, so that the model gets them as the user's own words.
---@field mentions? "words"|"anywhere"|"none" Where `@path` makes the agent read a file. There, each `@` in a message gets a backslash. Default: `words` (at the start of a word), or `none` if the profile has `classify`.
---@field takes_back? boolean True if the agent drops a message, or returns it to the input box, when it is interrupted before it answers.
---@field blocked? string A regular expression for the agent's notice that a hook blocked a message. It must capture the reason.
---@field dialog_delay? number How many seconds a new dialog ignores keys.

-- # Files on a pane's machine
-- These methods work on the machine that runs the pane, so they also work over ssh.

---@class bridge.Pane
local pane = {}

---Lists the files under a folder, at any depth, that changed since a Unix time.
---@param folder string A file may be given in place of a folder.
---@param since number
---@return bridge.File[] # The changed files.
function pane:files(folder, since) end

---@class bridge.File
---@field path string
---@field size integer In bytes.

---@param path string
---@param offset integer The first byte to read, counted from 0.
---@param limit integer
---@return string # At most `limit` bytes of the file, or `""` if it does not exist.
function pane:read_file(path, offset, limit) end

---Runs a read-only statement on an SQLite database.
---@param database string
---@param statement string
---@param ... string The values of `?1`, `?2` and so on.
---@return table[] # The rows, each keyed by column name. Empty if the database does not exist.
function pane:query(database, statement, ...) end

---@param pid integer
---@return bridge.Launch? # How the process started, or nil if it has exited or is another user's.
function pane:launch(pid) end

---@class bridge.Launch
---@field env table<string, string> The environment that the process started with.
---@field time number When it started, as a Unix time.

---@param pid integer
---@return string[] # The paths that the process has open. Empty if it has exited or is another user's.
function pane:open_files(pid) end

---Follows the symbolic links among the folders of an absolute path. The path need not exist.
---@param path string
---@return string? # The real path. Nil if the path has `..`, goes through a broken link, is a link to a file, or has a hard link.
function pane:real_path(path) end

---Follows every symbolic link in some absolute paths. The paths need not exist.
---@param paths string[]
---@return table<string, string> # Each path's target. A path that cannot be followed, such as a loop of links, is left out.
function pane:follow_links(paths) end

---Expands a shell pattern, starting from a folder.
---@param folder string
---@param pattern string
---@param options? { links?: string } With `links`, it searches below the matches, at any depth, for symbolic links whose names match that pattern.
---@return string[] # The paths that match.
function pane:glob(folder, pattern, options) end
