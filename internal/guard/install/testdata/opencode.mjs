// Calls a plugin as versions 1 and 2 of OpenCode do, and prints what becomes of each command.
const plugin = (await import(process.argv[2])).default;
const one = await plugin.server({ directory: "/" });
const two = {};
const hook = async (name, handler) => (two[name] = handler);
await plugin.setup({ location: { directory: "/" }, tool: { hook }, permission: { hook } });
const stopped = (error) => (error.message.includes("could not analyze") ? "stopped" : error.message);

for (const command of ["none", "ask", "allow", "deny", "?", "confine"]) {
  // The stand-in gives no decision for "?", as a broken hook would not.
  const [args, input] = [{ command }, { command }];
  const first = await one["tool.execute.before"]({ tool: "bash", callID: command }, { args }).then(() => "ran", stopped);
  const second = await two["execute.before"]({ tool: "shell", id: command, input }).then(() => {
    const event = { action: "shell", effect: "before", source: { id: command } };
    two.evaluate(event);
    return "ran as " + event.effect;
  }, stopped);
  await one["tool.execute.after"]({ callID: command });
  await two["execute.after"]({ id: command, status: "error" });
  console.log(`${command}: ${first}, ${second}`);
  if (args.command !== command || input.command !== command) console.log(`rewritten: ${args.command}, ${input.command}`);
}
