// Written by `bashrisk install`. It shows each tool call to bashrisk before OpenCode or Kilo runs it.
import { judge, report } from "./shared.js";

/**
 * @typedef {{ command?: string }} Input
 * @typedef {{ tool: string, sessionID: string, callID: string }} CallOfOne
 * @typedef {{ tool: string, sessionID: string, id: string, input: Input, status?: string }} CallOfTwo
 * @typedef {{ action: string, effect: string, message?: string, source?: { id: string } }} Permission
 * @typedef {object} Context
 * @property {{ directory: string }} location
 * @property {{ hook(name: string, handler: (call: CallOfTwo) => Promise<void>): Promise<unknown> }} tool
 * @property {{ hook(name: string, handler: (event: Permission) => void): Promise<unknown> }} permission
 */

/** The calls that have passed and are not over, by id, as they were before any rewrite. */
class Pending {
  /** @type {Map<string | undefined, { call: Parameters<typeof judge>[0], answer: Awaited<ReturnType<typeof judge>> }>} */
  calls = new Map();

  /**
   * Throws if the call is stopped.
   * @param {CallOfOne & { args: Input, cwd: string }} call
   * @param {boolean} canAsk
   */
  async start(call, canAsk) {
    const answer = await judge(call, canAsk);
    if (answer.decision === "deny") throw new Error(answer.reason);
    this.calls.set(call.callID, { call: { ...call, args: { ...call.args } }, answer });
    if (this.calls.size > 1000) this.calls.delete(this.calls.keys().next().value); // a call that fails may never end
    if (answer.command) call.args.command = answer.command;
  }

  /**
   * @param {string} id
   * @param {boolean} failed
   */
  async end(id, failed) {
    const started = this.calls.get(id);
    this.calls.delete(id);
    if (started) await report(started.call, failed);
  }
}

export default {
  id: "bashrisk",

  /**
   * Version 1 can only stop a call.
   * @param {{ directory: string }} place
   */
  async server({ directory }) {
    const pending = new Pending();
    return {
      /** @type {(call: CallOfOne, output: { args: Input }) => Promise<void>} */
      "tool.execute.before": ({ tool, sessionID, callID }, { args }) =>
        pending.start({ tool, sessionID, callID, args, cwd: directory }, false),
      /** @type {(call: CallOfOne) => Promise<void>} */
      "tool.execute.after": ({ callID }) => pending.end(callID, false),
    };
  },

  /**
   * Version 2 asks about a call's parts later on.
   * @param {Context} ctx
   */
  async setup(ctx) {
    const pending = new Pending();
    // Another plugin's tool may never come to "evaluate", and would run unasked.
    const asking = ["shell", "read", "grep", "write", "edit", "patch"];
    await ctx.tool.hook("execute.before", ({ tool, sessionID, id, input }) =>
      pending.start({ tool, sessionID, callID: id, args: input, cwd: ctx.location.directory }, asking.includes(tool)),
    );
    await ctx.permission.hook("evaluate", (event) => {
      const answer = pending.calls.get(event.source?.id)?.answer;
      if (!answer || answer.decision === "none" || event.effect === "deny") return;
      if (answer.decision === "allow" && event.action !== "shell") return;
      event.effect = answer.decision;
      event.message = answer.reason;
    });
    await ctx.tool.hook("execute.after", ({ id, status }) => pending.end(id, status !== "completed"));
  },
};
