local composer = require("lib.delivery.composer")

local HEAD, PASTED = "[tmux-bridge from:a id:0123456789", "%[Pasted %d+ bytes%]"

local function holds(shown, text)
  return composer.holds(shown, composer.trace(HEAD .. "] " .. text), PASTED, HEAD)
end

test("a message is known wherever the composer wraps it", function()
  for _, shown in ipairs({ HEAD .. "] one two", HEAD .. "[Pasted 375 bytes]" }) do
    for at = 1, #shown do
      test.equal(holds(shown:sub(1, at) .. "\n" .. shown:sub(at + 1), "one two"), true)
    end
  end
end)

test("a message that has scrolled is known by its end", function()
  test.equal(holds("nine\nten", "eight\nnine\nten"), true)
  test.equal(holds("ten", "eight\nnine\nten"), false)
end)

test("words in another script count as added, whatever the message is in", function()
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
