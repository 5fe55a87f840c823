-- How an agent takes text: in which pastes, and with which key.
local input = {}

---What most agents show in place of a long paste.
local COLLAPSED_PASTE = "%[[Pp]aste[^%]]*%]"

---@param seen bridge.Observation
---@return bridge.Submit
local function submit_of(seen) return seen.profile.submit or {} end

---Puts a backslash before each @ that would make an agent read a file, by where those can stand.
---@type table<string, fun(text: string): string>
local ESCAPES = {
  words = function(text)
    local mention = [[(^|[\s\p{Z}\x{feff}。、？！])@([^\s\p{Z}])]]
    return (
      bridge.re.gsub(text, mention, function(before, after) return before .. "\\@" .. after end)
    )
  end,
  anywhere = function(text)
    return (
      text:gsub("()@", function(at)
        local is_text = text:sub(at - 1, at - 1) == "\\"
          or not text:find("^[^%s,;!?()%[%]{}'`]", at + 1)
        return is_text and "@" or "\\@"
      end)
    )
  end,
}

---A message's two parts as they are pasted, so that the agent takes all of it as text.
---@param seen bridge.Observation
---@param message bridge.Message
---@return string head
---@return string body
function input.literal(seen, message)
  local mentions = submit_of(seen).mentions or not seen.profile.classify and "words"
  local escape, head, body = message.head ~= "" and ESCAPES[mentions], message.head, message.body
  if escape and (head .. body):find("@", 1, true) then
    head, body = escape(head), escape(body)
  end
  -- The space keeps a last word such as @file or \ from meaning something.
  return head, body .. " "
end

---Whether the agent may drop a message, or put it back in its input box, until it has begun to answer.
---@param seen bridge.Observation
---@return boolean
function input.takes_back(seen)
  local profile = seen.profile
  return submit_of(seen).takes_back or not (profile.records or profile.classify)
end

---@param seen bridge.Observation
---@param head string
---@param body string
---@return string[]
function input.pastes(seen, head, body)
  local pieces = submit_of(seen).pieces
  -- Pasted apart, the id stays in sight when the agent collapses a long paste.
  return pieces and pieces(head, body) or { head, body }
end

---The Lua pattern for the marker of a collapsed paste.
---@param seen bridge.Observation
---@return string
function input.collapsed(seen) return submit_of(seen).placeholder or COLLAPSED_PASTE end

---The seconds that must pass between a paste showing and the key.
---@param seen bridge.Observation
---@param bytes integer
---@return number
function input.key_delay(seen, bytes)
  local settle = submit_of(seen).settle
  return settle and settle(bytes) or 0
end

---The seconds in which a new dialog ignores keys.
---@param seen bridge.Observation
---@return number
function input.dialog_delay(seen) return submit_of(seen).dialog_delay or 0 end

---The bytes after Escape with which terminals report keys that would otherwise look like Enter.
---tmux does not send these forms itself.
local LIKE_ENTER = { ["shift+Enter"] = "[13;2u", ["ctrl+Enter"] = "[13;5u", ["ctrl+j"] = "[106;5u" }
local PLAIN = { enter = "Enter", ["return"] = "Enter", tab = "Tab" }

---tmux's keys for a binding such as "ctrl+j", if it can be sent and harms nothing if it is wrong.
---@param binding string
---@return string[]?
local function keys_for(binding)
  local modifier, key = binding:lower():match("^%s*(%a+)[-+](%a+)%s*$")
  if not modifier then return PLAIN[binding:lower()] and { PLAIN[binding:lower()] } end
  local sequence = LIKE_ENTER[modifier .. "+" .. (PLAIN[key] or key)]
  if sequence then
    return { "Escape", sequence }
  elseif PLAIN[key] == "Enter" and (modifier == "alt" or modifier == "meta") then
    return { "M-Enter" }
  end
  return modifier == "ctrl" and key:find("^[abefgk-ln-y]$") and { "C-" .. key } or nil
end

---A person may change the bindings while the agent runs.
local BINDINGS_SECONDS = 2
---@type table<bridge.Pane, { time: number, bindings: table<string, string[]> }>
local known = {}

---The keys that do now what `usual` does by default.
---@param seen bridge.Observation
---@param usual string
---@return string[]?
local function bound(seen, usual)
  local agent, rebound = seen.source, submit_of(seen).rebound
  local conversation = rebound and require("internal.agent.observer").conversation(agent)
  if not (rebound and conversation) then return { usual } end
  if bridge.now() > (known[agent.pane] or { time = 0 }).time + BINDINGS_SECONDS then
    -- The agent too ignores settings that cannot be read.
    local ok, bindings = pcall(rebound, conversation:agent())
    known[agent.pane] = { time = bridge.now(), bindings = ok and bindings or {} }
  end
  local bindings = known[agent.pane].bindings[usual]
  for _, binding in ipairs(bindings or {}) do
    local keys = keys_for(binding)
    if keys then return keys end
  end
  return not bindings and { usual } or nil
end

---The keys that submit the input box now. While the agent works there are some only if a dialog
---that opens at that instant would ignore them.
---@param seen bridge.Observation
---@param raw? boolean the text may be a command, which needs the plain key
---@return string[]?
function input.keys(seen, raw)
  local submit = submit_of(seen)
  -- Work may have begun and not show yet.
  local queue = seen.state == "working" or submit.always_queue and not raw
  if queue then return submit.queue_key and bound(seen, submit.queue_key) end
  return bound(seen, submit.key or "Enter")
end

return input
