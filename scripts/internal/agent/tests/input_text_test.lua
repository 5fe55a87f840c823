-- How a message is changed and split before it is pasted.
local literal, profiles =
  require("internal.agent.input").literal, require("internal.agent.profiles")

test("an @ is escaped for the agents that would read it as a file's name", function()
  local text = '@a mail a@b.c, @~/x\t@@y @ \\@z\n@"q r"'
  for agent, want in pairs({
    claude = '\\@a mail a@b.c, \\@~/x\t\\@@y @ \\@z\n\\@"q r"',
    gemini = '\\@a mail a\\@b.c, \\@~/x\t\\@\\@y @ \\@z\n\\@"q r"',
    codex = text,
    opencode = text,
  }) do
    local seen = { profile = profiles.get(agent) }
    local _, with_header = literal(seen, { head = "[h", body = "] " .. text })
    local _, raw = literal(seen, { head = "", body = text })
    test.equal({ agent, with_header, raw }, { agent, "] " .. want .. " ", text .. " " })
  end
  local gemini = { profile = profiles.get("gemini") }
  local _, body = literal(gemini, { head = "[h", body = "@@@@@x" })
  test.equal(body, ("\\@"):rep(5) .. "x ")
end)

test(
  "a text for Claude is split into short pastes, between characters and inside image names",
  function()
    local text = ("é"):rep(2000) .. ("\nline"):rep(9) .. " /a/b.PNG\n" .. ("x"):rep(801)
    local pieces = require("agents.claude").submit.pieces("[h] ", text)
    test.equal(table.concat(pieces), "[h] " .. text)
    for _, piece in ipairs(pieces) do
      assert(
        #piece <= 800 and not piece:find("^[\128-\191]") and not piece:find("\n.*\n.*\n"),
        piece
      )
      assert(not piece:find(".PNG", 1, true), piece)
    end
  end
)
