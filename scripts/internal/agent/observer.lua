-- Finds a pane's agent and its state. Only this module and those beside it call profiles.
local profiles, witnesses = require("internal.agent.profiles"), require("internal.agent.witnesses")

local observer = {}

local START_SECONDS = 20
local FAILED = "agents/%s.lua failed: %s"

---The program in a pane, and the profile that knows it.
---@class bridge.Agent
---@field pane bridge.Pane
---@field name string
---@field profile bridge.Profile
---@field problem? string What is wrong with the profile.
---@field process? bridge.Process The agent's own. A shell or another program has none.
---@field is_relay? boolean The program is one like ssh, behind which there may be an agent.
---@field pid integer That of the agent, or else of the first foreground process, or 0.

---What the observer adds for delivery and approval.
---@class bridge.Classified
---@field drawn? bridge.State The state by the screen alone.
---@field calls? bridge.Call[] The stored calls that the dialog could be about, the likeliest first.
---@field doubt? string Why a dialog with no such call cannot be judged.

---@class bridge.Observation
---@field source bridge.Agent

---@param pane bridge.Pane
---@return bridge.Agent
function observer.identify(pane)
  local processes = pane:processes()
  local name, process = profiles.name_of(processes)
  local profile, problem = profiles.get(name)
  local pid = (process or processes[1] or { pid = 0 }).pid
  return {
    pane = pane,
    name = name,
    profile = profile,
    problem = problem,
    process = process,
    pid = pid,
    is_relay = name == "generic" and require("internal.agent.relay").runs_in(processes) or nil,
  }
end

---The agent's records, if its profile can read them.
---@param agent bridge.Agent
---@return bridge.Conversation?
function observer.conversation(agent)
  if not agent.profile.records then return nil end
  return require("internal.agent.records.conversation").of(agent)
end

---Calls a function that reads records. If the files cannot be read, as when they are another
---user's, it returns nil and the reason.
---@param read function
---@param ... any
---@return any, any
function observer.consult(read, ...)
  local ok, first, second = pcall(read, ...)
  if ok then return first, second end
  if bridge.is(first, "system") then return nil, tostring(first) end
  error(first, 0)
end

---Why a dialog that shows no stored call cannot be judged. Nil if the profile's own `classify` says
---that its text is whole, and no call is stored that it could be hiding.
---@param seen bridge.Classified
---@param open bridge.Call[]
---@param has_records boolean
---@return string?
local function doubt_about(seen, open, has_records)
  local prompt = assert(seen.prompt)
  -- Only a stored call has the folder of a path.
  local vouched = prompt.kind == "other" or prompt.whole and not (has_records and prompt.path)
  if open[1] or seen.body or not vouched then
    return "the screen may not show all of it, and the agent has stored no such call"
  end
end

