---Returns the failure that `test.fails` must raise for these arguments.
local function rejected(...)
  local ok, err = pcall(test.fails, ...)
  test.equal({ ok, err.kind }, { false, "test" })
  return err
end

local function crash_in(file) return assert(loadstring("local pane; return pane.id", "@" .. file)) end

test("test.fails with a listed kind accepts only an error of that kind", function()
  test.equal(test.fails("guard", bridge.fail, "guard", "read first").message, "read first")
  local err = rejected("guard", bridge.fail, "refused", "the guard said no")
  test.equal(err.message, [[the error's kind is "refused", not "guard"]])
  test.equal(err.detail, "the guard said no")
  rejected("guard", crash_in("input/guard.lua"))
  rejected("guard", error, "guard")
  rejected("agent", error, "the first kind in the list: agent")
  rejected("version", error, "the last kind in the list: version")
  rejected("guard", function() end)
end)

test("test.fails with other text accepts that kind, or a message that it matches", function()
  test.fails("mine", bridge.fail, "mine", "no")
  test.fails("mine", error, { kind = "mine" })
  test.fails([[^no \d+$]], bridge.fail, "refused", "no 12")
  test.fails("the guard", bridge.fail, "refused", "the guard said no")
  test.fails("^boom$", function() error("boom") end)
  test.fails("^host:22: closed$", error, "host:22: closed", 0)
  test.fails("attempt to index", crash_in("mine.lua"))
  rejected("mine", bridge.fail, "yours", "no")
end)

test("test.fails does not match the file or line of a Lua error", function()
  rejected("mine", crash_in("mine.lua"))
  rejected("mine", crash_in("mine and yours/a.lua"))
  rejected(":1:", crash_in("a.lua"))
  rejected("mine", assert(loadstring("local mine; error('no')")))
  rejected("mine", function() error(select(2, pcall(crash_in("mine.lua")))) end)
  test.match(test.fails("index", crash_in("mine.lua")), [[^mine\.lua:1: ]])
end)
