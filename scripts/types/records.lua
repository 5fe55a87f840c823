---@meta

-- # An agent's records

---A profile's `records`: where the agent stores its conversations, and how to read one. Answers,
---the calls that dialogs ask about, and token counts all come from it. `lib.stored` has helpers.
---@class bridge.Records
---@field list fun(agent: bridge.RecordsAgent, since: number): bridge.Source[] Every conversation that changed since a Unix time, whichever pane it belongs to, subagents' included.
---@field reader fun(emit: bridge.Emit, source: bridge.Source): fun(record: table) Makes the function that gets each record in order. Reading may begin at any record, and any field may be missing or damaged.
---@field tools? table<string, bridge.Tool|"question"|"waits"|fun(call: bridge.Call, agent: bridge.RecordsAgent): bridge.Tool> By name. A tool that is not here has the kind `tool`. One that `waits` for a subagent or a detached call is left out while that has a call open.
---@field current? fun(agent: bridge.RecordsAgent): bridge.Source? The conversation that the process itself names, by a note or an open file. It is called at every look at the pane. Without it, text on the screen decides.
---@field loaded? fun(agent: bridge.RecordsAgent): bridge.Source[] When `current` gives none: all that the pane could show, with their subagents', if that is known to be fewer than `list` gives.
---@field rows? fun(agent: bridge.RecordsAgent, source: bridge.Source, since: number?): fun(): table[] For a store that is no JSON Lines file. Each call of the result gives the new records, beginning a little before `since`, or before the end.
---@field banner? string A Lua pattern for the row that begins a conversation, if an earlier one may still show above it.
---@field stores_every_ending? boolean Without it, a turn also ends when the pane has rested for 2 seconds with nothing new stored.

---@class bridge.RecordsAgent
---@field pane bridge.Pane
---@field name string The profile's.
---@field process bridge.Process
---@field env table<string, string> The environment that the process started with.
---@field started number When it started, as a Unix time.
---@field cache table The profile's own, kept for as long as the process runs.

---One stored conversation.
---@class bridge.Source
---@field id string The agent's own id for it.
---@field path? string Its file or database. `current` and `loaded` may not know one yet.
---@field cwd? string
---@field parent? string For a subagent: the id of the conversation that started it.
---@field started? number When the process that runs it started, if that is not the pane's.
---@field running? boolean Whether a response or its calls are unfinished, if the store tells that cheaply.
---@field note? bridge.Note From `current`.

---What a running agent says about itself.
---@class bridge.Note
---@field activity? "working"|"asking"|"idle"
---@field reason string
---@field time number Since when.

---@alias bridge.Emit fun(type: "message"|"queued"|"text"|"call"|"result"|"usage"|"turn_end", event: bridge.RecordEvent)

---A `message` from the user begins a turn, or joins the one that runs. A `queued` one is stored but
---not yet taken up, and is emitted again when it is. `text` is the model's.
---@class bridge.RecordEvent
---@field type? string Set by `emit`.
---@field time? number A Unix time. The default is the record's `timestamp`, in ISO form and UTC.
---@field text? string Of a message, a text or a result. Of a `turn_end`: the error, or the answer if that is not the last response's text.
---@field response? string Of a text or usage: the id of the model's response. Its texts are joined, and its usage counts once.
---@field id? string Of a call and its result. A call with the id of an open one replaces it.
---@field tool? string Of a call.
---@field arguments? table Of a call.
---@field cwd? string Of a call.
---@field detached? boolean The call goes on after its turn has ended.
---@field usage? bridge.Usage
---@field model? string Of usage.
---@field status? "done"|"interrupted"|"error"|"limited" Of a `turn_end`.
---@field blocked? boolean Of a `turn_end` with the status `error`: a hook kept the message from the model, and `text` is its reason.
---@field after_rest? number The turn may yet go on. It ends with the next message, or once the pane has rested for this many seconds.

---Tokens, as the agent recorded them.
---@class bridge.Usage
---@field input? integer All that the model read, cached or not.
---@field output? integer All that it wrote, reasoning included.
---@field cached? integer The part of `input` that came from a cache.
---@field context? integer The size of the conversation after the response.

---What a tool does. A call that lacks the named argument has the kind `other`.
---@class bridge.Tool
---@field command? string The name of the argument that holds a shell command.
---@field cwd? string The one that may hold its folder.
---@field path? string The one that holds the file to change.
---@field patch? string The one that holds a patch in the format of `apply_patch`.
---@field paths? string[] The files that change, as `stored.edit` and `stored.patch` give them.
---@field calls? bridge.Call[] For a script: the `tool` and `arguments` of each call in it.
---@field kind? string `tool`, for a call that is neither a command nor an edit.
---@field doubt? string Why the call cannot be read.

---@class bridge.Call
---@field id? string Tells it from every other call.
---@field kind? "command"|"edit"|"tool"|"question"|"other" A `question` asks the person something and is no permission. `other` may be a command or an edit, but cannot be read.
---@field tool? string The agent's own name for the tool.
---@field arguments? table
---@field command? string
---@field path? string Absolute. Absent when the call changes several files.
---@field paths? string[] Every file that an edit changes.
---@field cwd? string Where it runs, which dialogs do not show.
---@field doubt? string Why its kind is `other`.

---@class bridge.Turn
---@field status "working"|"done"|"interrupted"|"error"|"limited"
---@field text? string The whole final answer as written, or the error.
---@field blocked? boolean

---@class bridge.Pane
local pane = {}

---The paths that a process on the pane's machine has open. None if it is gone or is another user's.
---@param pid integer
---@return string[]
function pane:open_files(pid) end
