local captures = require("captures")
local names, observe = captures.names, captures.observe

test("the text in each agent's input box is read as it was typed", function()
  for _, agent in ipairs({ "claude", "codex", "gemini", "opencode" }) do
    for _, size in ipairs({ "-60x20", "-120x40" }) do
      local function typed(name) return observe(agent .. "/" .. name .. size).composer end
      test.equal({ [agent] = typed("draft") }, { [agent] = "half typed thought" })
      test.equal({ [agent] = typed("draft-multiline") }, { [agent] = "first line\nsecond line" })
      test.equal({ [agent] = typed("working-with-draft") }, { [agent] = "a follow-up message" })
      local pasted = observe(agent .. "/draft-long-paste" .. size)
      local marker = require("internal.agent.input").collapsed(pasted)
      assert(pasted.composer:find("^" .. marker .. "$"), agent)
    end
  end
  for _, name in ipairs(names) do
    if name:find("draft%-multiline%-attached") and not name:find("^opencode") then
      test.equal({ [name] = observe(name).composer }, { [name] = "one\n\n- three" })
    end
  end
  test.equal(observe("opencode/draft-wide-200x60").composer, "a draft") -- beside the sidebar
  test.equal(observe("claude/asking-with-draft-120x40").composer, "a message") -- below a dialog
end)

---Reads a capture of Codex with other lines in its input box, and the cursor after the last one.
local function codex_with(name, lines)
  local capture = captures.get(name)
  local first = capture.cursor_y + 1
  while not capture.rows[first]:find("›") do
    first = first - 1
  end
  local rows = { unpack(capture.rows, 1, first - 1) }
  rows[first] = capture.rows[first]:match("^.-›.- ") .. lines[1]
  for i = 2, #lines do
    rows[#rows + 1] = lines[i] == "" and "" or "  " .. lines[i]
  end
  local cursor_y = #rows - 1
  for i = capture.cursor_y + 2, #capture.rows do
    rows[#rows + 1] = capture.rows[i]
  end
  return observe(
    name,
    { rows = rows, height = #rows, cursor_x = 2 + #lines[#lines], cursor_y = cursor_y }
  )
end

test("Codex's input box is read whole if its last line is indented or blank", function()
  -- The first box lies between two rules. The second has only a background colour.
  for _, name in ipairs({ "codex/draft-multiline-60x20", "codex/draft-multiline-attached-80x24" }) do
    for _, text in ipairs({
      "one\n    two",
      "one\ntwo\n    three",
      "one\n    two\n        three",
      "one\n\n    three",
      "one\n    - two",
      "one\n    > two",
      "one\n> two\n    three",
      "one\n",
      "one\ntwo\n",
      "one\n    two\n",
      "one\n\n",
    }) do
      local seen = codex_with(name, bridge.re.split(text, "\n"))
      test.equal({ name, seen.state, seen.composer }, { name, "draft", text })
    end
  end
end)
