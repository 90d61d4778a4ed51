// Calls a plugin as Pi does, and prints what becomes of each command: where the person says yes, says no, or is not there.
/** @type {Record<string, (event: object, ctx: object) => Promise<{ block: boolean, reason: string } | undefined>>} */
const handlers = {};
/** @type {(name: string, handler: (typeof handlers)[string]) => void} */
const on = (name, handler) => void (handlers[name] = handler);
(await import(process.argv[2])).default({ on });

for (const command of ["none", "ask", "deny", "?"]) {
  const outcomes = [];
  for (const answer of [true, false, undefined]) {
    const event = { toolName: "bash", toolCallId: "1", input: { command } };
    const ui = { confirm: async () => answer === true };
    const ctx = { cwd: "/", hasUI: answer !== undefined, ui, sessionManager: { getSessionId: () => "s" } };
    const stop = await handlers.tool_call(event, ctx);
    if (!stop?.block) await handlers.tool_result(event, ctx);
    outcomes.push(!stop?.block ? "ran" : stop.reason.includes("could not analyze") ? "stopped" : stop.reason.split("\n")[0]);
  }
  console.log(`${command}: ${outcomes.join(", ")}`);
}
