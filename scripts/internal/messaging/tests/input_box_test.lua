local input_box = require("internal.messaging.input_box")

local HEAD, PASTED = "[tmux-bridge from:a id:0123456789", "%[Pasted %d+ bytes%]"

local function pasted(text, head)
  return input_box.describe(head or HEAD, head and text or "] " .. text)
end
local function content(shown, text) return input_box.content(shown, pasted(text), PASTED) end

---Also as a sender that has only the trace.
local function holds(shown, text)
  local orphan =
    { head = HEAD, fingerprint = bridge.json.decode(bridge.json.encode(pasted(text).fingerprint)) }
  local known = content(shown, text) == "ours"
  test.equal({ shown, input_box.content(shown, orphan, PASTED) == "ours" }, { shown, known })
  return known
end

test("a message is recognised wherever the input box wraps it", function()
  for _, shown in ipairs({ HEAD .. "] one two", HEAD .. "[Pasted 375 bytes]" }) do
    for at = 1, #shown do
      test.equal(holds(shown:sub(1, at) .. "\n" .. shown:sub(at + 1), "one two"), true)
    end
  end
end)

test("a message that has scrolled is recognised by its end", function()
  local text = ("one more line\n"):rep(20) .. "the end"
  test.equal(holds(text:sub(-30), text), true)
  test.equal(holds(text:sub(-200), text), true)
  test.equal(holds(text:sub(-30) .. "!", text), false)
  test.equal(holds("the end", text), false)
  test.equal(holds("the\nend", text), false)
end)

test("added words in another alphabet are noticed, also after a message with accents", function()
  test.equal(holds(HEAD .. "] café", "café"), true)
  test.equal(holds(HEAD .. "] café 我的草稿", "café"), false)
end)

test("nothing that a person has added to, or replaced, is taken for the message", function()
  for _, shown in ipairs({
    "",
    HEAD .. "] one",
    HEAD .. "] one two!",
    HEAD .. "] one two é",
    "x" .. HEAD .. "] one two",
    "[Pasted 375 bytes]",
    HEAD .. "[Pasted 375 bytes] mine",
    HEAD .. "[Pasted 375 bytes][Pasted 9 bytes]",
    HEAD .. "[Pasted 375 bytes]" .. HEAD .. "[Pasted 375 bytes]",
  }) do
    test.equal({ shown, holds(shown, "one two") }, { shown, false })
  end
end)

test("accents may be composed, split or dropped, and a tab may be spaces", function()
  for _, text in ipairs({ "cafe\204\129\tx", "café\tx" }) do
    for _, shown in ipairs({ "café    x", "cafe\204\129 x", "cafe\tx" }) do
      test.equal(holds(HEAD .. "] " .. shown, text), true)
    end
  end
end)

test("a draft with no ASCII is not taken for the end of a message with none", function()
  local text = ("这是一条很长的消息\n"):rep(30)
  test.equal(content(("这是一条很长的消息\n"):rep(5), text), "ours")
  test.equal(content(("这是我的草稿\n"):rep(5), text), "other")
  test.equal(input_box.content("草稿", pasted("消息", ""), PASTED), "other")
  test.equal(input_box.content("[Pasted 9 bytes]", pasted("raw text", ""), PASTED), "other")
end)

test("a text with characters missing is told from one with characters added", function()
  test.equal(content(HEAD .. "] one three", "one two three"), "part")
  test.equal(content(HEAD .. "] one three!", "one two three"), "mixed")
  test.equal(content("one", "one two three"), "other")
end)

test(
  "several messages that an agent has put back are recognised, unless a person added text",
  function()
    local all = {}
    for i = 1, 3 do
      all[i] = pasted("] text " .. i, "[tmux-bridge id:" .. i)
    end
    local function found(shown)
      local numbers = ""
      for _, message in ipairs(input_box.held_in(shown, all, PASTED)) do
        numbers = numbers .. message.head:sub(-1)
      end
      return numbers
    end
    test.equal(found(all[1].text .. "\n" .. all[3].text), "13")
    test.equal(
      found(all[1].head .. "[Pasted 9 bytes]\n" .. all[2].head .. "[Pasted 9 bytes]"),
      "12"
    )
    test.equal(found(all[1].text .. "\n" .. all[2].text .. "\nmine"), "")
    test.equal(found("mine\n" .. all[2].text), "")
    test.equal(found(all[1].text .. "\nmine\n" .. all[2].text), "")
  end
)
