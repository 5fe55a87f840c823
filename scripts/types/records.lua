---@meta

-- # Conversation records

---A profile's `records` says where the agent stores its conversations and how to read them. Answers,
---token counts and the tool calls behind dialogs all come from there.
---@class bridge.Records
---@field list fun(agent: bridge.RecordsAgent, since: number): bridge.Source[] Returns every conversation that changed since a Unix time, including those of other panes and of subagents.
---@field reader fun(emit: bridge.Emit, source: bridge.Source): fun(record: table) Returns a function that is called with each record in order, and reports events through `emit`. Reading may start at any record, and any field may be missing or damaged.
---@field tools? table<string, bridge.Tool|"question"|"waits"|fun(call: bridge.Call, agent: bridge.RecordsAgent): bridge.Tool> Describes each tool, by name. An unlisted tool has the kind `tool`. Use `"waits"` for one that waits for a subagent or a detached call: it is ignored while that has an unfinished call.
---@field current? fun(agent: bridge.RecordsAgent): bridge.Source? Returns the conversation that the process is using, as shown by a status file or an open file. It is called each time the pane is checked. Without it, text on the screen decides.
---@field loaded? fun(agent: bridge.RecordsAgent): bridge.Source[] Used when `current` gives nothing. Returns every conversation that the pane could be showing, including subagents'. Define it if that can be fewer than `list` gives.
---@field rows? fun(agent: bridge.RecordsAgent, source: bridge.Source, since: number?): fun(): table[] For a conversation that is not a JSON Lines file. Returns a function that gives the new records on each call. It starts a little before `since`, or a little before the end if `since` is nil.
---@field banner? string A Lua pattern for the screen row that starts a conversation. Needed if an earlier conversation may still show above it.
---@field stores_every_ending? boolean True if the agent records the end of every turn. Otherwise a turn also ends when the pane has been idle for 2 seconds with no new record.

---The running agent, as these functions see it.
---@class bridge.RecordsAgent
---@field pane bridge.Pane
---@field name string The profile's name.
---@field process bridge.Process
---@field env table<string, string> The environment that the process started with.
---@field started number When the process started, as a Unix time.
---@field cache table For the profile's own use. It is kept while the process runs.

---One stored conversation.
---@class bridge.Source
---@field id string The agent's id for the conversation.
---@field path? string Its file or database. `current` and `loaded` may leave it out if it is not known yet.
---@field cwd? string Its working folder.
---@field parent? string For a subagent: the id of the conversation that started it.
---@field started? number When the process that runs the conversation started, if that is not the pane's process.
---@field running? boolean True if a response or its tool calls are unfinished. Set it only if that is cheap to find out.
---@field note? bridge.Note Set by `current`.

---The status that a running agent reports about itself.
---@class bridge.Note
---@field activity? "working"|"asking"|"idle"
---@field reason string The evidence, in a few words, for `status --explain`.
---@field time number When the activity began, as a Unix time.

---Reports one event. A `message` from the user starts a turn, or joins the running one. `queued` is a
---message that is stored but not yet started: emit it again as `message` when it starts. `text` is
---the model's output.
---@alias bridge.Emit fun(type: "message"|"queued"|"text"|"call"|"result"|"usage"|"turn_end", event: bridge.RecordEvent)

---@class bridge.RecordEvent
---@field type? string Set by `emit`.
---@field time? number A Unix time. Default: the record's `timestamp`, which must be ISO 8601 in UTC.
---@field text? string The content of a `message`, `text` or `result`. For `turn_end`: the error, or the answer if it differs from the text of the last response.
---@field response? string For `text` and `usage`: the id of the model's response. Texts with the same id are joined, and their usage counts once.
---@field id? string For `call` and `result`: the call's id. A call replaces an unfinished one with the same id.
---@field tool? string For `call`: the tool's name.
---@field arguments? table For `call`: its arguments.
---@field cwd? string For `call`: its working folder.
---@field detached? boolean For `call`: true if it keeps running after its turn ends.
---@field usage? bridge.Usage For `usage`: the token counts.
---@field model? string For `usage`: the model's name.
---@field status? "done"|"interrupted"|"error"|"limited" For `turn_end`: how the turn ended.
---@field blocked? boolean For `turn_end` with the status `error`: true if a hook blocked the message. `text` is then the hook's reason.
---@field after_rest? number For a `turn_end` that may not be final. The turn then ends at the next message, or when the pane has been idle for this many seconds.

---Token counts, as the agent recorded them.
---@class bridge.Usage
---@field input? integer All tokens that the model read, cached or not.
---@field output? integer All tokens that it wrote, including reasoning.
---@field cached? integer The part of `input` that came from a cache.
---@field context? integer The size of the conversation after the response.

---Says what a tool does. If a call lacks the argument named here, its kind is `other`.
---@class bridge.Tool
---@field command? string The name of the argument that holds a shell command.
---@field cwd? string The name of the optional argument that holds the command's folder.
---@field path? string The name of the argument that holds the file to change.
---@field patch? string The name of the argument that holds a patch in the `apply_patch` format.
---@field paths? string[] The files that change, as `edit` and `patch` in `lib.stored` return them.
---@field calls? bridge.Call[] For a script: the `tool` and `arguments` of each call in it.
---@field kind? string `tool` for a call that is neither a command nor an edit.
---@field doubt? string Why the call cannot be read.

---One tool call.
---@class bridge.Call
---@field id? string Unique among all calls.
---@field kind? "command"|"edit"|"tool"|"question"|"other" A `question` asks the user something, and is not a permission request. `other` cannot be read, and may be a command or an edit.
---@field tool? string The agent's name for the tool.
---@field arguments? table
---@field command? string
---@field path? string The file to change, as an absolute path. Nil if the call changes several files.
---@field paths? string[] Every file that the edit changes.
---@field cwd? string The folder in which the call runs. Dialogs do not show it.
---@field elsewhere? boolean The screen shows another conversation than the one with this call.
---@field doubt? string Why the kind is `other`.

---One turn: the agent's work from a message to its answer.
---@class bridge.Turn
---@field status "working"|"done"|"interrupted"|"error"|"limited"
---@field text? string The whole final answer as it was written, or the error.
---@field blocked? boolean True if a hook blocked the message.
