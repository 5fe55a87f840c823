-- An interactive shell. One that runs a script or a -c command is a generic program.
local screens = require("lib.screens")

local SHELLS = " bash zsh fish sh dash ash ksh ksh93 mksh oksh yash csh tcsh nu pwsh elvish xonsh "
local takes_value = { ["--rcfile"] = true, ["--init-file"] = true, ["--init-command"] = true }

---@type bridge.Profile
return {
  matches = function(process)
    local argv, i = process.argv, 2
    local name = (argv[1] or ""):match("[^/]*$"):gsub("^%-", "")
    if name:find(" ") or not SHELLS:find(" " .. name .. " ", 1, true) then return false end
    while argv[i] do
      local arg = argv[i]
      if not arg:find("^[-+]") or arg:find("^%-%a*c") or arg:find("^%-%-command") then
        return false
      end
      local skip = takes_value[arg] or arg:find("^[-+]%a*[oO]$") or name == "fish" and arg == "-C"
      i = i + (skip and 2 or 1)
    end
    return true
  end,

  classify = function(screen)
    local asking, line = screens.question(screen)
    -- After a prompt sign, the question is part of a command that someone is typing.
    if asking and line and not (line:find("[$%%#>] ") or line:find("❯") or line:find("➜")) then
      return asking
    end
    return { state = "shell", rule = "a shell is in the foreground" }
  end,
}
