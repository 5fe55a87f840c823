-- Checks arguments whose value can be dangerous, such as a sed script or a git refspec.
local checks = {}

---Returns why a wildcard must not match the text, or nil, and then true if it may also be a path.
---@alias bridge.ValueCheck fun(text: string): string?, boolean?

local RUNS, DELETES = "can run a program or write a file", "deletes or discards something"

---@param text string
---@param pattern string
---@return boolean
local function matches(text, pattern)
  return bridge.re.match(text, [[\A(?:]] .. pattern .. [[)\z]]) ~= nil
end

---Allows only commands that print or edit their input: not `e`, `r`, `w`, labels or added text.
---@type bridge.ValueCheck
function checks.sed(text)
  local bracket = [=[\[\^?\]?(?:\[:\w+:\]|[^\[\]\n])*\]]=]
  local function pattern(delimiter)
    return [[(?:\\.|]] .. bracket .. "|[^" .. delimiter .. [[\\\[\n])*]]
  end
  local substitutions = {}
  for delimiter in ("/|#,:@!%_"):gmatch(".") do
    local parts = { "[sy]", pattern(delimiter), [[(?:\\.|[^]] .. delimiter .. [[\\\n])*]], "" }
    substitutions[#substitutions + 1] = table.concat(parts, "[" .. delimiter .. "]")
  end
  local address = [[(?:[0-9~+$]+|/]] .. pattern("/") .. "/I?)"
  local action = "(?:(?:" .. table.concat(substitutions, "|") .. ")[gpiI0-9]*|[pdnNPDgGhHxlqQ=])"
  local range = "(?:" .. address .. "(?:, *" .. address .. ")?)?"
  local command = range .. [[[ !]*(?:\{|]] .. action .. [[ *(?:[;\n}]|\z))]]
  return not matches(text, [[(?:[\s;}]|]] .. command .. ")*") and RUNS or nil
end

---@type bridge.ValueCheck
function checks.awk(text)
  return bridge.re.match(text, [=[(?s)system|getline|ARGV|ENVIRON|SYMTAB|@|\\\n|print.*[>|]]=])
    and RUNS
end

---Flags for Go's compiler and linker, some of which run programs.
---@type bridge.ValueCheck
function checks.go_flags(text)
  local flag = [[-[swmNlSBe](?:=\d)?|-buildid=\w*|-X[ =][^\s'"]+|-X '[^']*'|-X "[^"]*"]]
  return not matches(text, [[(?:[\w./]+=)?(?:(?:]] .. flag .. [[)(?: +|\z))*]]) and RUNS or nil
end

---@type bridge.ValueCheck
function checks.go_package(text) return text:find("@") and "downloads a program to run", true end

---Make pastes a variable into shell commands, and some variables name the programs that it runs.
---@type bridge.ValueCheck
function checks.make_variable(text)
  local program =
    [[(?:\.?SHELL\w*|MAKE\w*|CC|CXX|CPP|LD|AR|AS|RM|GO|PYTHON|PATH|\w*(?:FLAGS|CMD))=.*]]
  local plain = not text:find("=")
    or matches(text, [[\w+=(?:[\w./][\w./,:+-]*)?]]) and not matches(text, program)
  return not plain and RUNS or nil, true
end

---@type bridge.ValueCheck
function checks.refspec(text) return text:find("^[+:]") and DELETES, true end

---@type bridge.ValueCheck
function checks.pytest_plugin(text) return not text:find("^no:") and "runs a program" or nil end

---@type bridge.ValueCheck
function checks.curl_format(text)
  return text:find("%output", 1, true) and RUNS, text:find("^@") ~= nil
end

---@type bridge.ValueCheck
function checks.http_method(text) return text:upper() == "DELETE" and DELETES or nil end

---@type bridge.ValueCheck
function checks.setting() return "changes a setting" end

---@type bridge.ValueCheck
function checks.output() return "writes a file" end

---@type bridge.ValueCheck
function checks.shell() return "runs a program" end

return checks
