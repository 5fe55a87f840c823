package main

import "strings"

// classOf returns the annotated class of a name in luamod.Names: "pane" is bridge.Pane.
func classOf(namespace string) string {
	if strings.HasPrefix(namespace, "bridge") {
		return namespace
	}
	return "bridge." + strings.ToUpper(namespace[:1]) + namespace[1:]
}
