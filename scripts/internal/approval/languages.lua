-- Arguments that are small programs, or that change what their command does.
local languages = {}

---Says what the text does that a wildcard may not allow, or returns nil. A second result of true
---means that it may still be a path.
---@alias bridge.CodeCheck fun(text: string): string?, boolean?

local RUNS, DELETES = "can run a program or write a file", "deletes or discards something"

---@param text string
---@param pattern string
---@return boolean
local function is(text, pattern)
  return bridge.re.match(text, [[\A(?:]] .. pattern .. [[)\z]]) ~= nil
end

---Only the commands that print or edit their input: not `e`, `r`, `w`, labels or added text.
---@type bridge.CodeCheck
function languages.sed(text)
  local bracket = [=[\[\^?\]?(?:\[:\w+:\]|[^\[\]\n])*\]]=]
  local function pattern(mark) return [[(?:\\.|]] .. bracket .. "|[^" .. mark .. [[\\\[\n])*]] end
  local substitutions = {}
  for mark in ("/|#,:@!%_"):gmatch(".") do
    local edge, replacement = "[" .. mark .. "]", [[(?:\\.|[^]] .. mark .. [[\\\n])*]]
    substitutions[#substitutions + 1] = "[sy]"
      .. edge
      .. pattern(mark)
      .. edge
      .. replacement
      .. edge
  end
  local address = [[(?:[0-9~+$]+|/]] .. pattern("/") .. "/I?)"
  local action = "(?:(?:" .. table.concat(substitutions, "|") .. ")[gpiI0-9]*|[pdnNPDgGhHxlqQ=])"
  local command = ("(?:%s(?:, *%s)?)?[ !]*(?:\\{|%s *(?:[;\\n}]|\\z))"):format(
    address,
    address,
    action
  )
  return not is(text, [[(?:[\s;}]|]] .. command .. ")*") and RUNS or nil
end

---@type bridge.CodeCheck
function languages.awk(text)
  return bridge.re.match(text, [=[(?s)system|getline|ARGV|ENVIRON|SYMTAB|@|\\\n|print.*[>|]]=])
    and RUNS
end

---What Go passes to its compiler and linker, which have options that run programs.
---@type bridge.CodeCheck
function languages.go_flags(text)
  local flag = [[-[swmNlSBe](?:=\d)?|-buildid=\w*|-X[ =][^\s'"]+|-X '[^']*'|-X "[^"]*"]]
  return not is(text, [[(?:[\w./]+=)?(?:(?:]] .. flag .. [[)(?: +|\z))*]]) and RUNS or nil
end

---@type bridge.CodeCheck
function languages.go_package(text) return text:find("@") and "downloads a program to run", true end

---Make pastes a variable into shell commands, and some variables name the programs that it runs.
---@type bridge.CodeCheck
function languages.make_variable(text)
  local program =
    [[(?:\.?SHELL\w*|MAKE\w*|CC|CXX|CPP|LD|AR|AS|RM|GO|PYTHON|PATH|\w*(?:FLAGS|CMD))=.*]]
  local plain = not text:find("=")
    or is(text, [[\w+=(?:[\w./][\w./,:+-]*)?]]) and not is(text, program)
  return not plain and RUNS or nil, true
end

---@type bridge.CodeCheck
function languages.refspec(text) return text:find("^[+:]") and DELETES, true end

---@type bridge.CodeCheck
function languages.pytest_plugin(text) return not text:find("^no:") and "runs a program" or nil end

---@type bridge.CodeCheck
function languages.curl_format(text)
  return text:find("%output", 1, true) and RUNS, text:find("^@") ~= nil
end

---@type bridge.CodeCheck
function languages.http_method(text) return text:upper() == "DELETE" and DELETES or nil end

---@type bridge.CodeCheck
function languages.setting() return "changes a setting" end

---@type bridge.CodeCheck
function languages.output() return "writes a file" end

---@type bridge.CodeCheck
function languages.shell() return "runs a program" end

return languages
