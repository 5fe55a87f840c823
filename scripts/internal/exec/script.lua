-- Writes the script that a pane's shell sources to run one command.
-- A file is safe from line limits, history expansion and whatever a line editor does to typed text.
local quote = bridge.text.shell

local script = {}

-- The shell holds descriptor 7 until it leaves the script, also after a Ctrl-C. The
-- status passes through, so that the command and the next prompt each see the right one.
-- A row's width of spaces puts that prompt on a row of its own.
-- `set -e` and an ERR trap must see only the command's own failures. So `eval` and the script
-- both succeed, and `_bridge` returns the status on the left of an `&&`. A syntax error does
-- fail `eval`, so `set -e` is off until the command's first line is parsed.
local POSIX = [[
_bridge_status=$?
_bridge_errexit=
_bridge() { eval "unset -f _bridge; unset _bridge_status _bridge_errexit; return $_bridge_status"; }
{
printf '%s\n' <shown>
{
case $- in *e*) set +e; _bridge_errexit="set -e; (exit $_bridge_status) && :;"; esac
{ printf '<start>'; [ "$_bridge_status" = 0 ] || (exit "$_bridge_status") && :; } 2>/dev/null
<eval> "$_bridge_errexit"<command> 7>&-
{
_bridge_status=$(($? ? $? : _bridge_status))
[ -z "$_bridge_errexit" ] || set -e
printf '%s\0%s' "${PS1-}" "${PS2-}" >|<folder>/prompts || :
printf '<stop>%s\a' "$_bridge_status"
} 2>/dev/null
} <redirect>
[ -d <folder> ] && true >|<folder>/done
} 7>|<folder>/held
<drain>
printf '%<width>s\r\033[K' ''
]]

local FISH = [[
set -l _bridge_status $status
begin
printf '%s\n' <shown>
begin
printf '<start>'
test $_bridge_status = 0; or sh -c "exit $_bridge_status"
eval <command> 7>&-
set _bridge_status $status
printf '<stop>%s\a' $_bridge_status
end <redirect>
test -d <folder>; and true ><folder>/done
end 7><folder>/held
<drain>
test $_bridge_status = 0; or sh -c "exit $_bridge_status"
]]

-- Delays the next prompt until the last output has been copied to the terminal.
local DRAIN = [[sh -c '[ -d "$0" ] || sleep 0.1; while [ -d "$0" ]; do sleep 0.01; done' ]]

---A terminal ignores these sequences, and no output holds them by chance.
---@param folder string
---@return string start
---@return string stop followed by the exit code and a BEL
function script.markers(folder)
  local prefix = "\27]7770;" .. folder:match("%w+$")
  return prefix .. "\a", prefix .. ";"
end

---Whether a line after the command could become part of it: after a final `&&` or `|`, or in a
---here-document that never ends. It errs towards true.
---@param command string
---@return boolean
local function may_be_unfinished(command)
  local last, awaited = "", {}
  for row in command:gmatch("[^\n]+") do
    if awaited[1] then
      if row:match("[^\t].*") == awaited[1] then table.remove(awaited, 1) end
    elseif row:find("^%s*[^#%s]") then
      last = row
      for word in row:gsub("<<<", ""):gmatch("<<%-?%s*([^%s;|&<>()]+)") do
        awaited[#awaited + 1] = word:gsub("['\"\\]", "")
      end
    end
  end
  return (awaited[1] or (last .. " #"):find("[&|]%s*#") or last:find("\\$")) ~= nil
end

---The command, and then a statement that keeps its status. Braces make an unfinished command a
---syntax error. Others go without, so that an alias or a `shopt` takes effect on the next line.
---@param command string
---@return string
local function keeping_status(command)
  local body = may_be_unfinished(command) and "{ " .. command .. "\n\n}" or " " .. command
  return body .. "\n{ _bridge_status=$? _bridge_errexit=; } 2>/dev/null"
end

---@param at bridge.ShellPrompt
---@param command string
---@param folder string
---@param piped boolean whether the tap reads the output through `pipe-pane`
---@return string script
---@return string line to type
function script.of(at, command, folder, piped)
  local start, stop = script.markers(folder)
  local fish, path = at.shell == "fish", quote(folder)
  local shown = #command > 1000 and require("internal.text.cut")(command, 1000) .. "..."
  local parts = {
    command = quote(fish and " " .. command or keeping_status(command)),
    shown = quote(shown or command),
    folder = path,
    width = at.screen.width,
    start = start:gsub("\27", "\\033"),
    stop = stop:gsub("\27", "\\033"),
    -- Without `command`, a syntax error would end the script in a POSIX shell.
    eval = at.shell == "zsh" and "builtin eval" or "command eval",
    redirect = piped and "" or (fish and ">" or ">|") .. path .. "/out 2>&1",
    drain = piped and "" or DRAIN .. path,
  }
  local text = (fish and FISH or POSIX):gsub("<(%l+)>", parts)
  -- The block makes the line a syntax error if other text gets in front of it.
  local line = fish and " begin; source %s; end" or " { . %s; _bridge&&:; }"
  return text, line:format(quote(folder .. "/run"))
end

return script
