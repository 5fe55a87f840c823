-- Decides whether a pane's shell is waiting for a command on an empty line.
local probe = require("lib.exec.probe")
local profiles = require("internal.agent.profiles")

local prompt = {}

---The pane option that holds the last prompt at which a command was run.
prompt.OPTION = "@bridge-prompt"

-- How long a shell may take to start, or to draw its prompt after a command.
local GRACE = 2

---@class bridge.ShellPrompt
---@field shell string
---@field mode "lines"|"editor"
---@field screen bridge.Screen
---@field signature string

---@param pane bridge.Pane
---@param reason string
---@param hint string
---@param screen bridge.Screen
local function refuse(pane, reason, hint, screen)
  local row = screen.lines[screen.cursor_y + 1]
  bridge.fail("refused", "pane " .. pane .. " " .. reason, {
    hint = hint,
    detail = row ~= "" and "| " .. row or nil,
  })
end

---@param screen bridge.Screen
---@return string
local function before_cursor(screen)
  local characters = {}
  for character in screen.lines[screen.cursor_y + 1]:gmatch("[^\128-\191][\128-\191]*") do
    if #characters == screen.cursor_x then break end
    characters[#characters + 1] = character
  end
  return (table.concat(characters):gsub("%s+$", ""))
end

---Says why a prompt that takes a line may not be one for a command. No terminal mode tells
---a continuation prompt from the first, nor `read` in a shell that reads both alike.
---@param pane bridge.Pane
---@param at bridge.ShellPrompt
---@return string?
local function doubt(pane, at)
  local screen = at.screen
  local text, above = before_cursor(screen), table.concat(screen.lines, "", 1, screen.cursor_y)
  if pane:state(screen) ~= "shell" or text:find("^%(.*search.*%)`") then
    return "it asks a question"
  end
  local known = at.signature == screen.options[prompt.OPTION] or above == "" and text ~= ""
  if known or at.mode == "lines" and above:find("%^R$") then return nil end

  local parser_state = at.shell == "zsh" and text:find("^[%l ]+>$") and screen.cursor_x > #text
  if at.shell ~= "fish" and (text == ">" or text == "∙" or text == "..." or parser_state) then
    return "it waits for the rest of a command"
  elseif text:find("%?$") or at.shell == "fish" and (text:find(":$") or text == "read>") then
    return "it asks a question"
  elseif at.mode == "lines" and not text:find("[$#%%\128-\255]$") then
    return "it is busy, asks a question or has a half-typed line"
  end
end

---@param pane bridge.Pane
---@param screen bridge.Screen
---@return bridge.ShellPrompt?
---@return string? why not
local function look(pane, screen)
  if screen.dead then bridge.fail("dead", "pane " .. pane .. " is dead: its program has exited") end
  local processes = pane:processes()
  local first = processes[1]
  if not first then return nil, "nothing is in the foreground" end
  if first.pid == 0 then return nil, "its processes cannot be seen from here" end
  local name = first.argv[1]:match("[^/]*$"):gsub("^%-", "")
  if profiles.name_of({ first }) ~= "shell" then return nil, "it runs " .. name end
  if not (" bash zsh fish sh dash "):find(" " .. name .. " ", 1, true) then
    return nil, "it runs " .. name .. ", and exec knows only bash, zsh, fish and sh"
  end
  local mode = pane:input_mode()
  if not mode then return nil, "its terminal cannot be opened, and may be another user's" end
  if #processes > 1 then
    -- A prompt may have helpers in the shell's own group, but so has `x=$(fzf)`.
    local picker = screen.alternate or before_cursor(screen):find("^>*$")
    if picker or mode ~= "editor" or pane:agent() ~= "shell" then return nil, name .. " is busy" end
  end
  if not (mode == "editor" or mode == "lines" and (name == "sh" or name == "dash")) then
    return nil, name .. " is busy, or asks a question"
  end
  local signature = screen.cursor_x .. ":" .. screen.lines[screen.cursor_y + 1]
  local at = { shell = name, mode = mode, screen = screen, signature = signature }
  local why = doubt(pane, at)
  return not why and at or nil, why
end

---Waits briefly for a prompt, and refuses a pane that shows none.
---@param pane bridge.Pane
---@return bridge.ShellPrompt
function prompt.find(pane)
  local deadline = bridge.now() + GRACE
  return pane:watch(function(screen)
    local at, why = look(pane, screen)
    local late = bridge.now() > deadline
    -- An editor takes the terminal before it draws, and few prompts are empty.
    if at and (late or screen.cursor_x > 0 or screen.options[prompt.OPTION] == at.signature) then
      return at
    end
    if why and (late or profiles.is_agent((pane:agent()))) then
      refuse(
        pane,
        "is not at a shell prompt: " .. why,
        "read it; if it is, clear its screen",
        screen
      )
    end
    return nil, why
  end, { what = "a shell prompt", every = 0.05, options = { prompt.OPTION } })
end

---Refuses a prompt at which something is typed.
---@param pane bridge.Pane
---@param at bridge.ShellPrompt
function prompt.check_empty(pane, at)
  local screen, verdict = at.screen, "empty"
  if at.mode == "editor" then
    verdict = probe.editor(pane, screen, at.shell ~= "zsh" and at.shell ~= "fish")
  elseif at.signature ~= screen.options[prompt.OPTION] then
    verdict = probe.terminal(pane, screen)
  end
  if verdict == "draft" then
    refuse(pane, "has a half-typed line", "it is left as it was; wait until it is gone", screen)
  elseif verdict == "silent" then
    refuse(pane, "is not at a shell prompt: it does not take typed text", "read it", screen)
  end
end

return prompt
