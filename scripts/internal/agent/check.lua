-- Finds the mistakes in a profile, and in what it returns. Each function returns the first mistake.
local check = {}

local PROFILE = {
  program = "string",
  matches = "function",
  placeholders = "strings",
  frameless = "strings",
  signature = "string",
  titles = { working = "strings", asking = "strings" },
  clue = "function",
  classify = "function",
  submit = {
    key = "string",
    queue_key = "string",
    always_queue = "boolean",
    rebound = "function",
    settle = "function",
    placeholder = "string",
    pieces = "function",
    dialog_delay = "number",
    mentions = "string",
    takes_back = "boolean",
    blocked = "string",
  },
  records = {
    list = "function!",
    reader = "function!",
    tools = "table",
    current = "function",
    loaded = "function",
    rows = "function",
    banner = "string",
    stores_every_ending = "boolean",
  },
  answer = "function",
  flags = "strings",
  daemon = "function",
  caller = "function",
  mcp_session_key = "string",
  tool_call = "string",
  setup = {
    skills = "string!",
    config = "strings!",
    servers = "string!",
    add = "strings!",
    remove = "strings",
  },
}
local CLASSIFIED = {
  state = "string!",
  rule = "string",
  composer = "string",
  prompt = {
    kind = "string!",
    text = "string!",
    first_row = "number!",
    last_row = "number!",
    command = "string",
    path = "string",
    paths = "strings",
    yes = "strings",
    no = "strings",
  },
}

---@param value any
---@param wanted string
---@return boolean
local function has_type(value, wanted)
  if wanted ~= "strings" then return type(value) == wanted end
  for _, item in ipairs(type(value) == "table" and value or { false }) do
    if type(item) ~= "string" then return false end
  end
  return true
end

---@param value table
---@param shape table the type of each field, with "!" if it is required
---@param prefix string
---@return string?
local function mismatch(value, shape, prefix)
  local fields = {}
  for field, spec in pairs(shape) do
    local given, name = value[field], prefix .. field
    local wanted = type(spec) == "table" and "table" or spec:match("%a+")
    fields[#fields + 1] = field
    if given == nil and spec == wanted .. "!" or given and not has_type(given, wanted) then
      local words = wanted == "strings" and "list of strings" or wanted
      return ("`%s` must be a %s, not %s"):format(name, words, type(given))
    end
    local inner = given and type(spec) == "table" and mismatch(given, spec, name .. ".")
    if inner then return inner end
  end
  for field in pairs(value) do
    local meant = not shape[field] and bridge.text.suggest(tostring(field), fields)
    if meant then return ("there is no field `%s%s`; %s"):format(prefix, field, meant) end
  end
end

---Calls what `submit` holds, since a failure during a delivery would leave text in the input box.
---@param submit bridge.Submit
---@return string?
local function try_submit(submit)
  if submit.settle and type(submit.settle(1)) ~= "number" then
    return "`submit.settle` must return a number"
  elseif submit.pieces and table.concat(submit.pieces("[header] ", "text")) ~= "[header] text" then
    return "the parts from `submit.pieces` must add up to the header and the text"
  elseif not (" words anywhere none "):find(" " .. (submit.mentions or "none") .. " ", 1, true) then
    return '`submit.mentions` must be "words", "anywhere" or "none"'
  end
  -- These raise if they are no patterns.
  local _ = string.find("[text]", submit.placeholder or "")
  bridge.re.match("", submit.blocked or "")
end

---@param profile any
---@param name string
---@return string?
function check.profile(profile, name)
  if type(profile) ~= "table" then return "it must return a table" end
  if profile.turn or profile.pending then
    return "`records` has replaced `turn` and `pending`; see CHANGELOG.md"
  elseif not (profile.program or profile.matches or name == "generic") then
    return "it needs `program` or `matches`"
  end
  local regular, problem = pcall(bridge.re.match, "", profile.signature or "")
  return mismatch(profile, PROFILE, "")
    or not regular and "`signature`: " .. tostring(problem)
    or select(2, pcall(try_submit, profile.submit or {}))
end

---@param state any
---@return string?
function check.state(state)
  for _, known in ipairs(require("internal.agent.states")) do
    if state == known then return nil end
  end
  return "there is no state '" .. tostring(state) .. "'"
end

---@param seen any what a `classify` returned
---@return string?
function check.classified(seen)
  if type(seen) ~= "table" then return "`classify` must return a table, not " .. type(seen) end
  return check.state(seen.state) or mismatch(seen, CLASSIFIED, "")
end

return check
