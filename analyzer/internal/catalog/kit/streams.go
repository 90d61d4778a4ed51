package kit

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// FilterInput reads the files one after another, or stdin if there are none.
func FilterInput(c *cmd.Call, files []value.Field) value.Value {
	if len(files) == 0 {
		if _, known := c.Input().Known(); known && c.Spec.Style&cmd.Tests == 0 && wordlist.Has("base64 base32 rev xxd tr cat cut", c.Name) {
			c.Flags |= cmd.Succeeds
		}
		return c.Input()
	}
	var input value.Value
	for _, file := range files {
		input = input.Append(c.Read(file))
	}
	return input
}

// StreamWithout returns a stream that a filter has rid of an origin.
func StreamWithout(stream value.Value, origin effect.Origin) value.Value {
	if !stream.Payload().Origin.Has(origin) {
		return stream
	}
	return stream.Map(func(word value.Word) value.Word {
		word.Parts = slices.Clone(word.Parts)
		for i, part := range word.Parts {
			if part.Kind == value.Hole {
				rid := *part.Unknown
				rid.Payload.Origin &^= origin
				word.Parts[i].Unknown = &rid
			}
		}
		return word
	})
}

// StreamOf returns the text of arguments, for a program that makes its output from them.
func StreamOf(args []value.Field) value.Value {
	if len(args) == 0 {
		return value.Of("")
	}
	return value.Value{value.Join(args).Word}
}

// WriteOrPrint sends output to the file that one of the options names, or else to stdout.
func WriteOrPrint(c *cmd.Call, options string, output value.Value) {
	if file, ok := c.Value(options); ok {
		c.Write(file, output)
	} else {
		c.Print(output)
	}
}

// SecretOutput returns output of the call that holds a secret.
func SecretOutput(c *cmd.Call, shape value.Shape) value.Value {
	return value.Value{c.Unknown(shape, c.OwnOutput(effect.FromSecret)).Word()}
}

// WholeEnvironment returns all the variables that the program inherits.
func WholeEnvironment(c *cmd.Call) value.Value { return c.Getenv(cmd.TheEnvironment) }
