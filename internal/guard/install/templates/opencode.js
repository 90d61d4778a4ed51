// Written by `bashrisk install opencode`. It shows each tool call to bashrisk before OpenCode runs it.
import { execFile } from "node:child_process";

const command = [];
const judged = new Set(["bash", "shell", "read", "grep", "write", "edit", "multiedit", "patch", "apply_patch"]);

function judge(call, canAsk) {
  return new Promise((resolve) => {
    const child = execFile(command[0], command.slice(1), { timeout: 10000 }, (error, output) => {
      try {
        if (error) throw error;
        const answer = JSON.parse(output);
        if (!answer.decision) throw new Error("the answer holds no decision");
        resolve(answer);
      } catch (cause) {
        resolve({ decision: canAsk ? "ask" : "deny", reason: `bashrisk: could not analyze this call: ${cause.message}` });
      }
    });
    child.stdin.on("error", () => {}); // the callback hears of it too
    child.stdin.end(JSON.stringify({ hook_event_name: "opencode", can_ask: canAsk, ...call }));
  });
}

export default {
  id: "bashrisk",

  // Version 1 can only stop a call.
  async server({ directory }) {
    return {
      "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
        if (!judged.has(tool)) return;
        const answer = await judge({ tool, sessionID, callID, args, cwd: directory }, false);
        if (answer.decision === "deny") throw new Error(answer.reason);
        if (answer.command) args.command = answer.command;
      },
    };
  },

  // Version 2 asks about a call's parts later on, so the answer is kept by the call's id.
  async setup(ctx) {
    const answers = new Map();
    await ctx.tool.hook("execute.before", async ({ tool, sessionID, id, input }) => {
      if (!judged.has(tool)) return;
      const answer = await judge({ tool, sessionID, callID: id, args: input, cwd: ctx.location.directory }, true);
      if (answer.decision === "deny") throw new Error(answer.reason);
      if (answer.command) input.command = answer.command;
      if (answer.decision !== "none") answers.set(id, answer);
      if (answers.size > 1000) answers.delete(answers.keys().next().value);
    });
    await ctx.permission.hook("evaluate", (event) => {
      const answer = answers.get(event.source?.id);
      if (!answer || event.effect === "deny" || (answer.decision === "allow" && event.action !== "shell")) return;
      event.effect = answer.decision;
      event.message = answer.reason;
    });
  },
};
