// Written by `bashrisk install`. It shows each tool call to bashrisk before Pi runs it.
import { judge, report } from "./shared.js";

/**
 * @typedef {{ toolName: string, toolCallId: string, input: Record<string, unknown>, isError?: boolean }} ToolEvent
 * @typedef {ToolEvent & { bashriskApproved?: string }} CallEvent
 * @typedef {object} Context
 * @property {string} cwd
 * @property {boolean} hasUI
 * @property {AbortSignal} [signal]
 * @property {{ getSessionId(): string }} sessionManager
 * @property {{ confirm(title: string, text: string, options: { signal?: AbortSignal, timeout?: number }): Promise<boolean> }} ui
 */

/** @type {(event: ToolEvent, ctx: Context) => Parameters<typeof judge>[0]} */
const callOf = ({ toolName, toolCallId, input }, { sessionManager, cwd }) => ({
  tool: toolName,
  sessionID: sessionManager.getSessionId(),
  callID: toolCallId,
  args: input,
  cwd,
});

/** @param {{ on(name: string, handler: (event: CallEvent, ctx: Context) => Promise<unknown>): void }} pi */
export default function (pi) {
  pi.on("tool_call", async (event, ctx) => {
    const { decision, reason } = await judge(callOf(event, ctx), ctx.hasUI);
    if (decision === "deny") return { block: true, reason };
    // The user's extension and the project's get the same event, so one yes does for both.
    const question = JSON.stringify([reason, event.input]);
    if (decision !== "ask" || event.bashriskApproved === question) return undefined;
    // A program that drives Pi may never answer.
    const timeout = process.stdin.isTTY ? undefined : 120000;
    if (await ctx.ui.confirm(`Run this ${event.toolName} call?`, reason, { signal: ctx.signal, timeout })) {
      event.bashriskApproved = question;
      return undefined;
    }
    return { block: true, reason: `${reason}\nThe user has not approved it. Do not try the same thing another way.` };
  });

  pi.on("tool_result", (event, ctx) => report(callOf(event, ctx), event.isError === true));
}
