-- What the observer says of each screen in ../testdata/screens.
local captures = require("captures")
local names, observe = captures.names, captures.observe

local function accepts_a_paste(seen)
  return (seen.state == "idle" or seen.state == "working") and seen.composer == ""
end

test("every captured screen has its state, whatever the title", function()
  assert(#names > 350)
  local wrong = {}
  for _, name in ipairs(names) do
    local state = captures.get(name).state
    for _, seen in ipairs({ observe(name), observe(name, { title = "" }) }) do
      local p = seen.prompt
      local right = seen.state == state
        and (state ~= "working" or (seen.composer ~= "") == (name:find("draft") ~= nil))
        and (state ~= "asking" or p.first_row <= p.last_row)
        and (state ~= "starting" or not (p and p.yes))
      wrong[#wrong + 1] = not right and name .. ": " .. seen.state .. ", " .. seen.rule or nil
    end
  end
  test.equal(wrong, {})
end)

test("a half-drawn screen allows a paste or Enter only if the whole screen does", function()
  local wrong = {}
  for _, name in ipairs(names) do
    local capture = captures.get(name)
    if capture.state ~= "idle" and captures.has_profile(name) then
      local rows, whole_accepts = capture.rows, accepts_a_paste(observe(name))
      local first = math.max(#rows - 12, 0)
      for drawn = first, #rows - 1 do
        if drawn == first or rows[drawn] ~= "" then -- An empty row leaves the screen as it was.
          local seen = observe(name, { rows = { unpack(rows, 1, drawn) } })
          local safe = seen.state ~= "idle" and (whole_accepts or not accepts_a_paste(seen))
          wrong[#wrong + 1] = not safe and name .. " down to row " .. drawn or nil
        end
      end
    end
  end
  test.equal(wrong, {})
end)

test("an input box identifies its own agent and no other", function()
  local wrong, identified = {}, 0
  for _, name in ipairs(names) do
    local seen = observe(name)
    local found = require("internal.agent.relay").agent_on(captures.screen(name))
    -- Without a frame, a box could be a shell's prompt.
    local usual = not (name:find("shell%-mode") or name:find("scrolled") or name:find("minimal"))
    local expected = usual and seen.composer and seen.box and seen.box.enclosed and seen.agent
    identified = identified + (found and 1 or 0)
    if found and found ~= name:match("%a+") or expected and found ~= expected then
      wrong[#wrong + 1] = name .. ": " .. tostring(found)
    end
  end
  test.equal(wrong, {})
  assert(identified > 150, identified)
end)
