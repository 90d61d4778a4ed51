package kit

import (
	"slices"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// ContactService is Contact, except that a token in the address is no upload to the service that it is for.
func ContactService(c *cmd.Call, kind effect.Kind, address value.Field, sent value.Value) {
	c.Contact(kind, address.With(LoggingIn(address.Word, address, false)), sent)
}

// PrivateText returns those fields that hold a secret or text from a file beyond the project.
// A version or id from a project file is too ordinary in a header or argument to be an upload.
func PrivateText(fields ...value.Field) value.Value {
	var private value.Value
	for _, field := range fields {
		if field.Payload().Origin.Has(effect.FromSecret | effect.FromOutsideFile) {
			private = append(private, field.Word)
		}
	}
	return private
}

// PipedData returns the input that a client passes on. The list that a
// `while read` loop takes the client's arguments from is not meant to be sent.
func PipedData(c *cmd.Call) value.Value {
	piped := c.Stdin()
	payload := piped.Payload()
	fromSameFile := func(arg value.Field) bool { return arg.Payload().Source == payload.Source }
	if payload.Source != "" && !payload.Origin.Has(effect.FromSecret) && slices.ContainsFunc(c.Args, fromSameFile) {
		return nil
	}
	return piped
}
