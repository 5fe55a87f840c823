return bridge.define("bridge.step(name: string, fn: function)", require("lib.steps").step)
