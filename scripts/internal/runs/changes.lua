-- Decides whether a step of a resumed run is still the one that was stored under its key.
local inputs, journal = require("internal.runs.inputs"), require("internal.runs.journal")

---The values that steps gave to variables, as "name=hash". A resumed run skips those assignments.
local assigned = {}
---The inputs of the steps that failed or were cut short, as "name=hash".
local unfinished_inputs = {}

local unfinished = {}
for i, record in ipairs(journal.earlier) do
  for name, digest in pairs(record.assigns or {}) do
    assigned[name .. "=" .. digest] = true
  end
  if record.inputs then
    -- A step that began again had not finished the time before.
    if not record.results then unfinished[i] = unfinished[record.key] end
    unfinished[record.key] = not record.results and record or nil
  end
end
for _, record in pairs(unfinished) do
  for name, digest in pairs(record.inputs) do
    unfinished_inputs[name .. "=" .. digest] = true
  end
end

local SWITCH = { ["nil"] = true, ["true"] = true, ["false"] = true }

---Whether a changed input looks like a fix for a failed step, and not like another item of a loop.
---@param name string
---@param before string
---@param after string
---@return boolean
local function is_repair(name, before, after)
  if name:lower():find("timeout") then return true end
  local is_code_or_switch = before:find("^code:") or SWITCH[before] or SWITCH[after]
  return is_code_or_switch and unfinished_inputs[name .. "=" .. before] or false
end

---Whether a step's name holds one of its inputs, as "review a.go" does.
---@param step bridge.Step
---@return boolean
local function is_named_after_input(step)
  local name = " " .. step.name .. " "
  for value in pairs(step.values) do
    local first, last = name:find(value, 1, true)
    while first and value:find("%w") do
      local around = name:sub(first - 1, first - 1) .. name:sub(last + 1, last + 1)
      if not around:find("%w") then return true end
      first, last = name:find(value, first + 1, true)
    end
  end
  return false
end

---Why the stored record may not be reused, or nil. A version 1 record has nothing to compare.
---@param step bridge.Step?
---@param stored table?
---@return string?
local function reason_to_refuse(step, stored)
  if not (step and stored and stored.inputs) then return nil end
  local subject = "step '" .. step.name .. "'"
  for _, name in ipairs(inputs.changed(stored.inputs, step.inputs)) do
    local before = stored.inputs[name]
    if not (assigned[name .. "=" .. before] or is_repair(name, before, step.inputs[name])) then
      if name == inputs.CODE then
        return "the code of " .. subject .. " has changed since it ran"
      end
      return ("%s ran with another value of '%s'"):format(subject, (name:gsub("'+$", "")))
    end
  end
  local variable = stored.results and #stored.results == 0 and next(stored.assigns or {})
  if variable then
    return ("%s returned nothing, and what it put in '%s' is not stored"):format(subject, variable)
  end
  if stored.after ~= step.after and not is_named_after_input(step) then
    return "the steps before " .. subject .. " are not those that it ran after"
  end
  return reason_to_refuse(step.parent, stored.outer)
end

return reason_to_refuse
