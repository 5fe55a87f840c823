-- Decides, without typing, whether a pane's shell seems to wait for a command on an empty line.
local line = require("internal.exec.cursor_line")
local option = require("internal.options")
local prompt_text = require("internal.exec.prompt_text")
local profiles = require("internal.agent.profiles")

local prompt = {}

local OPTIONS = { option.exec, unpack(prompt_text.OPTIONS) }

-- How long a shell may take to start, or to draw its prompt after a command.
local PROMPT_SECONDS = 2
-- How long to wait before refusing a half-typed line, which may be a half-drawn prompt.
local DRAFT_SECONDS = 0.3

---@class bridge.ShellPrompt
---@field shell string
---@field mode "lines"|"editor"
---@field screen bridge.Screen
---@field text string the cursor's row, up to the cursor
---@field signature string the cursor's column and row text, to compare prompts by

---@param pane bridge.Pane
---@param why string
---@param screen bridge.Screen
function prompt.refuse(pane, why, screen)
  local row, draft = screen.lines[screen.cursor_y + 1], why == prompt_text.DRAFT
  local reason = draft and "has a half-typed line" or "is not at a shell prompt: " .. why
  bridge.fail("refused", "pane " .. pane .. " " .. reason, {
    hint = prompt_text.HINTS[why] or "read the pane",
    detail = row ~= "" and "| " .. row or nil,
  })
end

---Whether the cursor touches text that no prompt would put there.
---@param at bridge.ShellPrompt
---@return boolean
local function shows_draft(at)
  local before, after = line.split(at.screen)
  local right_prompt = after:find("^        ") or after:find("^  ") and not after:find("   $")
  if after:find("%S") and not right_prompt then return true end
  local known = at.signature == at.screen.options[option.prompt]
  return not known
    and (before:find("[$#%%>\128-\255] .*%w$") or before:find("[$#%%>] .* %p$")) ~= nil
end

---@param pane bridge.Pane
---@param screen bridge.Screen
---@return bridge.ShellPrompt?
---@return string? why not
local function read_prompt(pane, screen)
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
  local text = line.split(screen)
  if #processes > 1 then
    -- A prompt may run helpers in the shell's process group, but so does `x=$(fzf)`.
    local picker = screen.alternate or text:find("^>* *$")
    if picker or mode ~= "editor" or pane:agent() ~= "shell" then return nil, name .. " is busy" end
  end
  if not (mode == "editor" or mode == "lines" and (name == "sh" or name == "dash")) then
    return nil, name .. " is busy, or asks a question"
  end
  if pane:state(screen) ~= "shell" then return nil, "it asks a question" end
  local signature = screen.cursor_x .. ":" .. screen.lines[screen.cursor_y + 1]
  local at = { shell = name, mode = mode, screen = screen, text = text, signature = signature }
  local why = shows_draft(at) and prompt_text.DRAFT or prompt_text.problem(at)
  return not why and at or nil, why
end

---A pane option names the folder of the latest exec. The pane's lock cannot serve for this: it is
---released once a command starts, so that others can give the command input or interrupt it.
---@param pane bridge.Pane
---@param screen bridge.Screen
---@return boolean
local function another_is_running(pane, screen)
  local folder = screen.options[option.exec]
  local pid = folder and tonumber(folder:match("(%d+)%-%w+$"))
  if not (folder and pid) then return false end
  return pane:read_file(folder .. "/run", 0, 1) ~= "" and pane:launch(pid) ~= nil
end

---Waits briefly for a prompt, and refuses a pane that shows none.
---@param pane bridge.Pane
---@return bridge.ShellPrompt? at nil while another exec runs there
function prompt.find(pane)
  local start, draft_since = bridge.now(), nil
  local found = pane:watch(function(screen)
    if another_is_running(pane, screen) then return true end
    local at, why = read_prompt(pane, screen)
    local now = bridge.now()
    draft_since = why == prompt_text.DRAFT and (draft_since or now) or nil
    local late = now > start + PROMPT_SECONDS or now > (draft_since or now) + DRAFT_SECONDS
    -- A line editor sets the terminal's mode before it draws, and few prompts are empty.
    local drawn = at and (screen.cursor_x > 0 or at.mode == "lines")
    if at and (late or drawn or screen.options[option.prompt] == at.signature) then return at end
    if why and (late or profiles.is_agent((pane:agent()))) then prompt.refuse(pane, why, screen) end
    return nil, why
  end, { what = "a shell prompt", every = 0.05, options = OPTIONS })
  return found ~= true and found or nil
end

return prompt
