package cusource

import (
	"slices"
	"strings"
)

func (c *choice) isHostMember(d *declaration) bool {
	if d.isDeviceCode() || c.mayServeDevice(d) {
		return false
	}
	return d.kind == function && !isDefaultedOrDeleted(d) || d.kind == variable && d.has("static")
}

func isDefaultedOrDeleted(d *declaration) bool {
	return d.body == nil && at(d.tokens, len(d.tokens)-2).is("default", "delete")
}

// hostMemberEnding returns what follows the parameters of a host method that cannot simply vanish, or "".
func hostMemberEnding(d *declaration) string {
	if d.kind != function {
		return ""
	}
	if d.has("virtual") { // its class's layout depends on it
		if rest := d.tokens[d.afterParams:]; contains(rest[:len(rest)-len(d.body)], "const") {
			return " const;"
		}
		return ";"
	}
	// If these vanished, the compiler would silently supply its own, which do something else.
	class := strings.TrimSuffix(d.scope, "::")
	isEmpty := len(d.body) == 2 && len(d.tokens) == d.afterParams+2
	switch name := d.name(); {
	case name == "~"+class && !isEmpty:
		return ";" // a deleted one could not override a base's
	case name == class && len(paramNames(d.params)) == 0 && !isEmpty,
		name == class && soleParamType(d) == class,
		name == "operator=" && (soleParamType(d) == class || slices.Contains(typeWords, soleParamType(d))):
		return " = delete;"
	}
	return ""
}

// soleParamType returns the first word of the type of a function's one parameter, or "" if it has more or none.
func soleParamType(d *declaration) string {
	i := slices.IndexFunc(d.params, func(t token) bool { return !t.is(specifiers...) })
	if len(splitList(d.params)) != 1 || at(d.params, i+1).is("::") {
		return ""
	}
	return at(d.params, i).text
}
