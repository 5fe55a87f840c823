---What a dialog asks about, in one phrase: its command, its files, its tool or its question.
---@param prompt bridge.Prompt|bridge.Request
---@return string
return function(prompt)
  local files = prompt.paths and table.concat(prompt.paths, ", ") or prompt.path
  local text = prompt.text or ""
  return prompt.command
    or files and "edit " .. files
    or prompt.tool and prompt.tool .. " " .. bridge.json.encode(prompt.arguments)
    or prompt.kind == "trust" and "trust this folder?"
    or prompt.kind == "confirm" and (prompt.question or text:match("[^\n]*$"))
    or text:match("%w[^\n?]*%?")
    or text:match("%w[%w ]*")
    or ""
end
