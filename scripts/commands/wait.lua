-- Waits for one condition in a pane.
local STATES = require("internal.agent.states")

---@param pane bridge.Pane
---@param timeout number?
---@return integer?
local function wait_exit(pane, timeout)
  local options = { timeout = timeout, what = "the program to exit" }
  local ok, code = pcall(function()
    local last = pane:watch(function(screen) return screen.dead and screen end, options)
    return require("internal.layout.exit_code")(pane, last)
  end)
  if ok then return code end
  -- A closed pane counts as an exit, but a lost server does not.
  if not bridge.is(code, "dead") or not pcall(pane.server.info, pane.server) then error(code, 0) end
end

---@type bridge.Command
return {
  summary = "Wait for text, quiet, a state or the end of a pane's program",
  description = "Takes one of --for, --quiet, --state and --exit. Exits 124 on timeout. "
    .. "Counts as a read, except of a dialog.",
  effect = "read",
  args = { { "target", type = "target" } },
  flags = {
    ["for"] = { help = "a Go regular expression; prints what it matched" },
    new = { type = "boolean", help = "with --for, ignore what is on screen now" },
    quiet = { type = "duration", help = "no output for this long" },
    state = {
      variadic = true,
      choices = STATES,
      help = "any of these; `shell` is when a job has ended",
    },
    exit = { type = "boolean", help = "the pane's own program exits" },
    timeout = { type = "duration", help = "give up after this long" },
  },
  run = function(o)
    local function count(flag) return flag and 1 or 0 end
    local chosen = count(o["for"]) + count(o.quiet) + count(o.state[1]) + count(o.exit)
    if chosen ~= 1 then bridge.fail("usage", "give one of --for, --quiet, --state and --exit") end
    if o.new and not o["for"] then bridge.fail("usage", "--new goes with --for") end
    local pane, limit = bridge.pane(o.target), { timeout = o.timeout }
    local result = { pane = pane.id }
    if o["for"] then
      limit.new = o.new
      result.match = table.concat({ pane:wait(o["for"], limit) }, "\t")
    elseif o.quiet then
      pane:wait_quiet(o.quiet, limit)
    elseif o.exit then
      result.code = wait_exit(pane, o.timeout)
    else
      result.state = pane:wait_state(o.state, limit)
    end
    return result
  end,
  format = function(result) return result.match or result.state end,
}