---Adds to a dialog's prompt the stored calls that it could be about.
---@param seen bridge.Classified
---@param screen bridge.Screen
---@param conversation bridge.Conversation?
local function add_calls(seen, screen, conversation)
  local prompt, body = assert(seen.prompt), seen.body
  local open = conversation and observer.consult(conversation.calls, conversation) or {}
  local lines = body or bridge.re.split(prompt.command or prompt.text, "\n")
  seen.calls = open[1] and require("internal.agent.calls").matching(lines, screen.width, open) or {}
  seen.doubt = not seen.calls[1] and doubt_about(seen, open, conversation ~= nil) or nil
  local call, permissions = seen.calls[1], 0
  for _, other in ipairs(seen.calls) do
    permissions = permissions + (other.kind ~= "question" and 1 or 0)
  end
  -- A question or a menu can begin with "Yes" too.
  if body and (not call or permissions < #seen.calls) then prompt.yes = nil end
  if body and not conversation then prompt.no = nil end
  if not call then return end
  prompt.kind = call.kind == "command" and "command" or call.kind == "edit" and "edit" or "other"
  prompt.whole = #seen.calls == 1 and not call.doubt
  prompt.command, prompt.path, prompt.paths = call.command, call.path, call.paths
  if call.kind == "tool" then
    prompt.tool, prompt.arguments = call.tool, call.arguments or bridge.json.object({})
  end
end

---What the screen of an agent that is not identified shows. This only ever keeps input away.
---@param screen bridge.Screen
---@return bridge.Classified?
local function hidden_agent(screen)
  if not table.concat(screen.lines):find("\226[\148-\150]") then return nil end -- They draw frames.
  local seen = require("internal.agent.screen.reader").read(screen)
  local busy = seen.state == "draft" or seen.state == "working"
  if not (seen.prompt or busy and seen.box.enclosed) then return nil end
  return {
    state = seen.state,
    rule = "an agent's screen",
    prompt = seen.prompt,
    composer = seen.composer,
    body = seen.body,
  }
end

---Whether an agent has run for too long to be still starting. Some settings make a running agent
---look as it does at start-up.
---@param agent bridge.Agent
---@return boolean
local function has_started(agent)
  local launch = agent.pid > 0 and agent.pane:launch(agent.pid)
  return launch and bridge.now() - launch.time > START_SECONDS or false
end

---@param agent bridge.Agent
---@param screen bridge.Screen
---@param said table<string, string?> gets what each witness says
---@return bridge.Classified
local function judge(agent, screen, said)
  local profile, conversation = agent.profile, observer.conversation(agent)
  ---@param current bridge.Screen
  ---@return bridge.Classified
  local function read(current)
    local seen = witnesses.screen(agent.name, profile, current)
    local box = seen.box
    if agent.name == "generic" then
      seen = not (seen.prompt and seen.prompt.kind == "confirm") and hidden_agent(current) or seen
    elseif agent.is_relay and not (seen.prompt or box and (box.enclosed or box.closed)) then
      -- A box with no frame could be the prompt of a shell.
      seen = { state = "unknown", rule = "the agent's input box has gone" }
    end
    local activity, reason
    if conversation then
      activity, reason = observer.consult(conversation.activity, conversation)
    end
    ---@type bridge.Claims
    local claims = {
      title = witnesses.title(profile, current),
      clue = witnesses.clue(profile, current, seen.box),
      records = activity and { state = activity, reason = reason or "its records" },
    }
    if claims.clue and claims.clue.state == "starting" and seen.box and has_started(agent) then
      claims.clue = nil
    end
    said.screen, said.records = seen.state .. " (" .. seen.rule .. ")", reason
    for witness, claim in pairs(claims) do
      said[witness] = claim.state .. " (" .. claim.reason .. ")"
    end
    local verdict = witnesses.weigh(current, seen, claims)
    verdict.drawn = seen.state
    if verdict.prompt and verdict.prompt.kind ~= "trust" and verdict.prompt.kind ~= "confirm" then
      add_calls(verdict, current, conversation)
    end
    return verdict
  end

  local seen = read(screen)
  if seen.box and not conversation and (seen.state == "idle" or seen.state == "draft") then
    seen, said.motion = require("internal.agent.motion")(agent.pane, screen, seen, read)
  end
  return seen
end

---The agent behind a relay, if the screen identifies one. Its process and records are out of reach.
---@param relay bridge.Agent
---@param screen bridge.Screen
---@param expected string?
---@return bridge.Agent?
local function behind(relay, screen, expected)
  local name = expected or require("internal.agent.relay").agent_on(screen)
  return name
    and { pane = relay.pane, name = name, profile = profiles.get(name), pid = 0, is_relay = true }
end

---Failures to reach the pane or its machine, which are no fault of a profile.
local NOT_THE_PROFILE = { "dead", "timeout", "unreachable", "no_server", "tmux" }

---The state of a pane. A profile that raises or returns nonsense makes it `unknown`.
---@param pane bridge.Pane
---@param screen? bridge.Screen
---@param expected? string the agent behind a relay that was just given a text, which may hide its signature
---@return bridge.Observation
function observer.observe(pane, screen, expected)
  screen = screen or pane:screen()
  local source = observer.identify(pane)
  local agent = source.is_relay and behind(source, screen, expected) or source
  local said, problem, seen =
    { process = source.name .. " (pid " .. source.pid .. ")" }, agent.problem, nil
  if screen.dead then
    seen = { state = "dead", rule = "the pane's program has exited" }
  elseif not problem then
    local ok, result = pcall(judge, agent, screen, said)
    if not ok and bridge.is(result, unpack(NOT_THE_PROFILE)) then error(result, 0) end
    seen = ok and result
    problem = not ok and FAILED:format(agent.name, tostring(result)) or nil
  end
  seen = (seen or { state = "unknown", rule = problem }) --[[@as bridge.Observation]]
  seen.agent, seen.profile, seen.source = agent.name, agent.profile, source
  seen.witnesses, seen.problem = said, problem
  return seen
end

---Tries a profile on a blank screen, and returns what is wrong with it.
---@param name string
---@return string?
function observer.try_profile(name)
  local profile, problem = profiles.get(name)
  if problem then return problem end
  local blank = bridge.screen(("\n"):rep(24))
  local ok, failure = pcall(function()
    witnesses.screen(name, profile, blank)
    witnesses.title(profile, blank)
    witnesses.clue(profile, blank)
  end)
  return not ok and FAILED:format(name, tostring(failure)) or nil
end

---Whether a later screen still shows the same dialog. It reads no records, so it is quick.
---@param seen bridge.Observation
---@param screen bridge.Screen
---@return boolean
function observer.shows_same_dialog(seen, screen)
  local was, now = assert(seen.prompt), witnesses.screen(seen.agent, seen.profile, screen).prompt
  if not now or now.text ~= was.text then return false end
  return not was.yes or table.concat(now.yes or {}) == table.concat(was.yes)
end

return observer
