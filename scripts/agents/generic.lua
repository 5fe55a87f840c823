-- Any program that no other profile knows.
local screens = require("lib.screens")

---@type bridge.Profile
return {
  classify = function(screen)
    return screens.question(screen) or { state = "unknown", rule = "not a known agent" }
  end,
  submit = { key = "Enter" },
}
