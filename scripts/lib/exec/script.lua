-- The script that a pane's shell sources to run one command. Being a file, it is safe
-- from line limits, history expansion and whatever the line editor does to typed text.
local quote = bridge.text.shell

local script = {}

-- The shell holds descriptor 7 until it leaves the script, also after a Ctrl-C. The
-- status passes through, so that the command and the next prompt each see the right one.
-- A row's width of spaces puts that prompt on a row of its own.
local POSIX = [[
_bridge_status=$?
{
printf '%s\n' <shown>
{
printf '<start>'
[ "$_bridge_status" = 0 ] || (exit "$_bridge_status") && :
<eval> <command> 7>&-
{ _bridge_status=$?; } 2>/dev/null
{ printf '<stop>%s\a' "$_bridge_status"; } 2>/dev/null
} <redirect>
[ -d <folder> ] && true >|<folder>/done
} 7>|<folder>/held
<drain>
printf '%<width>s\r\033[K' ''
eval "unset _bridge_status; return $_bridge_status"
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

-- Holds the prompt back until the tap has passed the last output on to the terminal.
local DRAIN = [[sh -c '[ -d "$0" ] || sleep 0.1; while [ -d "$0" ]; do sleep 0.01; done' ]]

---A terminal ignores these sequences, and no output holds them by chance.
---@param folder string
---@return string start
---@return string stop followed by the exit code and a BEL
function script.markers(folder)
  local prefix = "\27]7770;" .. folder:match("%w+$")
  return prefix .. "\a", prefix .. ";"
end

---@param at bridge.ShellPrompt
---@param command string
---@param folder string
---@param piped boolean whether the tap gets what the terminal does
---@return string script
---@return string line to type
function script.of(at, command, folder, piped)
  local start, stop = script.markers(folder)
  local fish, path = at.shell == "fish", quote(folder)
  local shown = #command > 1000 and command:sub(1, 1000):gsub("[\128-\255]+$", "") .. "..."
  local parts = {
    command = quote(" " .. command),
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
  return text, (fish and " source " or " . ") .. quote(folder .. "/run")
end

return script
