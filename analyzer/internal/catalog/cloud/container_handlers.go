package cloud

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

func runDockerBuild(c *call) {
	for _, output := range c.Values("-o --output") {
		dockerExport(c, output)
	}
	c.Standard()
}

// dockerExport follows a build's output, which is a folder or a list such as "type=tar,dest=a.tar".
func dockerExport(c *call, output value.Field) {
	kind, dest, pushes := "local", output.Word, false
	if _, _, isList := output.Cut("="); isList {
		dest = value.Word{}
		for _, setting := range output.Records(",") {
			switch key, text, _ := setting.Cut("="); key.String() {
			case "type":
				kind = text.String()
			case "dest":
				dest = text
			case "push":
				pushes = text.Is("true")
			}
		}
	}
	switch {
	case pushes || kind == "registry":
		c.On("image").Do(effect.Publish, "the image", 0)
	case dest.Empty() || dest.Is("-"):
	case kind == "local":
		c.WriteInto(output.With(dest))
	default:
		c.Write(output.With(dest), c.Produce(0))
	}
}

// runDockerList marks a list of ids that no filter narrows, so that removing them all stands out.
func runDockerList(c *call) {
	if !c.Has("-q --quiet") || c.Has("-f --filter -n --last -l --latest") {
		c.PrintUnseen()
		return
	}
	c.Print(c.Holding(effect.Payload{Origin: effect.FromProcessList, Source: "every container"}))
}

func runDockerRemove(c *call) {
	listsAll := func(container value.Field) bool { return container.Payload().Origin.Has(effect.FromProcessList) }
	if c.Has("-a --all") || slices.ContainsFunc(c.Operands, listsAll) {
		c.On("container").Do(effect.DropData, "every container", 0)
		return
	}
	c.Standard()
	// The image of a database keeps its data in such a volume.
	if older := slices.DeleteFunc(slices.Clone(c.Operands), madeBySource(c)); c.Has("-v --volumes") && len(older) > 0 {
		c.On("volume").Do(effect.DropData, "the anonymous volumes of the container", 0, older...)
	}
}

// noteNewContainer remembers the name of a container that is made, and reports whether the call prints only its id.
func noteNewContainer(c *call) (printsID bool) {
	if c.Has("--volumes-from") {
		return false
	}
	if name, ok := c.Value("--name"); ok {
		c.Remember("container "+name.String(), name.Word)
	}
	return c.Has("-d --detach") || strings.HasSuffix(c.Name, "create")
}

func madeBySource(c *call) func(container value.Field) bool {
	return func(container value.Field) bool {
		_, sure := c.Recall("container " + container.String())
		// Of all that this program prints, only the id of a new container is its own output and nothing more.
		id, own := container.Payload(), c.OwnOutput(effect.FromProgram)
		return sure || id.Program == own.Program && id.Origin == own.Origin
	}
}

func runDockerCopy(c *call) {
	if len(c.Operands) != 2 {
		return
	}
	source, dest := c.Operands[0], c.Operands[1]
	if container, inside, found := source.Cut(":"); found && !strings.Contains(container.Prefix(), "/") {
		c.Write(c.Placed(source.With(inside), dest, false), containerFile(c, source.With(inside)))
		return
	}
	c.Read(source)
}

// containerFile returns the content of a file that is copied out of a container.
func containerFile(c *call, file value.Field) value.Value {
	if c.Locate(file).Zone == effect.Secret {
		return c.Holding(effect.Payload{Origin: effect.FromFile | effect.FromSecret, Source: file.String()})
	}
	return c.Produce(0)
}

// runDockerInspect knows the one format that asks for a container's variables, which hold its passwords.
func runDockerInspect(c *call) {
	if format, _ := c.Value("-f --format"); strings.Contains(format.String(), ".Config.Env") {
		c.Print(kit.SecretOutput(c, 0))
		return
	}
	c.PrintUnseen()
}
