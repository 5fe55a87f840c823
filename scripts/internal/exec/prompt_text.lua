-- Decides from its text whether a prompt is the shell's main one (PS1).
-- The terminal's mode is the same at a continuation prompt (PS2), in `read -e` and in `vared`.
local option = require("internal.options")
local line = require("internal.exec.cursor_line")

local prompt_text = {}

-- Pane options: the last prompt at which a command ran, and how the shell's PS1 and PS2 end.
local PS1, PS2 = option.prompt_end, option.prompt2_end
prompt_text.OPTIONS = { option.prompt, PS1, PS2 }

prompt_text.DRAFT = "it has a half-typed line"
local QUESTION, CONTINUATION = "it asks a question", "it waits for the rest of a command"
local UNKNOWN = "its prompt is not recognised"
local SET_END = "read the pane; if that is its prompt, set the option " .. PS1 .. " to how it ends"
prompt_text.HINTS = {
  [prompt_text.DRAFT] = "the line was not touched; wait until it is submitted or cleared",
  [QUESTION] = SET_END,
  [CONTINUATION] = "read the pane; if that is its usual prompt, clear its screen",
  [UNKNOWN] = SET_END .. ", or clear its screen",
}

-- The UTF-8 ranges are the arrows and shapes from U+2180 to U+2BFF, icon fonts and emoji.
local SIGNS = { "[$#%%]", "\226[\134-\175].", "[\238\239]..", "\240\159..", "λ", "»", "›" }

---@param text string
---@return string
local function trim(text) return (text:gsub(" +$", "")) end

---@param text string
---@return boolean
local function ends_in_sign(text)
  for _, sign in ipairs(SIGNS) do
    if text:find(sign .. "$") then return true end
  end
  return text:find("[@~/].*>$") ~= nil
end

---What follows a prompt in a row, if it has one.
---@param row string
---@return string?
local function command_in(row)
  local command = row:gsub("❯", "$"):gsub("➜", "$"):match("[$#%%>] +(%S.*)")
  return command and (command:gsub("   .*", "")) -- The rest is a right prompt.
end

---@param command string
---@return boolean
local function is_unfinished(command)
  if command:find("%^C$") then return false end
  local bare = " "
    .. command:gsub("\\.", ""):gsub('%b""', ""):gsub("%b''", ""):gsub(";", " ")
    .. " "
  for opens, closes in pairs({ ["if"] = "fi", ["for"] = "done", ["while"] = "done", case = "esac" }) do
    if bare:find("^ " .. opens .. " ") and not bare:find(" " .. closes .. " ") then return true end
  end
  bare = bare:gsub("%b()", ""):gsub("%b{}", ""):gsub("<<<", "")
  return (bare:find("[\\'\"({]") or bare:find("| $") or bare:find("&& $") or bare:find("<<")) ~= nil
end

---@param command string
---@param shell string
---@return boolean
local function edits_a_variable(command, shell)
  local pattern = ({ zsh = "vared ", fish = "read " })[shell] or "read .*%-%a*e"
  return (" " .. command):find("[ ;]" .. pattern) ~= nil
end

---The commands that may have led to this prompt: the one on the row above, and the one above all
---the rows that have this same prompt.
---@param screen bridge.Screen
---@param text string
---@return string nearest
---@return string first
local function commands_above(screen, text)
  local lines, row = screen.lines, screen.cursor_y
  -- Without a line editor, pasted lines are echoed first and their prompts follow on one row.
  local nearest = command_in(lines[row] or "") or command_in(text) and lines[row]
  while text ~= "" and lines[row] and line.after(lines[row], text) do
    row = row - 1
  end
  return nearest or "", command_in(lines[row] or "") or ""
end

---@param text string
---@param ending string?
---@return boolean
local function has_ending(text, ending)
  ending = ending and trim(ending)
  return ending ~= nil and line.ends_with(text, ending) and (ending ~= "" or text == "")
end

---@param text string
---@param value string?
---@return boolean
local function equals(text, value) return value ~= nil and text == trim(value) end

---@param at bridge.ShellPrompt
---@param text string
---@return boolean
local function is_usual_continuation(at, text)
  local parser_state = at.shell == "zsh" and text:find("^[%l ]+>$") ~= nil
  return at.shell ~= "fish" and (text == ">" or text == "∙" or text == "..." or parser_state)
end

---Why the text before the cursor may be more than the main prompt, or another prompt. Nil if not.
---@param at bridge.ShellPrompt
---@return string?
function prompt_text.problem(at)
  local screen, text = at.screen, trim(at.text)
  local options, above = screen.options, table.concat(screen.lines, "", 1, screen.cursor_y)
  if at.mode == "lines" and above:find("%^R$") then
    return text ~= "" and prompt_text.DRAFT or nil
  end
  if text:find("^%(.*search.*%)`") or text == "read>" then return QUESTION end

  local nearest, first = commands_above(screen, text)
  local repeats = text ~= "" and line.after(screen.lines[screen.cursor_y] or "", text)
  if edits_a_variable(nearest, at.shell) and not repeats then return QUESTION end

  local same = at.signature == options[option.prompt] or equals(text, options[PS1])
  local known = same or has_ending(text == "" and text or trim((line.around(screen))), options[PS1])
  local usual_continuation = is_usual_continuation(at, text)
  local like_ps2 = equals(text, options[PS2])
    or options[PS2] ~= options[PS1] and has_ending(text, options[PS2])
  local suspect = not known or usual_continuation or like_ps2
  if suspect and (is_unfinished(nearest) or is_unfinished(first)) then return CONTINUATION end
  if same then return nil end
  if equals(text, options[PS2]) then return CONTINUATION end
  if above == "" and text ~= "" and not (text:find("[:?]$") or command_in(text)) then return nil end
  if usual_continuation then return CONTINUATION end
  if known or ends_in_sign(text) or text:find("^➜ ") or text:find("^λ ") then return nil end
  if command_in(text) then return prompt_text.DRAFT end
  return text:find("[:?]$") and QUESTION or UNKNOWN
end

---The literal text at the end of a PS1 or PS2; a blank if it is empty.
---@param value string?
---@return string?
local function literal_end(value)
  if not value then return nil end
  if not value:find("%S") then return " " end
  local text = value:gsub("\\%[.-\\%]", ""):gsub("%%{.-%%}", ""):gsub("\27%[[%d;]*m", "")
  text = text:gsub("%$%b{}", "\n"):gsub("%$%b()", "\n"):gsub("%b``", "\n"):gsub("%$[%w_]+", "\n")
  text = text:gsub("[\\%%]%a%b{}", "\n"):gsub("%%%b()", "\n"):gsub("[\\%%]%d*[^ ]", "\n")
  text = text:match("^.*%c(.*)$") or text
  return text:find("%S") and text or nil
end

---Remembers how the shell's prompts end, after a command has run at `at`.
---@param pane bridge.Pane
---@param at bridge.ShellPrompt
---@param values string PS1 and PS2 with a NUL between them; empty for fish
function prompt_text.learn(pane, at, values)
  local ps1, ps2 = values:match("^(%Z*)%z(.*)$")
  local options = at.screen.options
  -- If PS1 ends in an expansion, use the sign that it showed on screen.
  local sign = trim(at.text):match("[%p\194-\244][\128-\191]*$")
  local first, second = literal_end(ps1) or sign or options[PS1], literal_end(ps2)
  if first ~= options[PS1] or second ~= options[PS2] then
    pane:set({ [PS1] = first or false, [PS2] = second or false })
  end
end

return prompt_text
